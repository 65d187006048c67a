import { assignBlockRoles } from './plain-text-roles';
import { type ProseBlock, splitBlock, splitLongBlock } from './prose-block';

interface TextLine extends ProseBlock {
  readonly followsBlankLine: boolean;
  /** In columns. */
  readonly indent: number;
}

const LIST_MARKER = /^(?:[-*+•–—]|\d{1,2}[.)]|\(?[a-z]\)|#{1,6})\s/u;
const HORIZONTAL_RULE = /^[-=*_~]{3,}$/;
const TERMINAL_PUNCTUATION = /[.!?:…]["'”’»)\]]*$/;
const INNER_SENTENCE_BOUNDARY = /\p{Ll}{3}[.!?]\s+\p{Lu}/u;
/** The columns between which editors and mail clients hard-wrap. */
const WRAP_WIDTH_RANGE = { min: 24, max: 160 };
/** The maximum number of columns by which a wrapped line exceeds the estimated wrap width. */
const WRAP_WIDTH_TOLERANCE = 30;

/**
 * Splits plain text into paragraphs. A blank line always ends a paragraph, and so does a single line break
 * that is not a hard wrap, so wrapped and unwrapped text give the same blocks.
 */
export function parsePlainText(text: string): ProseBlock[] {
  const lines = findNonBlankLines(text);
  const wrapWidth = estimateWrapWidth(lines);
  const sentenceSpacing = wrapWidth !== undefined && /[.!?] {2}\S/.test(text) ? 2 : 1;
  const blocks: TextLine[] = [];
  let firstLineIndex = 0;
  lines.forEach((line, index) => {
    const nextLine = lines.at(index + 1);
    if (
      nextLine &&
      (isSameParagraph(line, nextLine, wrapWidth, sentenceSpacing) ||
        (index === firstLineIndex && isHeadingUnderline(nextLine, line)))
    ) {
      return;
    }
    const { start, followsBlankLine, indent } = lines[firstLineIndex];
    blocks.push({ start, text: text.slice(start, line.start + line.text.length), followsBlankLine, indent });
    firstLineIndex = index + 1;
  });
  return assignBlockRoles(blocks).flatMap(splitLongBlock);
}

function findNonBlankLines(text: string): TextLine[] {
  const lines: TextLine[] = [];
  let followsBlankLine = true;
  for (const { 1: rawLine, index } of text.matchAll(/([^\r\n\f\u2029]*)(?:\r\n|[\r\n\f\u2029]|$)/g)) {
    const trimmed = rawLine.trim();
    const leadingWhitespace = rawLine.slice(0, rawLine.length - rawLine.trimStart().length);
    const indent = leadingWhitespace.replaceAll('\t', '    ').length;
    if (trimmed) {
      lines.push({ start: index + leadingWhitespace.length, text: trimmed, followsBlankLine, indent });
    }
    followsBlankLine = !trimmed;
  }
  return lines;
}

function hasExplicitSeparator(line: TextLine, nextLine: TextLine): boolean {
  return (
    nextLine.followsBlankLine ||
    LIST_MARKER.test(nextLine.text) ||
    HORIZONTAL_RULE.test(line.text) ||
    HORIZONTAL_RULE.test(nextLine.text)
  );
}

function isHeadingUnderline(underline: TextLine, line: TextLine): boolean {
  return (
    !underline.followsBlankLine &&
    /^(?:={3,}|-{3,})$/.test(underline.text) &&
    !HORIZONTAL_RULE.test(line.text) &&
    !hasTerminalPunctuation(line)
  );
}

export function hasTerminalPunctuation({ text }: { readonly text: string }): boolean {
  return TERMINAL_PUNCTUATION.test(text.slice(-8));
}

function isMidSentenceBreak(line: TextLine, nextLine: TextLine): boolean {
  return /^\p{Ll}/u.test(nextLine.text) && !hasTerminalPunctuation(line);
}

/** The median length of the lines that end mid-sentence, or undefined if the text is not hard-wrapped. */
function estimateWrapWidth(lines: readonly TextLine[]): number | undefined {
  const lengths = lines
    .filter((line, index) => {
      const nextLine = lines.at(index + 1);
      return nextLine && !hasExplicitSeparator(line, nextLine) && isMidSentenceBreak(line, nextLine);
    })
    .map((line) => line.text.length)
    .filter((length) => length >= WRAP_WIDTH_RANGE.min && length <= WRAP_WIDTH_RANGE.max)
    .sort((a, b) => a - b);
  return lengths.at(lengths.length >> 1);
}

function isSameParagraph(
  line: TextLine,
  nextLine: TextLine,
  wrapWidth: number | undefined,
  sentenceSpacing: number,
): boolean {
  if (hasExplicitSeparator(line, nextLine)) return false;
  if (isMidSentenceBreak(line, nextLine)) return true;
  if (wrapWidth === undefined || line.text.length > wrapWidth + WRAP_WIDTH_TOLERANCE) return false;
  // An indent of 1 is ignored: wrapping between two spaces produces it.
  const startsIndentedParagraph = nextLine.indent > 1 && line.indent <= 1 && hasTerminalPunctuation(line);
  if (startsIndentedParagraph && !LIST_MARKER.test(line.text)) return false;
  const nextWordLength = nextLine.text.search(/ |$/);
  return line.text.length + (hasTerminalPunctuation(line) ? sentenceSpacing : 1) + nextWordLength > wrapWidth;
}

/**
 * Splits a block into its lines if each line is a paragraph. Hard-wrapped text and text with one sentence
 * per line are not split.
 */
export function splitLineParagraphs(block: ProseBlock): ProseBlock[] {
  if (!block.text.includes('\n')) return [block];
  const lines = findNonBlankLines(block.text);
  const isWrapped = lines.slice(1).some((nextLine, index) => isMidSentenceBreak(lines[index], nextLine));
  if (
    isWrapped ||
    !lines.some((line) => hasTerminalPunctuation(line) && INNER_SENTENCE_BOUNDARY.test(line.text))
  ) {
    return [block];
  }
  return splitBlock(
    block,
    lines.map(({ start, text }) => ({ start, end: start + text.length })),
  );
}

/** Pre-tokenised corpus text has no paragraph breaks, so it is a single block. */
export function extractCorpusBlocks(text: string, isTokenised = false): ProseBlock[] {
  return isTokenised && text.trim() ? [{ start: 0, text }] : parsePlainText(text);
}
