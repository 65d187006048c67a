// Asks for changes of signals and secondary edges, in a prose document or an annotated file.
import { describeSignal, formatSignalType } from '../../../diagram/enhanced-model';
import { formatEduSpan } from '../../../diagram/model';
import {
  CONNECTIVE_SIGNAL_TYPES,
  type EdgeCorrection,
  type RstSignal,
  type SecondaryEdge,
  type SignalsCorrection,
} from '../../../discourse/enhanced-rst';
import type { EduSpan } from '../../../discourse/types';
import { InputError } from '../../../errors/input-error';
import { getOverlapLength } from '../../../text/range';
import type { PickItem } from '../../client-ui';
import type { Session } from '../../session';
import { buildRelationPicker } from '../corrections/label-pickers';
import type { EditableTree } from './editable-tree';
import { isSameSpan } from './tree-edits';
import { pickSignalRanges } from './word-picker';

/** Of a long span, the words of this many EDUs at its start and at its end are offered. */
const MAX_EDUS_AT_EACH_END = 20;
const ALTERNATIVE_LEXICALIZATION_TYPE = { type: 'lexical', subtype: 'alternate_expression' };

type Prompter = Pick<Session, 'ui' | 'connection'>;
/** Selecting a picker item runs one of these. It resolves to undefined if the user cancels a later step. */
type Step<Result> = () => Result | undefined | Promise<Result | undefined>;

/** A relation or an edge, whose signals are being edited. */
interface SignalOwner {
  readonly signals: readonly RstSignal[];
  readonly spans: readonly EduSpan[];
  /** The EDUs at or in which a connective of it is expected. */
  readonly eduIndexes: readonly number[];
  readonly connectiveType: string;
}

const formatEnds = ({ source, target }: Pick<SecondaryEdge, 'source' | 'target'>) =>
  `${formatEduSpan(source)} → ${formatEduSpan(target)}`;

async function runPickedStep<Result>(
  { ui }: Prompter,
  title: string,
  items: readonly PickItem<Step<Result>>[],
) {
  return (await ui.showPicker({ title, items }))?.();
}

async function listDetectedSignals(
  tree: EditableTree,
  { signals, eduIndexes, connectiveType }: SignalOwner,
): Promise<RstSignal[]> {
  const detected = await Promise.all(
    eduIndexes.map(async (eduIndex) => {
      const edu = tree.getEduRange(eduIndex);
      const connectives = await tree.detectConnectives(eduIndex);
      return connectives.filter(
        ({ ranges, boundaryOffset }) => boundaryOffset === edu.start || getOverlapLength(ranges, [edu]) > 0,
      );
    }),
  );
  return [...new Map(detected.flat().map((connective) => [connective.ranges[0].start, connective])).values()]
    .map(({ ranges, isAlternativeLexicalization }) => ({
      ...(isAlternativeLexicalization
        ? ALTERNATIVE_LEXICALIZATION_TYPE
        : { type: connectiveType, subtype: connectiveType }),
      ranges,
    }))
    .filter(
      ({ type, ranges }) =>
        !signals.some((signal) => signal.type === type && getOverlapLength(signal.ranges, ranges) > 0),
    );
}

async function pickNewSignal(
  prompter: Prompter,
  tree: EditableTree,
  { spans, eduIndexes }: SignalOwner,
): Promise<RstSignal | undefined> {
  const items = [...tree.signalTypes]
    .flatMap(([type, subtypes]) =>
      (subtypes.length > 0 ? subtypes : [type]).map((subtype) => ({ type, subtype })),
    )
    .map((value) => ({ label: formatSignalType(value), value }));
  const signalType = await prompter.ui.showPicker({ title: 'Type of the signal', items });
  if (!signalType) return undefined;
  const shortenedSpans = spans.flatMap(([first, last]): EduSpan[] => [
    [first, Math.min(last, first + MAX_EDUS_AT_EACH_END - 1)],
    [Math.max(first, last - MAX_EDUS_AT_EACH_END + 1), last],
  ]);
  const title = `The words of the signal ${formatSignalType(signalType)}`;
  const ranges = await pickSignalRanges(prompter.connection, tree, title, shortenedSpans, eduIndexes[0]);
  return ranges && { ...signalType, ranges };
}

