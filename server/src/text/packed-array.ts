/**
 * Like `items.map`, but always returns a packed array. V8's optimised `map` returns a different elements
 * kind, which deoptimises the model code that reads the array, at a cost of about 1 s per thread.
 */
export function mapPacked<T, U>(items: readonly T[], transform: (item: T, index: number) => U): U[] {
  const results: U[] = [];
  for (let index = 0; index < items.length; index++) results.push(transform(items[index], index));
  return results;
}
