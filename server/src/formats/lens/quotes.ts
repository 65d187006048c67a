// Converts between a range of text and a `QuoteLink`, which counts occurrences from the start of its line.
import escapeStringRegexp from 'escape-string-regexp';
import type { Range } from '../../text/range';
import { collapseWhitespace } from '../lines';
import type { QuoteLink } from './links';

/** In characters from the start of the line. It equals the maximum length of a block. */
const MAX_SEARCH_LENGTH = 12_000;
/** An editor may curl the marks of the text and not those of the quote. */
const QUOTATION_MARK = `["“”'‘’]`;
const WORD_INTERIOR = /^[\p{L}\p{N}\p{M}]{2}/u;

const isInsideWord = (text: string, offset: number) =>
  offset > 0 && WORD_INTERIOR.test(text.slice(offset - 1, offset + 1));

/** Yields the ranges of `text` that the link could mean, in text order. They may overlap. */
function* findOccurrences(
  text: string,
  { kind, text: quote }: Pick<QuoteLink, 'kind' | 'text'>,
): Generator<Range> {
  const escaped = escapeStringRegexp(quote.trim());
  const source = escaped.replace(/\s+|["“”'‘’]/g, (match) =>
    match.trim() ? QUOTATION_MARK : String.raw`\s+`,
  );
  const pattern = new RegExp(source, 'g');
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [start, end] = [match.index, pattern.lastIndex];
    if (kind === 'letters' || !(isInsideWord(text, start) || isInsideWord(text, end))) yield { start, end };
    pattern.lastIndex = start + 1;
  }
}

/** Returns undefined if the paragraph has no such occurrence after `lineStart`. */
export function locateQuote(text: string, lineStart: number, link: QuoteLink): Range | undefined {
  const [scope] = text.slice(lineStart, lineStart + MAX_SEARCH_LENGTH).split('\n\n', 1);
  const range = findOccurrences(scope, link)
    .drop(link.occurrence - 1)
    .next().value;
  return range && { start: lineStart + range.start, end: lineStart + range.end };
}

/** `range` starts at or after `lineStart`, and neither starts nor ends with whitespace. */
export function createQuote(id: string, text: string, lineStart: number, range: Range): QuoteLink {
  const scope = text.slice(lineStart, range.end + 1);
  const [start, end] = [range.start - lineStart, range.end - lineStart];
  const quote = {
    kind: isInsideWord(scope, start) || isInsideWord(scope, end) ? 'letters' : 'words',
    text: collapseWhitespace(scope.slice(start, end)),
  } as const;
  const occurrence = [...findOccurrences(scope, quote)].filter((match) => match.start <= start).length;
  return { id, ...quote, occurrence };
}

/** Returns the part of `range` in `unit` without outer whitespace, as a list of at most one range. */
export function clipRange(text: string, range: Range, unit: Range): Range[] {
  const start = Math.max(range.start, unit.start);
  const part = text.slice(start, Math.max(start, Math.min(range.end, unit.end)));
  return part.trim() ? [{ start: start + part.search(/\S/), end: start + part.trimEnd().length }] : [];
}
