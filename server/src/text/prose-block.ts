import type { Range } from './range';
import { sliceSourceMap, type SourceMap } from './source-map';

/** The structural role of a block in its document. */
export interface BlockRole {
  readonly kind: 'paragraph' | 'heading' | 'item';
  /** For a heading, its rank (lower is higher in the outline). Otherwise, the list nesting depth. */
  readonly level: number;
  /** Whether an item belongs to an ordered list. */
  readonly numbered?: boolean;
}

export const BODY_TEXT_ROLE: BlockRole = { kind: 'paragraph', level: 0 };

/** A paragraph, heading or list item: the largest span of text that is analysed independently. */
export interface ProseBlock extends SourceMap {
  /** The prose without markup. Contains at least one non-whitespace character. */
  readonly text: string;
  /** Defaults to `BODY_TEXT_ROLE`. */
  readonly role?: BlockRole;
}

/** The role of the following text: body text after a heading, otherwise a paragraph at the same depth. */
export function getContinuationRole({ kind, level }: BlockRole): BlockRole {
  return kind === 'heading' ? BODY_TEXT_ROLE : { kind: 'paragraph', level };
}

/** Creates a block for each non-blank range. Blocks after the first get the continuation role. */
export function splitBlock(block: ProseBlock, ranges: readonly Range[]): ProseBlock[] {
  const { role } = block;
  return ranges
    .filter(({ start, end }) => block.text.slice(start, end).trim())
    .map((range, index) => ({
      ...sliceSourceMap(block, range),
      text: block.text.slice(range.start, range.end),
      role: role && index > 0 ? getContinuationRole(role) : role,
    }));
}

/** Bounds the work per edit. Longer than any realistic paragraph, so accuracy is unaffected. */
export const MAX_BLOCK_LENGTH = 12_000;
const MAX_CHUNK_LENGTH = 6_000;
const UNAMBIGUOUS_SENTENCE_END = /(?<=(\p{Ll}{4})[.?!])\s+(?=\p{Lu})/gu;
const MEAN_SENTENCES_PER_CHUNK = 8;

/**
 * Splits a block longer than `MAX_BLOCK_LENGTH` by content-defined chunking, so that an edit moves few split
 * offsets.
 */
export function splitLongBlock(block: ProseBlock): ProseBlock[] {
  if (block.text.length <= MAX_BLOCK_LENGTH) return [block];
  const splitOffsets = [...block.text.matchAll(UNAMBIGUOUS_SENTENCE_END)]
    .filter(
      ([, wordEnding]) =>
        (wordEnding.charCodeAt(0) + wordEnding.charCodeAt(2)) % MEAN_SENTENCES_PER_CHUNK === 0,
    )
    .map((match) => match.index);
  const chunks: Range[] = [];
  let start = 0;
  for (const splitOffset of [...splitOffsets, block.text.length]) {
    while (start < splitOffset) {
      const end =
        splitOffset - start > MAX_CHUNK_LENGTH ? findForcedSplitOffset(block.text, start) : splitOffset;
      chunks.push({ start, end });
      start = end;
    }
  }
  return splitBlock(block, chunks);
}

/** The last space within `MAX_CHUNK_LENGTH` of `start`, or else that limit, never inside a surrogate pair. */
function findForcedSplitOffset(text: string, start: number): number {
  const window = text.slice(start, start + MAX_CHUNK_LENGTH);
  const spaceIndex = window.lastIndexOf(' ');
  return start + (spaceIndex > 0 ? spaceIndex : window.replace(/[\ud800-\udbff]$/, '').length);
}
