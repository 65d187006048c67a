// Labels decoded splits and joins their leaves into a tree.
import { sum } from 'd3-array';
import { getLayoutMasks } from '../../discourse/label-masks';
import { getCoarseRelation } from '../../discourse/labels';
import {
  createRstTree,
  IN_DOCUMENT,
  rankCoarseRelations,
  RST_LEAF,
  type RstBranch,
  type RstTree,
} from '../../discourse/rst-tree';
import { applyCalibration, type Calibration } from '../../ml/calibration';
import { getRelationEvidence } from './confidence';
import type { SegmentedEdu } from './paragraph';
import type { DecodedSplit } from './tree-decoder';

export interface Subtree {
  readonly tree: RstTree;
  readonly first: SegmentedEdu;
  /** The EDU that is reached by following nuclei, the leftmost first. */
  readonly head: SegmentedEdu;
  readonly last: SegmentedEdu;
}

export function createLeafSubtree(edu: SegmentedEdu): Subtree {
  return { tree: RST_LEAF, first: edu, head: edu, last: edu };
}

/** `splits` is the result of `decodeTree` for `leaves`. */
export function joinSubtrees(
  leaves: readonly Subtree[],
  splits: readonly DecodedSplit[],
  calibration: Calibration,
): Subtree {
  // By first leaf, the largest subtree so far. Children precede their parents in the reversed order.
  const subtrees = [...leaves];
  for (const { first, boundary, level, layout: groupLayout, distribution } of splits.toReversed()) {
    const [left, right] = [subtrees[first], subtrees[boundary]];
    const followsItem = level === IN_DOCUMENT && left.head.paragraph.encoded.kind === 'item';
    const layout = groupLayout ?? (followsItem ? 'item' : undefined);
    const { constraint, startProbability } = right.first;
    const predicted = predictLabel({ distribution, layout });
    const label = constraint?.label ?? predicted.label;
    const confidence = constraint?.label
      ? 1
      : applyCalibration(calibration, getRelationEvidence(startProbability * predicted.probability, level));
    subtrees[first] = {
      tree: createRstTree({
        left: left.tree,
        right: right.tree,
        level,
        layout,
        label,
        confidence,
        distribution,
        constraint,
      }),
      first: left.first,
      head: label.nuclearity === 'SN' ? right.head : left.head,
      last: right.last,
    };
  }
  return subtrees[0];
}

/** Returns the best label of the best coarse relation, and that relation's probability among the labels that the layout allows. */
function predictLabel(node: Pick<RstBranch, 'distribution' | 'layout'>) {
  const { labels, probabilities } = node.distribution;
  const [{ name, bestIndex, probability }] = rankCoarseRelations(node);
  if (!node.layout) return { label: labels[bestIndex], probability };
  const { possible } = getLayoutMasks(node.layout, labels);
  const sumPossible = (isCounted: (relation: string) => boolean) =>
    sum(labels, ({ relation }, index) => (possible[index] && isCounted(relation) ? probabilities[index] : 0));
  return {
    label: labels[bestIndex],
    probability: sumPossible((relation) => getCoarseRelation(relation) === name) / sumPossible(() => true),
  };
}
