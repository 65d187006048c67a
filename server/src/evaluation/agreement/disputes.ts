// Groups the differences between two annotations into disputes that can be settled in any order and combination.
import { group, groups, max } from 'd3-array';
import { formatRstLabel } from '../../discourse/labels';
import type { SenseConstraint } from '../../discourse/types';
import type { AlignedBoundary, BoundaryAlignment, BoundaryAnnotation } from './boundary-alignment';

/** How an adjudication treats one boundary. */
export interface BoundaryPlan extends AlignedBoundary {
  /** By side. Whichever side is chosen in one dispute, the spans that both annotations have remain. */
  readonly heights: readonly (number | undefined)[];
  /** The 1-based ID of the dispute about the boundary, its height or its relation. */
  readonly treeDispute?: number;
  /** The ID of the dispute about its senses. They belong to `treeDispute` if only one side has the boundary. */
  readonly senseDispute?: number;
}

/** The indices of the boundaries before and after a span; -1 and their count stand for the ends of the text. */
type BoundarySpan = readonly [before: number, after: number];

/** A span that both annotations have, with the boundaries that are in no smaller such span. */
interface SharedSpan {
  readonly span: BoundarySpan;
  readonly boundaryIndexes: number[];
  readonly children: SharedSpan[];
}

const getLabelKey = ({ label }: BoundaryAnnotation) => label && formatRstLabel(label).toLowerCase();

/** Equal for the same senses in any order and letter case. */
export function getSenseKey(senses: readonly SenseConstraint[] = []): string {
  const keys = senses.map(({ type, wording, sense }) => JSON.stringify([type, wording, sense]).toLowerCase());
  return [...new Set(keys)].sort().join();
}

export function hasUnitDispute({ sides: [first, second] }: AlignedBoundary): boolean {
  return first.startsUnit !== undefined && second.startsUnit === !first.startsUnit;
}

/**
 * Two trees differ only inside their shared spans, and what is inside one does not affect another. So the differing
 * boundaries of each shared span are one dispute. The alignment must be exhaustive.
 */
export function planDisputes({ boundaries, hasTrees }: BoundaryAlignment): BoundaryPlan[] {
  const sharedSpans = hasTrees ? findSharedSpans(boundaries) : [];
  const heights = assignHeights(boundaries, sharedSpans);
  const spanByBoundary = new Map(
    sharedSpans.flatMap((shared) => shared.boundaryIndexes.map((index) => [index, shared])),
  );
  const disputeIds = new Map<unknown, number>();
  const getDisputeId = (key: unknown) => {
    if (!disputeIds.has(key)) disputeIds.set(key, disputeIds.size + 1);
    return disputeIds.get(key);
  };
  return boundaries.map((boundary, index) => {
    const [first, second] = boundary.sides;
    const isUnitDisputed = hasUnitDispute(boundary);
    const isTreeDisputed =
      isUnitDisputed || heights[index][0] !== heights[index][1] || getLabelKey(first) !== getLabelKey(second);
    const isSenseDisputed = !isUnitDisputed && getSenseKey(first.senses) !== getSenseKey(second.senses);
    return {
      ...boundary,
      heights: heights[index],
      ...(isTreeDisputed && { treeDispute: getDisputeId(spanByBoundary.get(index) ?? index) }),
      ...(isSenseDisputed && { senseDispute: getDisputeId(boundary) }),
    };
  });
}

/** A missing boundary is lowest, and one between two roots is highest. */
function getRank({ startsUnit, height = Infinity }: BoundaryAnnotation): number {
  return startsUnit ? height : 0;
}

/** Returns them with parents before children. A boundary between two roots of both forests is in none. */
function findSharedSpans(boundaries: readonly AlignedBoundary[]): SharedSpan[] {
  const [firstRanks, secondRanks] = [0, 1].map((side) => boundaries.map(({ sides }) => getRank(sides[side])));
  const [firstSpans, secondSpans] = [firstRanks, secondRanks].map(listEnclosingSpans);
  // Between two boundaries that neither tree crosses, the text is a shared span even if it has several roots.
  const isCrossed = firstRanks.map((rank, index) => Math.min(rank, secondRanks[index]) < Infinity);
  const rootSpans = listEnclosingSpans(isCrossed.map((crossed) => (crossed ? 0 : 1)));
  const secondKeys = new Set(secondSpans.map(String));
  const spans = [
    ...firstSpans.filter((span, index) => firstRanks[index] < Infinity && secondKeys.has(String(span))),
    ...rootSpans.filter((_, index) => isCrossed[index]),
  ];
  const sharedSpans = [...new Map(spans.map((span) => [String(span), span])).values()]
    .sort((a, b) => a[0] - b[0] || b[1] - a[1])
    .map((span): SharedSpan => ({ span, boundaryIndexes: [], children: [] }));
  const spansByStart = group(sharedSpans, ({ span }) => span[0]);
  const openSpans: SharedSpan[] = [];
  for (const index of boundaries.keys()) {
    for (const shared of spansByStart.get(index - 1) ?? []) {
      openSpans.at(-1)?.children.push(shared);
      openSpans.push(shared);
    }
    while (openSpans.at(-1)?.span[1] === index) openSpans.pop();
    openSpans.at(-1)?.boundaryIndexes.push(index);
  }
  return sharedSpans;
}

/** For each boundary, the span between the nearest boundaries of a higher rank: its n-ary node, or its EDU. */
function listEnclosingSpans(ranks: readonly number[]): BoundarySpan[] {
  const findNearestHigher = (indexes: number[], fallback: number) => {
    const nearest: number[] = [];
    const stack: number[] = [];
    for (const index of indexes) {
      while (stack.length > 0 && ranks[stack[stack.length - 1]] <= ranks[index]) stack.pop();
      nearest[index] = stack.at(-1) ?? fallback;
      stack.push(index);
    }
    return nearest;
  };
  const before = findNearestHigher([...ranks.keys()], -1);
  const after = findNearestHigher([...ranks.keys()].reverse(), ranks.length);
  return ranks.map((_, index) => [before[index], after[index]]);
}

/** Renumbers each side's heights in a shared span, so that they are above both sides' heights in its children. */
function assignHeights(
  boundaries: readonly AlignedBoundary[],
  sharedSpans: readonly SharedSpan[],
): (number | undefined)[][] {
  const heights = boundaries.map((): (number | undefined)[] => [undefined, undefined]);
  const maxHeights = new Map<SharedSpan, number>();
  for (const shared of sharedSpans.toReversed()) {
    const baseHeight = max(shared.children, (child) => maxHeights.get(child)) ?? 0;
    const levelCounts = [0, 1].map((side) => {
      const levels = groups(shared.boundaryIndexes, (index) => boundaries[index].sides[side].height)
        .flatMap(([height, indexes]) => (height === undefined ? [] : { height, indexes }))
        .sort((a, b) => a.height - b.height);
      levels.forEach(({ indexes }, level) => {
        for (const index of indexes) heights[index][side] = baseHeight + level + 1;
      });
      return levels.length;
    });
    maxHeights.set(shared, baseHeight + Math.max(...levelCounts));
  }
  return heights;
}
