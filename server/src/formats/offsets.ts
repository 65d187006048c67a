import { createCodePointEncoder } from './pdtb/code-points';

export const OFFSET_UNITS = ['utf16', 'codepoints', 'bytes'] as const;
/** What offsets count: UTF-16 code units as in JavaScript and Java, code points as in Python, or UTF-8 bytes as in Go and Rust. */
export type OffsetUnit = (typeof OFFSET_UNITS)[number];

type OffsetEncoder = (offset: number) => number;

/** Returns a function that converts a UTF-16 offset in `text` to `unit`. */
export function createOffsetEncoder(text: string, unit: OffsetUnit): OffsetEncoder {
  if (unit === 'utf16') return (offset) => offset;
  return unit === 'codepoints' ? createCodePointEncoder(text) : createByteEncoder(text);
}

/** A lone surrogate counts as the three bytes of U+FFFD, which an encoder writes for it. */
function createByteEncoder(text: string): OffsetEncoder {
  const byteOffsets = new Uint32Array(text.length + 1);
  let offset = 0;
  for (const character of text) {
    const code = character.charCodeAt(0);
    const byteCount = character.length > 1 ? 4 : code > 0x7ff ? 3 : code > 0x7f ? 2 : 1;
    const end = byteOffsets[offset] + byteCount;
    byteOffsets[offset + 1] = end;
    offset += character.length;
    byteOffsets[offset] = end;
  }
  return (utf16Offset) => byteOffsets[utf16Offset];
}
