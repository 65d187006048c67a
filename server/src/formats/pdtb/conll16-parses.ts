// A parser's CoNLL-2016 output refers to tokens by index. The task's `parses.json` has their forms and offsets.
import * as z from 'zod';
import { FormatError } from '../format-error';
import type { QuotedSpan } from './quoted-spans';
import type { RawTextCandidates } from './raw-text';

const PARSES_FILE_NAMES = ['parses.json', 'pdtb-parses.json'];
const OFFSET_SCHEMA = z.int().nonnegative();
const WORD_SCHEMA = z
  .tuple([z.string(), z.object({ CharacterOffsetBegin: OFFSET_SCHEMA, CharacterOffsetEnd: OFFSET_SCHEMA })])
  .transform(([form, { CharacterOffsetBegin: start, CharacterOffsetEnd: end }]) => ({
    start,
    end,
    words: form.length === end - start ? form : (PENN_ESCAPES.get(form) ?? form),
  }));
const PARSES_SCHEMA = z.record(
  z.string(),
  z
    .object({ sentences: z.array(z.object({ words: z.array(WORD_SCHEMA) })) })
    .transform(({ sentences }) => sentences.flatMap(({ words }) => words)),
);
const PENN_ESCAPES = new Map(
  Object.entries({
    '-LRB-': '(',
    '-RRB-': ')',
    '-LSB-': '[',
    '-RSB-': ']',
    '-LCB-': '{',
    '-RCB-': '}',
    '``': '"',
    "''": '"',
  }),
);
/** Bounds the padding between two tokens, whatever offsets the file states. */
const MAX_GAP_LENGTH = 100;

/** Returns one span for each run of consecutive `tokenIndexes`. Throws a `FormatError` at `line` for an unknown token. */
export type TokenSpanReader = (
  documentName: string,
  tokenIndexes: readonly number[],
  line: number,
) => QuotedSpan[];

/** The parses are loaded on first use. */
export function createTokenSpanReader(rawTexts: RawTextCandidates): TokenSpanReader {
  let tokensByDocument: ReadonlyMap<string, readonly QuotedSpan[]> | undefined;
  return (documentName, tokenIndexes, line) => {
    const tokens = (tokensByDocument ??= loadTokens(rawTexts)).get(documentName);
    if (!tokens) {
      throw new FormatError(
        `TokenList has no offsets: expected a valid parses.json with "${documentName}" in the same directory`,
        line,
      );
    }
    const spans: QuotedSpan[] = [];
    let previousIndex = NaN;
    for (const index of new Set(tokenIndexes.toSorted((a, b) => a - b))) {
      const token = tokens.at(index);
      if (!token) {
        throw new FormatError(`token ${index} is not among the ${tokens.length} of ${documentName}`, line);
      }
      const run = index === previousIndex + 1 ? spans.pop() : undefined;
      spans.push(run ? appendToken(run, token) : token);
      previousIndex = index;
    }
    return spans;
  };
}

function appendToken(run: QuotedSpan, token: QuotedSpan): QuotedSpan {
  const gap = ' '.repeat(Math.min(MAX_GAP_LENGTH, Math.max(0, token.start - run.end)));
  return { start: run.start, end: token.end, words: run.words + gap + token.words };
}

function loadTokens(rawTexts: RawTextCandidates): Map<string, QuotedSpan[]> {
  for (const fileName of PARSES_FILE_NAMES) {
    for (const content of rawTexts.findByName?.(fileName) ?? []) {
      try {
        return new Map(Object.entries(PARSES_SCHEMA.parse(JSON.parse(content))));
      } catch (error) {
        if (!(error instanceof SyntaxError || error instanceof z.ZodError)) throw error;
      }
    }
  }
  return new Map();
}
