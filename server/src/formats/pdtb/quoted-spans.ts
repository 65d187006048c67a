import { greatest } from 'd3-array';
import { removeWhitespace } from '../../text/alignment';
import type { Range } from '../../text/range';
import { FormatError } from '../format-error';
import { collapseWhitespace } from '../lines';
import { getOffsetVariants } from './raw-text';

/** A range of the raw text, with the file's copy of its content. */
export interface QuotedSpan extends Range {
  readonly words: string;
}

export interface ResolvedSpans {
  readonly text: string;
  /** False if `text` was reconstructed from the spans. */
  readonly isRawText: boolean;
  /** Returns the sorted, non-blank ranges of `spans` in `text`. Throws a `FormatError` for a span outside it. */
  readonly getRanges: (spans: readonly QuotedSpan[], line: number) => Range[];
}

/** Given a text, returns the function that converts a file's offsets to UTF-16 offsets. */
export type OffsetDecoderFactory = (text: string) => (offset: number) => number;

interface SpanLocator {
  readonly text: string;
  readonly getRange: (span: QuotedSpan) => Range | undefined;
}

/** Some spans differ from the raw text, for example after a typo was corrected. */
const MIN_MATCH_RATIO = 0.8;

/** Divides `quote` among the `ranges` of a discontinuous span, which files quote as one string. */
export function splitQuote(ranges: readonly Range[], quote: string): QuotedSpan[] {
  let remainder = quote;
  return ranges.map(({ start, end }, index) => {
    const words = index === ranges.length - 1 ? remainder : remainder.slice(0, end - start);
    remainder = remainder.slice(words.length).trimStart();
    return { start, end, words };
  });
}

/** Selects the raw text that matches `spans` at their offsets, or else reconstructs a text from the spans. */
export function resolveSpans(
  spans: readonly QuotedSpan[],
  rawTexts: Iterable<string>,
  createOffsetDecoder: OffsetDecoderFactory = () => (offset) => offset,
): ResolvedSpans {
  const quotedSpans = spans.filter(({ words }) => words.trim());
  const rawTextLocator = selectRawText(quotedSpans, rawTexts, createOffsetDecoder);
  const { text, getRange } = rawTextLocator ?? reconstructText(quotedSpans);
  const requireRange = (span: QuotedSpan, line: number) => {
    const range = getRange(span);
    if (range && range.end <= text.length) return range;
    const cause = range
      ? `is not a range of the raw text, which has ${text.length} characters`
      : 'quotes no text, and no matching raw text was found';
    throw new FormatError(`${span.start}..${span.end} ${cause}`, line);
  };
  return {
    text,
    isRawText: rawTextLocator !== undefined,
    getRanges: (selectedSpans, line) =>
      selectedSpans
        .map((span) => requireRange(span, line))
        .filter(({ start, end }) => text.slice(start, end).trim())
        .sort((a, b) => a.start - b.start),
  };
}

/** Ignores spacing, Unicode normalisation, and the separator that a pipe file cannot quote. */
const normalizeQuote = (quote: string) => removeWhitespace(quote).normalize().replaceAll('|', '/');

function selectRawText(
  spans: readonly QuotedSpan[],
  rawTexts: Iterable<string>,
  createOffsetDecoder: OffsetDecoderFactory,
): SpanLocator | undefined {
  for (const rawText of rawTexts) {
    const variants = getOffsetVariants(rawText).map((text) => {
      const decodeOffset = createOffsetDecoder(text);
      const getRange = ({ start, end }: Range) => ({ start: decodeOffset(start), end: decodeOffset(end) });
      const matchCount = spans.filter((span) => {
        const { start, end } = getRange(span);
        return end <= text.length && normalizeQuote(text.slice(start, end)) === normalizeQuote(span.words);
      }).length;
      return { text, getRange, matchCount };
    });
    const best = greatest(variants, ({ matchCount }) => matchCount);
    if (best && best.matchCount >= MIN_MATCH_RATIO * spans.length) return best;
  }
  return undefined;
}

/** Overlapping spans share their characters. A gap between spans becomes a space or a paragraph break. */
function reconstructText(spans: readonly QuotedSpan[]): SpanLocator {
  const characters: string[] = [];
  const ranges = new Map<QuotedSpan, Range>();
  /** Added to an offset in the raw text to get the offset in the reconstructed text. */
  let shift = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    // XML may have been indented, or have lost the CR of its line ends.
    const spellings = [span.words, span.words.replaceAll('\n', '\r\n')];
    const words =
      spellings.find(({ length }) => length === span.end - span.start) ?? collapseWhitespace(span.words);
    let start = span.start + shift;
    const overlap = characters.slice(start, start + words.length).join('');
    const gapLength = start - characters.length;
    if (gapLength > 0 || removeWhitespace(overlap) !== removeWhitespace(words.slice(0, overlap.length))) {
      if (characters.length > 0) {
        characters.push(...(gapLength > 2 && /^\s*\p{Lu}/u.test(words) ? ['\n', '\n'] : [' ']));
      }
      start = characters.length;
      shift = start - span.start;
    }
    for (let index = characters.length - start; index < words.length; index++) characters.push(words[index]);
    ranges.set(span, { start, end: start + words.length });
  }
  return { text: characters.join(''), getRange: (span) => ranges.get(span) };
}
