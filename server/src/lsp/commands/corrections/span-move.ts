// Computes the binary tree that results from attaching one of its spans to another.
import { formatEduSpan } from '../../../diagram/model';
import type { EduSpan, RstLabel, RstRelation } from '../../../discourse/types';
import { InputError } from '../../../errors/input-error';
import { assignHeights } from '../../../formats/lens/heights';

export interface SpanMove {
  /** The new tree, in boundary order. Only the spans are updated, not the labels. */
  readonly relations: readonly RstRelation[];
  /** The boundary between the span and its target. */
  readonly boundary: number;
  /** The boundary between the span and its former sibling. */
  readonly previousBoundary: number;
  /** The label for `boundary`, if the span is a satellite, which keeps its relation. */
  readonly label: RstLabel | undefined;
  readonly changedBoundaries: readonly number[];
}

export const getRelationSpan = ({ left, right }: RstRelation): EduSpan => [left[0], right[1]];
const isSameSpan = (a: EduSpan, b: EduSpan) => a[0] === b[0] && a[1] === b[1];

/** Returns the relation between `span` and its sibling. `relations` has one for each boundary, in order. */
export function findParentRelation(
  relations: readonly RstRelation[],
  span: EduSpan,
): RstRelation | undefined {
  return relations
    .slice(Math.max(0, span[0] - 1), span[1] + 1)
    .find(({ left, right }) => isSameSpan(left, span) || isSameSpan(right, span));
}

function isNucleusIn({ left, nuclearity }: RstRelation, span: EduSpan): boolean {
  return nuclearity[isSameSpan(left, span) ? 0 : 1] === 'N';
}

/** As in other RST editors, a nucleus as `target` includes its satellites between it and `span`. */
export function expandTarget(relations: readonly RstRelation[], target: EduSpan, span: EduSpan): EduSpan {
  const countEdusBetween = ([first, last]: EduSpan) => Math.max(first - span[1], span[0] - last) - 1;
  if (countEdusBetween(target) < 0) {
    throw new InputError('a span cannot be attached to one that it shares units with');
  }
  let expanded = target;
  while (countEdusBetween(expanded) > 0) {
    const parent = findParentRelation(relations, expanded);
    if (!parent || !isNucleusIn(parent, expanded) || countEdusBetween(getRelationSpan(parent)) < 0) {
      throw new InputError(
        `${formatEduSpan(span)} cannot reach ${formatEduSpan(target)} without crossing the units between them`,
      );
    }
    expanded = getRelationSpan(parent);
  }
  return expanded;
}

/** `relations` has one for each boundary, in order. */
export function planSpanMove(
  relations: readonly RstRelation[],
  span: EduSpan,
  selectedTarget: EduSpan,
): SpanMove {
  const target = expandTarget(relations, selectedTarget, span);
  const parent = findParentRelation(relations, span);
  if (!parent || !findParentRelation(relations, target)) throw new InputError('the tree has no such span');
  const isLeftward = target[0] < span[0];
  const [left, right] = isLeftward ? [target, span] : [span, target];
  const [boundary, previousBoundary] = [right[0], parent.boundary];
  const commonAncestor = relations[boundary - 1];
  const scope = getRelationSpan(commonAncestor);
  if (isSameSpan(commonAncestor.left, left) && isSameSpan(commonAncestor.right, right)) {
    throw new InputError(`${formatEduSpan(span)} is attached to ${formatEduSpan(target)} already`);
  }
  // The ancestors of `target` grow by `span`, and the former ancestors of `span` shrink.
  const farEdge = isLeftward ? span[1] + 1 : span[0];
  const moveEdge = ([first, last]: EduSpan): EduSpan => [
    first === boundary ? farEdge : first,
    last + 1 === boundary ? farEdge - 1 : last,
  ];
  const getNewSpans = (relation: RstRelation) => {
    const index = relation.boundary;
    if (index === boundary) return { left, right };
    const isInScope = (index > scope[0] && index <= left[0]) || (index > right[1] && index <= scope[1]);
    const source = index === previousBoundary ? commonAncestor : isInScope && relation;
    return source ? { left: moveEdge(source.left), right: moveEdge(source.right) } : relation;
  };
  const changedBoundaries: number[] = [];
  const newRelations = relations.map((relation) => {
    const spans = getNewSpans(relation);
    if (isSameSpan(spans.left, relation.left) && isSameSpan(spans.right, relation.right)) return relation;
    changedBoundaries.push(relation.boundary);
    return { ...relation, ...spans };
  });
  const nuclearity = isLeftward ? 'NS' : 'SN';
  const label = isNucleusIn(parent, span) ? undefined : ({ nuclearity, relation: parent.relation } as const);
  return { relations: newRelations, boundary, previousBoundary, label, changedBoundaries };
}

/** Returns heights by boundary that encode the new tree. A confirmed height is kept wherever it is still valid. */
export function computeHeightsAfterMove(
  { relations, changedBoundaries }: SpanMove,
  getConfirmedHeight: (boundary: number) => number | undefined,
): Map<number, number> {
  const changed = new Set(changedBoundaries);
  return assignHeights(relations, (boundary) =>
    changed.has(boundary) ? undefined : getConfirmedHeight(boundary),
  );
}
