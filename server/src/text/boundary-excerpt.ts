/** Returns at most `maxWordCount` words from each side of the boundary between two texts. */
export function formatBoundaryExcerpt(leftText: string, rightText: string, maxWordCount: number): string {
  const [before, after] = [leftText, rightText].map((text) => text.split(' '));
  const getEllipsis = (words: readonly string[]) => (words.length > maxWordCount ? ['…'] : []);
  return [
    ...getEllipsis(before),
    ...before.slice(-maxWordCount),
    '‖',
    ...after.slice(0, maxWordCount),
    ...getEllipsis(after),
  ].join(' ');
}
