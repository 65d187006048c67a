// Applies the heights that cross sections. Within a section, `decodeTree` has applied them.
import { getJoinedLevel, hasSameSpans, planReordering } from '../../discourse/height-order';
import { createRstTree, type RstTree } from '../../discourse/rst-tree';
import type { SegmentedEdu } from './paragraph';
import type { Subtree } from './subtree';

/** `edus` is the whole document's. `join` predicts the relation of two adjacent subtrees. */
export async function reorderSections(
  root: RstTree,
  edus: readonly SegmentedEdu[],
  join: (pair: readonly Subtree[]) => Promise<Subtree>,
): Promise<RstTree> {
  const { subtrees, steps } = planReordering(root, (tree) => tree);
  const joined = new Map<number, Subtree>();
  const getSubtree = (first: number): Subtree => {
    const tree = subtrees[first];
    return (
      joined.get(first) ?? {
        tree,
        first: edus[first],
        head: edus[first + findHeadIndex(tree)],
        last: edus[first + tree.eduCount - 1],
      }
    );
  };
  for (const { first, boundary, original } of steps) {
    const [left, right] = [first, boundary].map(getSubtree);
    const node = hasSameSpans(original, left.tree, right.tree)
      ? original
      : ((await join([left, right])).tree.relationNode ?? original);
    const level = getJoinedLevel(original, left.tree, right.tree);
    joined.set(first, {
      tree: createRstTree({ ...node, left: left.tree, right: right.tree, level }),
      first: left.first,
      head: node.label.nuclearity === 'SN' ? right.head : left.head,
      last: right.last,
    });
  }
  return getSubtree(0).tree;
}

function findHeadIndex(tree: RstTree): number {
  let index = 0;
  for (let node = tree.relationNode; node;) {
    const isRightNucleus = node.label.nuclearity === 'SN';
    if (isRightNucleus) index += node.left.eduCount;
    node = (isRightNucleus ? node.right : node.left).relationNode;
  }
  return index;
}
