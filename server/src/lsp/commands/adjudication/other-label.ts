// Settles a dispute with a label that neither annotator chose.
import { groups } from 'd3-array';
import { getSenseDefinition } from '../../../discourse/glossary';
import { formatRstLabel } from '../../../discourse/labels';
import type { Nuclearity, RstLabel, SenseConstraint } from '../../../discourse/types';
import { InputError } from '../../../errors/input-error';
import { listOptions } from '../../../evaluation/agreement/settlement';
import type { Dispute, LocatedDisputeOption } from '../../../formats/lens/disputes';
import { formatLabels, type LineLabels } from '../../../formats/lens/line';
import type { PickItem, Picker } from '../../client-ui';
import { type DisputeIndex, getDisputeIndex } from '../../documents/dispute-index';
import type { Session } from '../../session';
import { buildRelationPicker } from '../corrections/label-pickers';
import { type LabelInventory, loadLabelInventory } from './label-inventory';
import { type DisputeArgument, requireLensDocument } from './navigation';
import { applyChoices, requireDisputes } from './settle';

/** A label to replace. Everything else in the dispute is taken from the annotator of `options`. */
interface ReplaceableLabel {
  /** Several only for the boundaries of one multinuclear node. */
  readonly options: readonly LocatedDisputeOption[];
  /** Undefined for the relation. */
  readonly sense?: SenseConstraint;
}

export async function takeOtherLabel(session: Session, argument: DisputeArgument): Promise<void> {
  const document = requireLensDocument(session, argument);
  const index = getDisputeIndex(document);
  const [dispute] = requireDisputes(document, argument.range);
  const items = listReplaceableLabels(index, dispute);
  if (items.length === 0) throw new InputError('this dispute has no label to replace; edit its line instead');
  const title = 'Replace which label? The rest of the dispute is taken from the same annotator';
  const replaceable = items.length > 1 ? await session.ui.showPicker({ title, items }) : items[0].value;
  if (!replaceable) return;
  const { options, sense } = replaceable;
  const inventory = loadLabelInventory(session, document.uri, index.file);
  const description = index.describeOption(dispute, options[0]);
  const labels = await session.ui.showPicker(
    sense
      ? createSensePicker(inventory, options[0], sense)
      : createRelationPicker(inventory, options[0], description),
  );
  if (!labels) return;
  if (document.version !== index.version) {
    throw new InputError('the file changed meanwhile, so the dispute was not settled');
  }
  const replacements = new Map(options.map(({ number }) => [number, labels]));
  await applyChoices(session, document, [{ dispute, annotator: options[0].annotator, replacements }]);
}

function listReplaceableLabels(index: DisputeIndex, dispute: Dispute): PickItem<ReplaceableLabel>[] {
  const options = listOptions(dispute);
  if (dispute.kind === 'relation') {
    return [
      {
        label: '',
        value: { options: options.filter(({ annotator }) => annotator === options[0].annotator) },
      },
    ];
  }
  const relationItems = options.flatMap((option) =>
    option.label
      ? {
          label: `${option.annotator}: ${formatRstLabel(option.label)}`,
          detail: index.describeOption(dispute, option),
          value: { options: [option] },
        }
      : [],
  );
  const senseItems = options.flatMap((option) =>
    (option.senses ?? [])
      .filter(({ sense }) => sense !== null)
      .map((sense) => ({
        label: `${option.annotator}: ${formatLabels({ senses: [sense] })}`,
        value: { options: [option], sense },
      })),
  );
  // Two annotators who differ only in the sense that is replaced give the same result.
  const distinctSenseItems = groups(
    senseItems,
    ({
      value: {
        options: [option],
        sense,
      },
    }) => formatLabels({ ...option, senses: replaceSense(option, sense, '') }),
  ).map(([, [item]]) => item);
  return [...relationItems, ...distinctSenseItems];
}

function replaceSense(
  { senses = [] }: LineLabels,
  replaced: SenseConstraint,
  name: string,
): SenseConstraint[] {
  return senses.map((sense) => (sense === replaced ? { ...sense, sense: name } : sense));
}

function createRelationPicker(
  { relations, scheme }: LabelInventory,
  option: LocatedDisputeOption,
  description: string,
): Picker<LineLabels> {
  const parseLabel = (input: string): RstLabel => {
    const [, nuclearity = option.label?.nuclearity ?? 'NS', relation] =
      /^(?:(NS|SN|NN) +)?(.*)/i.exec(input) ?? [];
    return { nuclearity: nuclearity.toUpperCase() as Nuclearity, relation };
  };
  return buildRelationPicker(
    `Relation ${description}`.trim(),
    relations.map((label) => ({ ...label, value: { label } })),
    scheme,
    (input) => ({ label: parseLabel(input) }),
  );
}

function createSensePicker(
  { senses, scheme }: LabelInventory,
  option: LocatedDisputeOption,
  replaced: SenseConstraint,
): Picker<LineLabels> {
  const createLabels = (name: string) => ({ senses: replaceSense(option, replaced, name) });
  return {
    title: `Sense of ${formatLabels({ senses: [{ ...replaced, sense: null }] })}`,
    items: senses.map((sense) => ({
      label: sense,
      detail: getSenseDefinition({ type: replaced.type, sense }, scheme),
      value: createLabels(sense),
    })),
    customInput: scheme?.senses ? undefined : { name: 'sense', read: createLabels },
  };
}
