import { expect } from 'vitest';
import type { ProseBlock } from '../../server/src/text/prose-block';
import { getDisplayText, mapToSourceRange } from '../../server/src/text/source-map';

/** Asserts the display text of `source`, with `¶` between blocks, for both LF and CRLF line endings. */
export function expectProse(
  readBlocks: (text: string) => ProseBlock[],
  source: string,
  expected: string,
): void {
  for (const text of [source, source.replaceAll('\n', '\r\n')]) {
    const displayTexts = readBlocks(text).map((block) =>
      getDisplayText(text, block, mapToSourceRange(block, { start: 0, end: block.text.length })),
    );
    expect(displayTexts.join(' ¶ ')).toBe(expected);
  }
}

/** Formats each block as its kind, its level, `#` if it is numbered, and its prose. */
export function formatRoles(blocks: readonly ProseBlock[]): string[] {
  return blocks.map(({ role, text }) => `${role?.kind} ${role?.level}${role?.numbered ? '#' : ''}: ${text}`);
}
