/** One cross-validation split. */
export interface Fold<T> {
  readonly training: readonly T[];
  readonly heldOut: readonly T[];
}

/**
 * Assigns `items` to folds round-robin, so a corpus sorted by genre has every genre in every fold.
 * Items with the same `getGroupKey` result are in the same fold.
 */
export function createFolds<T>(
  items: readonly T[],
  foldCount: number,
  getGroupKey: (item: T) => unknown = (item) => item,
): Fold<T>[] {
  const groupKeys = [...new Set(items.map(getGroupKey))];
  const foldByGroup = new Map(groupKeys.map((key, index) => [key, index % foldCount]));
  return Array.from({ length: foldCount }, (_, foldIndex) => ({
    training: items.filter((item) => foldByGroup.get(getGroupKey(item)) !== foldIndex),
    heldOut: items.filter((item) => foldByGroup.get(getGroupKey(item)) === foldIndex),
  }));
}
