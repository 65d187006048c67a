import type { EduSpan, Nuclearity, RstRelation } from '../../discourse/types';

/** The relation name that tree formats give to the nucleus of a mononuclear span. */
export const SPAN_RELATION = 'span';
/** A placeholder for formats that require a connected tree. Readers treat it as no relation. */
export const UNANNOTATED_RELATION = 'unannotated';

/** A node of an n-ary tree. Its nucleus is its EDU, or else its children with `isNucleus`. */
export interface NaryNode {
  readonly eduIndex?: number;
  readonly isNucleus: boolean;
  /** The relation to its parent. */
  readonly relation: string;
  readonly children: NaryNode[];
}

/** Iterative, since a tree may be deeper than the call stack. */
export function traversePreOrder<Node extends { readonly children: readonly Node[] }>(
  roots: readonly Node[],
): Node[] {
  const nodes: Node[] = [];
  const stack = roots.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    nodes.push(node);
    for (const child of node.children.toReversed()) stack.push(child);
  }
  return nodes;
}

/** Returns a node that is unreachable from `roots`, which indicates a cycle of parent links. */
export function findUnreachableNode<Node extends NaryNode>(
  nodes: readonly Node[],
  roots: readonly NaryNode[],
) {
  const reachable = new Set(traversePreOrder(roots));
  return nodes.find((node) => !reachable.has(node));
}

interface SpannedNode<Node> {
  readonly span: EduSpan;
  readonly node: Node;
}

/** The two nodes of a binary relation. */
export interface RelationEnds<Node> {
  /** The satellite, or the later of two adjacent members. */
  readonly dependent: Node;
  /** The node that the satellite is attached to, or the earlier member. */
  readonly governor: Node;
}

export interface BinarizedTrees<Node> {
  readonly relations: RstRelation[];
  /** By boundary, with inner relations before outer ones. */
  readonly ends: ReadonlyMap<number, RelationEnds<Node>>;
  /** The span of each node without its satellites. */
  readonly coreSpans: ReadonlyMap<Node, EduSpan>;
  /** The span of each node with its satellites. */
  readonly fullSpans: ReadonlyMap<Node, EduSpan>;
}

/** Multinuclear nodes become right-branching. Following satellites attach before preceding ones. */
export function binarizeTrees<Node extends NaryNode & { readonly children: Node[] }>(
  roots: readonly Node[],
): BinarizedTrees<Node> {
  const relations: RstRelation[] = [];
  const ends = new Map<number, RelationEnds<Node>>();
  const coreSpans = new Map<Node, EduSpan>();
  const fullSpans = new Map<Node, EduSpan>();

  /** Records the relation unless the spans are not adjacent, and returns the combined span. */
  function joinSpans(
    left: EduSpan,
    right: EduSpan,
    nuclearity: Nuclearity,
    nodes: RelationEnds<Node>,
    continuesNode = false,
  ) {
    const { relation } = nuclearity === 'NN' ? nodes.governor : nodes.dependent;
    if (left[1] + 1 === right[0] && relation !== SPAN_RELATION && relation !== UNANNOTATED_RELATION) {
      const binaryNode = { boundary: right[0], left, right, nuclearity, relation };
      relations.push(continuesNode ? { ...binaryNode, continuesNode: true } : binaryNode);
      ends.set(binaryNode.boundary, nodes);
    }
    return [left[0], Math.max(left[1], right[1])] as const;
  }

  function joinNuclei(nuclei: readonly SpannedNode<Node>[]): EduSpan | undefined {
    return nuclei.reduceRight<EduSpan | undefined>((right, { span, node: governor }, index) => {
      if (!right) return span;
      const nodes = { governor, dependent: nuclei[index + 1].node };
      return joinSpans(span, right, 'NN', nodes, index < nuclei.length - 2);
    }, undefined);
  }

  function attachSatellites(
    governor: Node,
    core: EduSpan,
    satellites: readonly SpannedNode<Node>[],
  ): EduSpan {
    const extended = satellites
      .filter(({ span }) => span[0] > core[0])
      .reduce((left, { span, node }) => joinSpans(left, span, 'NS', { governor, dependent: node }), core);
    return satellites
      .filter(({ span }) => span[0] < core[0])
      .reduceRight(
        (right, { span, node }) => joinSpans(span, right, 'SN', { governor, dependent: node }),
        extended,
      );
  }

  for (const parent of traversePreOrder(roots).reverse()) {
    const children = (parent.children as Node[])
      .flatMap((node) => {
        const span = fullSpans.get(node);
        return span ? [{ span, node }] : [];
      })
      .sort((a, b) => a.span[0] - b.span[0]);
    const { eduIndex } = parent;
    const core =
      eduIndex === undefined
        ? joinNuclei(children.filter(({ node }) => node.isNucleus))
        : ([eduIndex, eduIndex] as const);
    if (!core) continue;
    const satellites = children.filter(({ node }) => !node.isNucleus);
    coreSpans.set(parent, core);
    fullSpans.set(parent, attachSatellites(parent, core, satellites));
  }
  return { relations: relations.sort((a, b) => a.boundary - b.boundary), ends, coreSpans, fullSpans };
}
