/** Parses a whitespace-separated list. */
export function createWordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}
