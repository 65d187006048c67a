import { groups, leastIndex, shuffler, sum } from 'd3-array';
import { createSeededRandom } from '../ml/random';

/**
 * Distributes `items` at random over parts whose sizes follow `weights`, overall and within each stratum. No part with
 * a positive weight is empty if there are enough items. Each part keeps the order of `items`.
 */
export function partitionItems<Item>(
  items: readonly Item[],
  weights: readonly number[],
  seed: number,
  getStratum: (item: Item) => string | undefined = () => undefined,
): Item[][] {
  const shuffle = shuffler(createSeededRandom(seed));
  const sizes = apportionSizes(items.length, weights);
  const counts = sizes.map(() => 0);
  const partByItem = new Map<Item, number>();
  // Systematic sampling: each part takes evenly spaced items of the sequence, and hence its share of each stratum.
  for (const item of shuffle(groups(items, getStratum)).flatMap(([, members]) => shuffle(members))) {
    const part = leastIndex(sizes.map((size, index) => (counts[index] + 0.5) / size)) ?? 0;
    counts[part]++;
    partByItem.set(item, part);
  }
  return sizes.map((_, part) => items.filter((item) => partByItem.get(item) === part));
}

/** Gives one item to each part with a positive weight, and each further item to the part that is furthest below its quota. */
function apportionSizes(itemCount: number, weights: readonly number[]): number[] {
  const quotas = weights.map((weight) => (itemCount * weight) / sum(weights));
  const sizes = weights.map(() => 0);
  for (let assignedCount = 0; assignedCount < itemCount; assignedCount++) {
    const surpluses = quotas.map((quota, part) => {
      if (quota === 0) return Infinity;
      return sizes[part] - quota - (sizes[part] === 0 ? itemCount : 0);
    });
    sizes[leastIndex(surpluses) ?? 0]++;
  }
  return sizes;
}