/** The detected connectives come first, so that Enter accepts one. `createResult` gets all signals after the change. */
async function createSignalItems<Result>(
  prompter: Prompter,
  tree: EditableTree,
  owner: SignalOwner,
  createResult: (signals: readonly RstSignal[]) => Result,
): Promise<PickItem<Step<Result>>[]> {
  const add = (signal: RstSignal | undefined) => signal && createResult([...owner.signals, signal]);
  return [
    ...(await listDetectedSignals(tree, owner)).map((signal) => ({
      label: `Add ${describeSignal(signal, tree.quoteRanges)}`,
      description: 'detected connective',
      value: () => add(signal),
    })),
    { label: 'Add a signal…', value: async () => add(await pickNewSignal(prompter, tree, owner)) },
    ...owner.signals.map((signal, index) => ({
      label: `Remove ${describeSignal(signal, tree.quoteRanges)}`,
      value: () => createResult(owner.signals.toSpliced(index, 1)),
    })),
  ];
}

export async function pickSignalsCorrection(
  prompter: Prompter,
  tree: EditableTree,
  boundary: number,
): Promise<SignalsCorrection | undefined> {
  const relation = tree.getRelation(boundary);
  if (!relation) throw new InputError(`there is no relation before unit ${boundary + 1}`);
  const owner = {
    signals: tree.layers.signals?.filter((signal) => signal.boundary === boundary) ?? [],
    spans: [relation.left, relation.right],
    eduIndexes: [boundary],
    connectiveType: CONNECTIVE_SIGNAL_TYPES.primary,
  };
  const title = `Signals of ${relation.relation} between ${formatEduSpan(relation.left)} and ${formatEduSpan(relation.right)}`;
  const items = await createSignalItems(
    prompter,
    tree,
    owner,
    (signals) => ({ kind: 'signals', boundary, signals }) as const,
  );
  return runPickedStep(prompter, title, items);
}

function pickEdgeRelation(
  { ui }: Prompter,
  { labels, scheme }: EditableTree,
  edge: Omit<SecondaryEdge, 'relation'>,
) {
  const createCorrection = (relation: string): EdgeCorrection => ({ ...edge, kind: 'edge', relation });
  const options = [...new Set(labels.map(({ relation }) => relation))].map((relation) => ({
    relation,
    value: createCorrection(relation),
  }));
  return ui.showPicker(
    buildRelationPicker(
      `Relation of the secondary edge ${formatEnds(edge)}`,
      options,
      scheme,
      createCorrection,
    ),
  );
}

async function pickEdgeChange(prompter: Prompter, tree: EditableTree, edge: SecondaryEdge) {
  const { source, target, signals } = edge;
  const owner = {
    signals,
    spans: [source, target],
    eduIndexes: [source[0], target[0]],
    connectiveType: CONNECTIVE_SIGNAL_TYPES.secondary,
  };
  const unchanged: EdgeCorrection = { ...edge, kind: 'edge' };
  return runPickedStep<EdgeCorrection>(prompter, `Secondary edge ${formatEnds(edge)}: ${edge.relation}`, [
    ...(await createSignalItems(prompter, tree, owner, (newSignals) => ({
      ...unchanged,
      signals: newSignals,
    }))),
    { label: 'Change the relation…', value: () => pickEdgeRelation(prompter, tree, edge) },
    { label: 'Remove the edge', value: () => ({ ...unchanged, relation: null }) },
  ]);
}

/** Adds the edge from `source` to `target`, or changes it if it exists. Equal spans select among the edges of that span. */
export async function pickEdgeCorrection(
  prompter: Prompter,
  tree: EditableTree,
  source: EduSpan,
  target: EduSpan,
): Promise<EdgeCorrection | undefined> {
  const { secondaryEdges = [] } = tree.layers;
  if (!isSameSpan(source, target)) {
    const existing = secondaryEdges.find(
      (edge) => isSameSpan(edge.source, source) && isSameSpan(edge.target, target),
    );
    return existing
      ? pickEdgeChange(prompter, tree, existing)
      : pickEdgeRelation(prompter, tree, { source, target, signals: [] });
  }
  const edges = secondaryEdges.filter((edge) =>
    [edge.source, edge.target].some(([first, last]) => source[0] <= first && last <= source[1]),
  );
  if (edges.length === 0) {
    throw new InputError(`no secondary edge starts or ends in ${formatEduSpan(source)}`);
  }
  if (edges.length === 1) return pickEdgeChange(prompter, tree, edges[0]);
  const items = edges.map((edge) => ({
    label: formatEnds(edge),
    description: edge.relation,
    value: () => pickEdgeChange(prompter, tree, edge),
  }));
  return runPickedStep(prompter, `Secondary edges in ${formatEduSpan(source)}`, items);
}
