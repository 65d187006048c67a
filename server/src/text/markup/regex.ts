/** The end offset of a match at `offset` (sticky `pattern`) or at or after it (global `pattern`). */
export function findMatchEnd(pattern: RegExp, text: string, offset: number): number | undefined {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/** The named groups of a match, typed so that a group that did not participate is undefined. */
export function getNamedGroups(match: RegExpExecArray): Partial<Record<string, string>> {
  return match.groups ?? {};
}
