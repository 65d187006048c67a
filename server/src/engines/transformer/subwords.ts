import type { Range } from '../../text/range';
import type { InferenceBackend } from './model';
import { extractTypedWords } from './typed-words';

/** A word or a punctuation mark. EDUs and connectives consist of whole tokens. */
export interface WordToken extends Range {
  /** The index of its first subword. */
  readonly subwordIndex: number;
}

export interface TokenizedText {
  /** At least one. */
  readonly tokens: readonly WordToken[];
  readonly subwordIds: readonly number[];
}

const UNKNOWN_ID = 3;
/** Matches where a subword continues the word before it. */
const INSIDE_WORD = /(?<=[\p{L}\p{N}]'?)[\p{L}\p{N}]|(?<=\p{L})'(?=\p{L})/uy;

/** `text` must contain a non-whitespace character. */
export async function tokenizeText(
  backend: InferenceBackend,
  text: string,
  tokenised?: boolean,
): Promise<TokenizedText> {
  const words = extractTypedWords(text, tokenised);
  if (words.length === 0) {
    return {
      tokens: [{ start: text.search(/\S/), end: text.trimEnd().length, subwordIndex: 0 }],
      subwordIds: [UNKNOWN_ID],
    };
  }
  const subwords = await backend.tokenize(words.map((word) => word.text));
  const tokens: { start: number; end: number; subwordIndex: number }[] = [];
  const subwordIds: number[] = [];
  words.forEach(({ text: word, sources }, wordIndex) => {
    const { ids, pieces } = subwords[wordIndex];
    const starts = findPieceStarts(word, pieces);
    starts.forEach((start, index) => {
      const end = sources[Math.max(start, (starts.at(index + 1) ?? word.length) - 1)].end;
      const previous = tokens.at(-1);
      INSIDE_WORD.lastIndex = start;
      if (previous && (sources[start].start < previous.end || INSIDE_WORD.test(word))) previous.end = end;
      else tokens.push({ start: sources[start].start, end, subwordIndex: subwordIds.length });
      subwordIds.push(ids[index]);
    });
  });
  return { tokens, subwordIds };
}

function findPieceStarts(word: string, pieces: readonly string[]): number[] {
  let offset = 0;
  return pieces.map((piece) => {
    const start = offset;
    offset += piece.replace('▁', '').length;
    return start;
  });
}

/** Returns the index of the first subword of the token at `tokenIndex`, which may be the token count. */
export function getSubwordIndex({ tokens, subwordIds }: TokenizedText, tokenIndex: number): number {
  return tokenIndex < tokens.length ? tokens[tokenIndex].subwordIndex : subwordIds.length;
}
