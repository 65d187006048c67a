import { getLayoutMasks } from './label-masks';
import { getCoarseRelation, getLabelClass } from './labels';
import type { OutlineLayout } from './outline';
import { getAlternatives, type LabelDistribution, rankLabelGroups } from './ranking';
import type { BoundaryConstraint, LabelProbability, PredictedRelation, RstLabel } from './types';

/** Tree levels. Each sentence is a subtree, and so is each paragraph, unless the user's heights cross them. */
export const [IN_SENTENCE, IN_PARAGRAPH, IN_DOCUMENT] = [0, 1, 2];

/** A binary tree that stores sizes instead of positions, so a subtree stays valid when text is added around it. */
export interface SizedTree<Node> {
  readonly eduCount: number;
  /** Undefined for a single EDU. */
  readonly relationNode: Node | undefined;
}

export type RstTree = SizedTree<RstBranch>;

export interface RstBranch {
  readonly left: RstTree;
  readonly right: RstTree;
  /** `IN_SENTENCE`, `IN_PARAGRAPH` or `IN_DOCUMENT`: the smallest of those that contains both spans. */
  readonly level: number;
  readonly layout: OutlineLayout | undefined;
  readonly label: RstLabel;
  /** The probability that the boundary exists and its coarse relation is correct; 1 if confirmed. */
  readonly confidence: number;
  /** The model's probabilities before the layout masks and the constraints apply. */
  readonly distribution: LabelDistribution<RstLabel>;
  /** The constraint at the boundary between `left` and `right`. */
  readonly constraint: BoundaryConstraint | undefined;
}

export interface LocatedRelationNode<Node = RstBranch> {
  readonly node: Node;
  /** The index of the first EDU of the node's right span. */
  readonly boundary: number;
}

export const RST_LEAF: RstTree = { eduCount: 1, relationNode: undefined };

export function createRstTree(branch: RstBranch): RstTree {
  return { eduCount: branch.left.eduCount + branch.right.eduCount, relationNode: branch };
}

/** Returns the nodes whose boundaries are `from` to `to`, inclusive, in text order. Other subtrees are not visited. */
export function listRelationNodes<Node extends Record<'left' | 'right', SizedTree<Node>>>(
  root: SizedTree<Node>,
  from = 0,
  to = Infinity,
): LocatedRelationNode<Node>[] {
  const nodes: LocatedRelationNode<Node>[] = [];
  const ancestors: LocatedRelationNode<Node>[] = [];
  let tree: SizedTree<Node> | undefined = root;
  let firstEduIndex = 0;
  for (;;) {
    while (tree?.relationNode) {
      const node: Node = tree.relationNode;
      const boundary: number = firstEduIndex + node.left.eduCount;
      ancestors.push({ node, boundary });
      tree = boundary > from ? node.left : undefined;
    }
    const next = ancestors.pop();
    if (!next || next.boundary > to) return nodes;
    if (next.boundary >= from) nodes.push(next);
    tree = next.node.right;
    firstEduIndex = next.boundary;
  }
}

export function isConfirmedRelation({ constraint }: RstBranch): boolean {
  return constraint?.label !== undefined;
}

export function toPredictedRelation({ node, boundary }: LocatedRelationNode): PredictedRelation {
  const { nuclearity, relation } = node.label;
  return {
    boundary,
    left: [boundary - node.left.eduCount, boundary - 1],
    right: [boundary, boundary + node.right.eduCount - 1],
    nuclearity,
    relation,
    class: getLabelClass(node.label),
    confidence: node.confidence,
    ...(isConfirmedRelation(node) && { confirmed: true }),
  };
}

/** Ranks the coarse relations among the labels that the node's layout prefers. */
export function rankCoarseRelations({ distribution, layout }: Pick<RstBranch, 'distribution' | 'layout'>) {
  const { labels, probabilities } = distribution;
  const mask = layout && getLayoutMasks(layout, labels).preferred;
  const masked = labels.map((_, index) => (!mask || mask[index] ? probabilities[index] : 0));
  const total = masked.reduce((a, b) => a + b);
  return rankLabelGroups(
    masked.map((probability) => probability / total),
    getCoarseRelations(labels),
  );
}

const COARSE_RELATIONS = new WeakMap<readonly RstLabel[], readonly string[]>();

/** The same array for each inventory, since `rankLabelGroups` caches its grouping by array. */
function getCoarseRelations(labels: readonly RstLabel[]): readonly string[] {
  const names = COARSE_RELATIONS.get(labels) ?? labels.map(({ relation }) => getCoarseRelation(relation));
  COARSE_RELATIONS.set(labels, names);
  return names;
}

/** Returns the best relation of each of the next most probable coarse relations. */
export function listAlternativeRelations(node: RstBranch): LabelProbability[] {
  const { labels } = node.distribution;
  // Under a label scheme, the layout masks may rank another relation above the node's.
  return getAlternatives(
    rankCoarseRelations(node),
    node.confidence,
    (index) => labels[index].relation,
  ).filter(({ label }) => label !== node.label.relation);
}
