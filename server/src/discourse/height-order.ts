// Engines nest sentences, paragraphs and outline groups. The user's heights override that nesting: no boundary with a
// height is above one with a greater height, or above an earlier one with an equal height.
import { type BlockConstraints, hasGlobalHeight } from './constraints';
import { listRelationNodes, type RstBranch, type RstTree, type SizedTree } from './rst-tree';

type Branch<Tree> = Readonly<Record<'left' | 'right', Tree>>;

/** A subtree with the index of its first EDU. */
interface LocatedTree<Tree> {
  readonly tree: Tree;
  readonly first: number;
}

/** Joins the span that starts at EDU `first` to the one that starts at `boundary`. */
interface JoinStep<Tree extends SizedTree<unknown>> {
  readonly first: number;
  readonly boundary: number;
  /** The node of the original tree at `boundary`. */
  readonly original: NonNullable<Tree['relationNode']>;
}

/** `tree` is the subtree of the original tree whose root is at `boundary`. */
interface Split<Tree> extends LocatedTree<Tree> {
  readonly boundary: number;
}

export interface ReorderingPlan<Tree extends SizedTree<unknown>> {
  /** The parts of the original tree that stay. A sparse array, indexed by the `first` and `boundary` of the steps. */
  readonly subtrees: Tree[];
  /** Children precede their parents. Empty if the tree already has the order of the heights. */
  readonly steps: readonly JoinStep<Tree>[];
}

/** A node of the Cartesian tree of the boundaries that have a height. */
interface HeightNode {
  readonly boundary: number;
  readonly height: number;
  left?: HeightNode;
  right?: HeightNode;
}

/** Greater than any height of a `.lens` file. */
const LEVEL_HEIGHT = 1e9;

/** Whether a tree needs `planReordering`. The engines apply nested heights while they parse. */
export function hasHeights(constraints: BlockConstraints | undefined): boolean {
  return !!constraints?.values().some((own) => own.some(hasGlobalHeight));
}

/** Returns the `level` of a node that joins `left` and `right` at the boundary of `original`. */
export function getJoinedLevel(original: Pick<RstBranch, 'level'>, left: RstTree, right: RstTree): number {
  return Math.max(original.level, left.relationNode?.level ?? 0, right.relationNode?.level ?? 0);
}

/** Whether `left` and `right` have the sizes of the two spans of `original`. */
export function hasSameSpans(original: Branch<{ eduCount: number }>, left: RstTree, right: RstTree): boolean {
  return original.left.eduCount === left.eduCount && original.right.eduCount === right.eduCount;
}

function buildHeightTree(plainTree: RstTree): HeightNode | undefined {
  const rightSpine: HeightNode[] = [];
  const nodes = listRelationNodes(plainTree);
  const levelHeight = nodes.some(({ node }) => hasGlobalHeight(node.constraint)) ? 0 : LEVEL_HEIGHT;
  for (const { boundary, node } of nodes) {
    if (node.constraint?.height === undefined) continue;
    const height = node.constraint.height + node.level * levelHeight;
    const added: HeightNode = { boundary, height };
    while ((rightSpine.at(-1)?.height ?? Infinity) < height) added.left = rightSpine.pop();
    if (rightSpine.length > 0) rightSpine[rightSpine.length - 1].right = added;
    rightSpine.push(added);
  }
  return rightSpine.at(0);
}

/** Returns the highest boundary below `root` that is inside the EDUs `first` to `end`, exclusive. */
function findHighest(root: HeightNode | undefined, first: number, end: number): HeightNode | undefined {
  let node = root;
  while (node && (node.boundary <= first || node.boundary >= end)) {
    node = node.boundary <= first ? node.right : node.left;
  }
  return node;
}

const getBoundary = <Tree extends SizedTree<Branch<Tree>>>({ tree, first }: LocatedTree<Tree>) =>
  first + (tree.relationNode?.left.eduCount ?? 0);

/** Returns the smallest subtree of `root` that contains the EDUs `first` to `end`, exclusive. */
function findCoveringTree<Tree extends SizedTree<Branch<Tree>>>(
  root: LocatedTree<Tree>,
  first: number,
  end: number,
): LocatedTree<Tree> {
  let covering = root;
  for (let node = root.tree.relationNode; node; node = covering.tree.relationNode) {
    const boundary = getBoundary(covering);
    if (boundary <= first) covering = { tree: node.right, first: boundary };
    else if (boundary >= end) covering = { tree: node.left, first: covering.first };
    else break;
  }
  return covering;
}

/**
 * Plans the changes that give `root` the order of its heights. From the top down, a span splits where it did unless
 * that boundary is lower than another. It then splits at the first boundary on the path to the highest one that lies
 * between the two and has no height, or else at the highest one. So a sentence is split only if the heights demand it.
 */
export function planReordering<Tree extends SizedTree<Branch<Tree>>>(
  root: Tree,
  getPlainTree: (tree: Tree) => RstTree,
): ReorderingPlan<Tree> {
  const hasHeight = ({ tree }: LocatedTree<Tree>) =>
    getPlainTree(tree).relationNode?.constraint?.height !== undefined;
  const subtrees = new Array<Tree>(root.eduCount);
  const splits: Split<Tree>[] = [];
  const spans = [
    {
      first: 0,
      end: root.eduCount,
      ancestor: { tree: root, first: 0 },
      heights: buildHeightTree(getPlainTree(root)),
    },
  ];
  for (let span = spans.pop(); span; span = spans.pop()) {
    const { first, end } = span;
    const ancestor = findCoveringTree(span.ancestor, first, end);
    const highest = findHighest(span.heights, first, end);
    if (!highest && ancestor.tree.eduCount === end - first) {
      subtrees[first] = ancestor.tree;
      continue;
    }
    let chosen = ancestor;
    while (highest && hasHeight(chosen) && getBoundary(chosen) !== highest.boundary) {
      const lower = getBoundary(chosen);
      chosen =
        lower < highest.boundary
          ? findCoveringTree(chosen, lower, highest.boundary + 1)
          : findCoveringTree(chosen, highest.boundary - 1, lower);
    }
    const boundary = getBoundary(chosen);
    splits.push({ first, boundary, tree: chosen.tree });
    spans.push(
      { first, end: boundary, ancestor, heights: highest },
      { first: boundary, end, ancestor, heights: highest },
    );
  }
  return restoreUnchanged(subtrees, splits.reverse());
}

/** Returns the steps for `splits`, which are sorted bottom-up, except those that would rebuild an original subtree. */
function restoreUnchanged<Tree extends SizedTree<Branch<Tree>>>(
  subtrees: Tree[],
  splits: readonly Split<Tree>[],
): ReorderingPlan<Tree> {
  const changedStarts = new Set<number>();
  const steps = splits.flatMap(({ first, boundary, tree }) => {
    const original = tree.relationNode;
    const isIntact = (start: number, child?: Tree) => !changedStarts.has(start) && subtrees[start] === child;
    if (original && !(isIntact(first, original.left) && isIntact(boundary, original.right))) {
      changedStarts.add(first);
      return { first, boundary, original };
    }
    subtrees[first] = tree;
    return [];
  });
  return { subtrees, steps };
}
