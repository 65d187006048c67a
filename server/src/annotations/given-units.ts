// Turns a user's own segmentation of a text into constraints.
import type { BlockConstraints } from '../discourse/constraints';
import type { DocumentAnalysis } from '../discourse/document-analysis';
import type { LocatedConstraint } from '../discourse/types';
import { InputError } from '../errors/input-error';
import { collapseWhitespace, getLineNumber } from '../formats/lines';
import type { ProseBlock } from '../text/prose-block';
import { findIndexAtOffset, shiftRange } from '../text/range';
import { type Mapping, mapToSourceRange } from '../text/source-map';

export interface GivenUnit {
  /** Not blank. */
  readonly text: string;
  /** Starts an error message, such as `units.txt:12`. */
  readonly location: string;
}

export interface SegmentedProse {
  /** Blocks that one unit spans are joined. */
  readonly blocks: readonly ProseBlock[];
  /** Parallel to the units. */
  readonly starts: readonly BlockOffset[];
}

interface BlockOffset {
  readonly blockIndex: number;
  readonly offset: number;
}

const QUOTE_LENGTH = 30;

/** Removes whitespace, and unifies quotation marks, dashes and the encodings of accents. */
function foldText(text: string): string {
  return text
    .normalize('NFD')
    .replace(/[\s\p{Cf}]/gu, '')
    .replace(/[“”„«»'‘’]/g, '"')
    .replace(/[‐‑–—―]/g, '-');
}

function getMappings({ text, mappings }: ProseBlock): readonly Mapping[] {
  return mappings ?? [{ start: 0, end: text.length, source: { start: 0, end: text.length } }];
}

/** Returns the folded text that the blocks display, and where in them each of its characters is. */
function indexCharacters(blocks: readonly ProseBlock[]) {
  const keys: string[] = [];
  const blockStarts: { start: number }[] = [];
  const offsets: number[] = [];
  const append = (key: string, offset: number) => {
    keys.push(key);
    for (let count = key.length; count > 0; count--) offsets.push(offset);
  };
  for (const block of blocks) {
    blockStarts.push({ start: offsets.length });
    for (const { start, end, displayText } of getMappings(block)) {
      if (displayText !== undefined) {
        append(foldText(displayText), start);
        continue;
      }
      for (const { 0: piece, index } of block.text.slice(start, end).matchAll(/\S\p{M}*/gu)) {
        append(/^\w$/.test(piece) ? piece : foldText(piece), start + index);
      }
    }
  }
  const locate = (index: number): BlockOffset => ({
    blockIndex: findIndexAtOffset(blockStarts, index),
    offset: offsets[index],
  });
  return { characters: keys.join(''), blockStarts, locate };
}

/**
 * Finds each unit in the prose of `blocks`, whose source is `text`. Throws an `InputError` at the first difference
 * other than whitespace and typography. `name` identifies `text` in the message.
 */
export function alignUnits(
  units: readonly GivenUnit[],
  { name, text, blocks }: { name: string; text: string; blocks: readonly ProseBlock[] },
): SegmentedProse {
  const { characters, blockStarts, locate } = indexCharacters(blocks);
  const describeText = (index: number) => {
    if (index >= characters.length) return `${name} ends before it`;
    const { blockIndex, offset } = locate(index);
    const { start } = mapToSourceRange(blocks[blockIndex], { start: offset, end: offset + 1 });
    return `${name}:${getLineNumber(text, start)} has ${quoteText(text.slice(start, start + 4 * QUOTE_LENGTH))}`;
  };
  const unitStarts: number[] = [];
  let index = 0;
  for (const unit of units) {
    for (const [wordIndex, { 0: word, index: wordStart }] of [...unit.text.matchAll(/\S+/g)].entries()) {
      if (wordIndex === 0) unitStarts.push(index);
      const key = foldText(word);
      if (!characters.startsWith(key, index)) {
        const expected = quoteText(unit.text.slice(wordStart));
        throw new InputError(`${unit.location}: the unit has ${expected}, but ${describeText(index)}`);
      }
      index += key.length;
    }
  }
  if (index < characters.length) {
    throw new InputError(
      `${units[units.length - 1].location}: the units end here, but ${describeText(index)}`,
    );
  }
  const isUnitStart = new Set(unitStarts);
  const joined: ProseBlock[] = [];
  const positions = blocks.map((block, blockIndex): BlockOffset => {
    const previous = isUnitStart.has(blockStarts[blockIndex].start) ? undefined : joined.pop();
    joined.push(previous ? joinBlocks(previous, block) : block);
    return { blockIndex: joined.length - 1, offset: previous ? previous.text.length + 1 : 0 };
  });
  const starts = unitStarts.map(locate).map(({ blockIndex, offset }) => ({
    blockIndex: positions[blockIndex].blockIndex,
    offset: positions[blockIndex].offset + offset,
  }));
  return { blocks: joined, starts };
}

function quoteText(text: string): string {
  const line = collapseWhitespace(text);
  return JSON.stringify(line.length > QUOTE_LENGTH ? `${line.slice(0, QUOTE_LENGTH)}…` : line);
}

/** Separates the two texts by one space. */
function joinBlocks(first: ProseBlock, second: ProseBlock): ProseBlock {
  const { length } = first.text;
  const sourceShift = second.start - first.start;
  const leading = getMappings(first);
  const trailing = getMappings(second).map((mapping) => ({
    ...mapping,
    ...shiftRange(mapping, length + 1),
    source: shiftRange(mapping.source, sourceShift),
  }));
  const source = { start: leading[leading.length - 1].source.end, end: trailing[0].source.start };
  return {
    ...first,
    text: `${first.text} ${second.text}`,
    mappings: [...leading, { start: length, end: length + 1, source, displayText: ' ' }, ...trailing],
  };
}

/** A correction applies where a given unit starts at its boundary. */
export function createUnitConstraints(
  { blocks, starts }: SegmentedProse,
  corrections: BlockConstraints,
): BlockConstraints {
  const constraints = new Map<ProseBlock, LocatedConstraint[]>(blocks.map((block) => [block, []]));
  starts.forEach(({ blockIndex, offset }, index) => {
    const block = blocks[blockIndex];
    const next = starts.at(index + 1);
    const correction = corrections.get(block)?.find(({ start }) => start === offset);
    const end = next?.blockIndex === blockIndex ? next.offset : block.text.length;
    constraints.get(block)?.push({ ...correction, start: offset, end, startsUnit: true });
  });
  return constraints;
}

/** Throws an `InputError` for the first unit that is not an EDU of `analysis`, since EDUs consist of whole tokens. */
export function assertSameUnits(
  units: readonly GivenUnit[],
  { starts }: SegmentedProse,
  analysis: DocumentAnalysis,
): void {
  const index = starts.findIndex(({ blockIndex, offset }, eduIndex) => {
    const edu = eduIndex < analysis.eduCount ? analysis.locateEdu(eduIndex) : undefined;
    const isFirstOfBlock = eduIndex === 0 || starts[eduIndex - 1].blockIndex !== blockIndex;
    return edu?.blockIndex !== blockIndex || (!isFirstOfBlock && edu.range.start !== offset);
  });
  if (index < 0) return;
  throw new InputError(
    `${units[index].location}: no unit can start at ${quoteText(units[index].text)}, which is inside a word or has none; join it to the unit before`,
  );
}
