import { ascending, greatest, groups, rollups } from 'd3-array';

/** Counts each distinct item. Sorted by descending count, then by item. */
export function countFrequencies(items: readonly string[]): [item: string, count: number][] {
  return rollups(items, ({ length }) => length, String).sort((a, b) => b[1] - a[1] || ascending(a[0], b[0]));
}

/** Formats the counts as in "but (12), yet (3)". */
export function formatFrequencies(items: readonly string[]): string {
  return countFrequencies(items)
    .map(([item, count]) => `${item} (${count})`)
    .join(', ');
}

/** Returns the mode of `items`, which must not be empty. The earliest item wins a tie. */
export function findMostFrequent(items: readonly string[]): string {
  return greatest(groups(items, String), ([, occurrences]) => occurrences.length)?.[0] ?? items[0];
}
