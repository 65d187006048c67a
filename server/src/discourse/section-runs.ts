import { greatest } from 'd3-array';

/**
 * Cuts `items` into runs of at most `limits.max` in size, unless one item alone is larger. Each cut is the best
 * one after `limits.min`, so the cuts depend on content, and an insertion moves only those near it.
 */
export function splitIntoRuns<Item>(
  items: readonly Item[],
  limits: { min: number; max: number },
  getSize: (item: Item) => number,
  scoreBreakBefore: (item: Item, index: number) => number,
): Item[][] {
  const sizes = items.map(getSize);
  const runs: Item[][] = [];
  for (let start = 0; start < items.length;) {
    const cuts: number[] = [];
    let end = start + 1;
    for (let size = sizes[start]; end < items.length; size += sizes[end++]) {
      if (size >= limits.min) cuts.push(end);
      if (size + sizes[end] > limits.max) break;
    }
    if (end < items.length) end = greatest(cuts, (cut) => scoreBreakBefore(items[cut], cut)) ?? end;
    runs.push(items.slice(start, end));
    start = end;
  }
  return runs;
}
