import { groups, sum } from 'd3-array';
import { getRelationDefinition } from '../../../discourse/glossary';
import { formatRstLabel } from '../../../discourse/labels';
import { rankLabels } from '../../../discourse/ranking';
import type { RstBranch } from '../../../discourse/rst-tree';
import { checkRelation } from '../../../discourse/scheme/label-check';
import type { LabelScheme } from '../../../discourse/scheme/scheme';
import { type LabelProbability, NUCLEARITIES, type RstLabel } from '../../../discourse/types';
import { formatConfidence } from '../../../formats/readable';
import type { Range } from '../../../text/range';
import type { PickItem, Picker } from '../../client-ui';
import { requireBoundaryAt, type Snapshot } from '../../documents/snapshot';
import { type Correction, isFirstEduOfParagraph } from './correction';
import {
  buildNuclearityPicker,
  buildRelationPicker,
  formatLabelWithArrow,
  quoteBoundary,
} from './label-pickers';

const MAX_QUICK_FIX_RELATIONS = 3;

export function getRelationNodeAt({ analysis }: Snapshot, boundary: number): RstBranch {
  return analysis.getRelationNodes(boundary, boundary)[0].node;
}

export function createRelationCorrection(boundary: number, { nuclearity, relation }: RstLabel): Correction {
  return { kind: 'relation', boundary, nuclearity, relation };
}

/** Quotes the words on both sides of `boundary`. */
export function quoteBoundaryContext({ analysis }: Snapshot, boundary: number): string {
  const [left, right] = [boundary - 1, boundary].map((eduIndex) =>
    analysis.quoteRanges([analysis.getEduRange(eduIndex)]),
  );
  return quoteBoundary(left, right);
}

export function formatItemProbability(probability: number, isCurrent: boolean): string {
  return `${formatConfidence(probability)}${isCurrent ? ', shown now' : ''}`;
}

/** Returns each relation once, most probable first, with the node's nuclearity or else its most probable one. */
function rankRelations(node: RstBranch, scheme: LabelScheme | undefined): LabelProbability<RstLabel>[] {
  // A label may have been confirmed before the scheme ruled out its nuclearity.
  const isValid = !checkRelation(scheme, node.label);
  return groups(rankLabels(node.distribution), ({ label }) => label.relation)
    .map(([relation, members]) => ({
      label: isValid && relation === node.label.relation ? node.label : members[0].label,
      probability: sum(members, ({ probability }) => probability),
    }))
    .sort((a, b) => b.probability - a.probability);
}

export function createRelationPicker(snapshot: Snapshot, { start }: Range): Picker<Correction> {
  const boundary = requireBoundaryAt(snapshot, start);
  const node = getRelationNodeAt(snapshot, boundary);
  const { nuclearity } = node.label;
  const { scheme } = snapshot.engine.modelInfo;
  const options = rankRelations(node, scheme).map(({ label, probability }) => ({
    ...label,
    note: formatItemProbability(probability, label === node.label),
    value: createRelationCorrection(boundary, label),
  }));
  return buildRelationPicker(
    `Relation at ${quoteBoundaryContext(snapshot, boundary)}`,
    options,
    scheme,
    (relation) => createRelationCorrection(boundary, { nuclearity, relation }),
  );
}

/** If the scheme rules out a nuclearity for the relation, its item has the most probable relation that allows it. */
export function createNuclearityPicker(snapshot: Snapshot, { start }: Range): Picker<Correction> {
  const boundary = requireBoundaryAt(snapshot, start);
  const { label: current, distribution } = getRelationNodeAt(snapshot, boundary);
  const items = NUCLEARITIES.flatMap((nuclearity) => {
    const sameRelation = { nuclearity, relation: current.relation };
    const candidates = rankLabels(distribution).filter(({ label }) => label.nuclearity === nuclearity);
    const label = checkRelation(snapshot.engine.modelInfo.scheme, sameRelation)
      ? candidates.at(0)?.label
      : sameRelation;
    return label ? { label, probability: sum(candidates, ({ probability }) => probability) } : [];
  })
    .sort((a, b) => b.probability - a.probability)
    .map(({ label, probability }) => ({
      ...label,
      note: formatItemProbability(probability, formatRstLabel(label) === formatRstLabel(current)),
      value: createRelationCorrection(boundary, label),
    }));
  return buildNuclearityPicker(`Nuclearity at ${quoteBoundaryContext(snapshot, boundary)}`, items);
}

/** The alternatives precede the current label, because most low-confidence relations are wrong. */
export function getQuickFixItems(snapshot: Snapshot, boundary: number): PickItem<Correction>[] {
  const node = getRelationNodeAt(snapshot, boundary);
  const { scheme } = snapshot.engine.modelInfo;
  const mergeItem = { label: 'Merge with the unit before', value: { kind: 'merge', boundary } as const };
  return [
    ...rankRelations(node, scheme)
      .filter(({ label }) => label !== node.label)
      .slice(0, MAX_QUICK_FIX_RELATIONS)
      .map(({ label, probability }) => ({
        label: `Change to ${formatLabelWithArrow(label)}`,
        description: formatConfidence(probability),
        detail: getRelationDefinition(label.relation, scheme),
        value: createRelationCorrection(boundary, label),
      })),
    {
      label: `Accept ${formatLabelWithArrow(node.label)}`,
      value: createRelationCorrection(boundary, node.label),
    },
    ...(isFirstEduOfParagraph(snapshot, boundary) ? [] : [mergeItem]),
  ];
}
