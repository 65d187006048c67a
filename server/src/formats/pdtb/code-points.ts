// Python programs count code points, and JavaScript counts UTF-16 code units.
import { bisectLeft } from 'd3-array';

function findSurrogatePairOffsets(text: string): number[] {
  return Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), ({ index }) => index);
}

/** Returns a function that converts a UTF-16 offset in `text` to a code point offset. */
export function createCodePointEncoder(text: string): (offset: number) => number {
  const pairOffsets = findSurrogatePairOffsets(text);
  return (offset) => offset - bisectLeft(pairOffsets, offset);
}

/** Returns a function that converts a code point offset in `text` to a UTF-16 offset. */
export function createCodePointDecoder(text: string): (offset: number) => number {
  const pairOffsets = findSurrogatePairOffsets(text).map((offset, index) => offset - index);
  return (offset) => offset + bisectLeft(pairOffsets, offset);
}
