import type { Range } from './range';

function findNonWhitespaceOffsets(text: string): number[] {
  const offsets: number[] = [];
  for (let offset = 0; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    // Printable ASCII needs no pattern, which is several times slower.
    if ((code > 0x20 && code < 0x7f) || (code !== 0x20 && /\S/.test(text[offset]))) offsets.push(offset);
  }
  return offsets;
}

/** The result is the same for the raw and the tokenised version of a text. */
export function removeWhitespace(text: string): string {
  return text.replace(/\s+/g, '');
}

/**
 * Returns a function that maps a range of `sourceText` to `targetText`. Both must have the same number of
 * non-whitespace characters.
 */
export function createRangeAligner(sourceText: string, targetText: string): (range: Range) => Range {
  // characterCounts[offset] is the number of non-whitespace characters before `offset`.
  const characterCounts = new Int32Array(sourceText.length + 1);
  for (const offset of findNonWhitespaceOffsets(sourceText)) characterCounts[offset + 1] = 1;
  for (let offset = 1; offset <= sourceText.length; offset++) {
    characterCounts[offset] += characterCounts[offset - 1];
  }
  const targetOffsets = findNonWhitespaceOffsets(targetText);
  return ({ start, end }) => ({
    start: targetOffsets[characterCounts[start]],
    end: targetOffsets[characterCounts[end] - 1] + 1,
  });
}

/** Whether most commas and full stops follow a space, as in pre-tokenised corpus text. */
export function isTokenised(text: string): boolean {
  const countMatches = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  return countMatches(/ [,.](?!\S)/g) > countMatches(/\S[,.](?!\S)/g);
}
