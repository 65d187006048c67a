import { mapPacked } from './packed-array';

/** A text range in UTF-16 code units; `end` is exclusive. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export function shiftRange(range: Range, delta: number): Range {
  return { start: range.start + delta, end: range.end + delta };
}

/** The smallest range that contains `ranges`, which must be sorted and non-empty. */
export function getCoveringRange(ranges: readonly Range[]): Range {
  return { start: ranges[0].start, end: ranges[ranges.length - 1].end };
}

/** Returns undefined if the intersection is empty. */
export function intersectRanges(a: Range, b: Range): Range | undefined {
  const intersection = { start: Math.max(a.start, b.start), end: Math.min(a.end, b.end) };
  return intersection.start < intersection.end ? intersection : undefined;
}

/** The total length of the intersection of two lists of disjoint ranges. */
export function getOverlapLength(first: readonly Range[], second: readonly Range[]): number {
  let overlapLength = 0;
  for (const a of first) {
    for (const b of second) overlapLength += Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start));
  }
  return overlapLength;
}

/** Intersection over union, by length: 1 for identical lists of ranges, 0 for disjoint ones. */
export function computeRangeJaccard(first: readonly Range[], second: readonly Range[]): number {
  const overlapLength = getOverlapLength(first, second);
  return (
    overlapLength &&
    overlapLength / (getOverlapLength(first, first) + getOverlapLength(second, second) - overlapLength)
  );
}

/** The index of the last of the sorted `ranges` that starts at or before `offset`, or -1. */
export function findIndexAtOffset(ranges: readonly { start: number }[], offset: number): number {
  let low = 0;
  let high = ranges.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ranges[middle].start <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The elements of `items` that intersect `range`. `items` must be sorted and disjoint. */
export function findOverlapping<T extends Range>(items: readonly T[], range: Range): T[] {
  const firstIndex = Math.max(0, findIndexAtOffset(items, range.start));
  return items
    .slice(firstIndex, findIndexAtOffset(items, range.end - 1) + 1)
    .filter((item) => item.end > range.start);
}

/**
 * Expands sorted `ranges` to cover every non-whitespace character of `text`. A gap is assigned to the
 * preceding range.
 */
export function expandRangesToCover(text: string, ranges: readonly Range[]): Range[] {
  return mapPacked(ranges, ({ start }, index) => ({
    start: index === 0 ? text.search(/\S/) : start,
    end: text.slice(0, ranges.at(index + 1)?.start).trimEnd().length,
  }));
}

/** Skips single spaces, since replacing each would dominate the time for a long range. */
const IRREGULAR_WHITESPACE = /\s{2,}|[^\S ]/g;

/** The text of `ranges` on one line, with an ellipsis for each gap. */
export function quoteRanges(text: Pick<string, 'slice'>, ranges: readonly Range[]): string {
  return ranges
    .map(({ start, end }) => text.slice(start, end).replace(IRREGULAR_WHITESPACE, ' '))
    .join(' … ');
}
