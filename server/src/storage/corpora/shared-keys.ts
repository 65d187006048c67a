import { groups } from 'd3-array';

/** Returns the connected components of `items`, in which two are adjacent if they share a key. Each needs a key. */
export function groupBySharedKeys<Item extends { readonly keys: readonly string[] }>(
  items: readonly Item[],
): Item[][] {
  const parents = new Map<string, string>();
  const findRoot = (key: string): string => {
    let root = key;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) root = parent;
    if (root !== key) parents.set(key, root);
    return root;
  };
  for (const { keys } of items) {
    for (const key of keys) {
      const [root, otherRoot] = [findRoot(keys[0]), findRoot(key)];
      if (root !== otherRoot) parents.set(otherRoot, root);
    }
  }
  return groups(items, ({ keys }) => findRoot(keys[0])).map(([, component]) => component);
}
