import type { AnnotatedDocument } from '../discourse/types';
import type { Range } from '../text/range';
import { tokenize, type TokenizerRules } from '../text/tokenizer';
import { getAnnotatedRanges } from './annotated-ranges';

/** The language of a converted file is unknown, so no language-specific rule applies. */
const LANGUAGE_NEUTRAL_RULES: TokenizerRules = {
  toLowerCase: (text) => text.toLowerCase(),
  isAbbreviation: () => false,
  keepsHyphen: () => true,
  getCliticLength: () => 0,
};

export function endsWithTerminator(text: string): boolean {
  return /[.!?…。！？؟][\s"'”’»«“)\]]*$/.test(text.slice(-12));
}

/** Tokenises the text, and also splits tokens at the start and end of every annotated range. */
export function tokenizeAtAnnotations(document: Omit<AnnotatedDocument, 'name'>): Range[] {
  const { text, tokenised } = document;
  const splitOffsets = new Set(getAnnotatedRanges(document).flatMap(({ start, end }) => [start, end]));
  const words = tokenised
    ? Array.from(text.matchAll(/\S+/g), ({ index, 0: word }) => ({ start: index, end: index + word.length }))
    : tokenize(text, LANGUAGE_NEUTRAL_RULES);
  const tokens: Range[] = [];
  for (const word of words) {
    for (let start = word.start, end = start + 1; end <= word.end; end++) {
      if (end < word.end && !splitOffsets.has(end)) continue;
      tokens.push({ start, end });
      start = end;
    }
  }
  return tokens;
}
