import type { AnnotatedDocument, EduSpan, RstRelation } from '../../discourse/types';
import { SPAN_RELATION, traversePreOrder, UNANNOTATED_RELATION } from './nary-tree';

/** An EDU, a nucleus with one satellite, or several nuclei. Children are in text order. */
export interface Constituent {
  readonly span: EduSpan;
  /** The index of the head EDU, reached by always descending to the first nucleus. */
  readonly head: number;
  readonly children: Constituent[];
  isNucleus: boolean;
  /** The relation to its parent. */
  relation: string;
}

export interface ConstituentForest {
  /** Their spans cover all EDUs, in text order. */
  readonly roots: readonly Constituent[];
  /** The number of relations that were omitted because of crossing spans. */
  readonly crossingCount: number;
}

export function getFirstNucleus({ children }: Pick<Constituent, 'children'>): Constituent {
  return children[0].isNucleus ? children[0] : children[1];
}

export function isMultinuclear({ children }: Constituent): boolean {
  return children.length > 0 && children.every(({ isNucleus }) => isNucleus);
}

function createParent(children: Constituent[]): Constituent {
  const span = [children[0].span[0], children[children.length - 1].span[1]] as const;
  return {
    span,
    head: getFirstNucleus({ children }).head,
    children,
    isNucleus: true,
    relation: SPAN_RELATION,
  };
}

/** Groups adjacent constituents that have no relation under one parent. */
export function groupUnrelated(parts: readonly Constituent[]): Constituent {
  return parts.length === 1
    ? parts[0]
    : createParent(parts.map((part) => ({ ...part, relation: UNANNOTATED_RELATION })));
}

/** Converts the binary relations of a document to n-ary trees. */
export function buildForest({ units = [], relations = [] }: AnnotatedDocument): ConstituentForest {
  /** The constituents that have no parent yet, indexed by their first EDU. */
  const rootsByStart = units.map((_, eduIndex): Constituent | undefined => ({
    span: [eduIndex, eduIndex],
    head: eduIndex,
    children: [],
    isNucleus: true,
    relation: SPAN_RELATION,
  }));
  const findRootsInSpan = ([first, last]: EduSpan) => {
    const parts: Constituent[] = [];
    for (
      let root = rootsByStart[first];
      root && root.span[1] <= last;
      root = rootsByStart[root.span[1] + 1]
    ) {
      parts.push(root);
    }
    return parts.at(-1)?.span[1] === last ? parts : undefined;
  };
  const continuations = new Set<Constituent>();
  let crossingCount = 0;
  for (const binaryNode of sortBottomUp(relations)) {
    const [leftParts, rightParts] = [findRootsInSpan(binaryNode.left), findRootsInSpan(binaryNode.right)];
    if (!leftParts || !rightParts) {
      crossingCount++;
      continue;
    }
    for (const { span } of [...leftParts, ...rightParts]) rootsByStart[span[0]] = undefined;
    const children = [groupUnrelated(leftParts), groupUnrelated(rightParts)];
    children.forEach((child, side) => {
      child.isNucleus = binaryNode.nuclearity[side] === 'N';
      child.relation =
        child.isNucleus && binaryNode.nuclearity !== 'NN' ? SPAN_RELATION : binaryNode.relation;
    });
    const [, rightChild] = children;
    // Readers of `.rs3` take a member with a relation of its own for a satellite, so such a node stays nested.
    const continuesRelation =
      binaryNode.continuesNode && rightChild.children.at(0)?.relation === binaryNode.relation;
    if (continuesRelation && rightParts.length === 1 && isMultinuclear(rightChild)) {
      continuations.add(rightChild);
    }
    rootsByStart[binaryNode.left[0]] = createParent(children);
  }
  const roots = rootsByStart.filter((root) => root !== undefined);
  for (const node of traversePreOrder(roots)) {
    const { children } = node;
    if (continuations.has(node)) continue;
    while (continuations.has(children[children.length - 1])) {
      children.push(...children.splice(-1)[0].children);
    }
  }
  return { roots, crossingCount };
}

/** Sorts by span length, which puts every relation before its parent. */
export function sortBottomUp<Relation extends RstRelation>(relations: readonly Relation[]): Relation[] {
  const getSpanLength = ({ left, right }: RstRelation) => right[1] - left[0];
  return relations.toSorted((a, b) => getSpanLength(a) - getSpanLength(b));
}
