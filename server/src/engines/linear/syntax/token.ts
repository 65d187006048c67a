import { NEGATIVE_POLARITY } from '../../../languages/language';
import type { FeatureProperties } from '../../../ml/features/feature-set';
import { createTerm, hashText, type Term } from '../../../ml/features/term';
import { normalizeTokens } from '../../../text/normalization';
import { mapPacked } from '../../../text/packed-array';
import type { Range } from '../../../text/range';
import type { Lexeme, Vocabulary } from './vocabulary';

/**
 * A tagger label: a Universal Dependencies part of speech followed by space-separated inflection features.
 */
export interface PosTag extends Term {
  readonly pos: Term;
  /** A suffix that subordinates the word's clause, such as Turkish -ArAk. */
  readonly linkingSuffix: Term | undefined;
  readonly isNegative: boolean;
  readonly isVerb: boolean;
  readonly isContent: boolean;
}

const TAG_CACHE = new Map<string, PosTag>();

/** Interns tags by `label`, so that they can be compared by identity. */
export function parseTag(label: string): PosTag {
  const tag = TAG_CACHE.get(label) ?? createTag(label);
  TAG_CACHE.set(label, tag);
  return tag;
}

function createTag(label: string): PosTag {
  const [pos, ...inflections] = label.split(' ');
  const suffix = inflections.find((inflection) => /^-\p{L}+$/u.test(inflection));
  return {
    text: label,
    hash: hashText(label),
    pos: createTerm(pos),
    linkingSuffix: suffix === undefined ? undefined : createTerm(suffix),
    isNegative: inflections.includes(NEGATIVE_POLARITY),
    isVerb: pos === 'VERB' || pos === 'AUX',
    isContent: ['NOUN', 'PROPN', 'VERB', 'ADJ'].includes(pos),
  };
}

const UNTAGGED = parseTag('X');
export const ROOT_DEPREL = createTerm('root');

/** A word or punctuation mark. Offsets are relative to its prose block. */
export class Token implements Range {
  /** The token's index in its sentence. */
  index = 0;
  tag = UNTAGGED;
  /** Undefined for the root of a sentence. */
  head: Token | undefined = undefined;
  /** The dependency relation to `head`. */
  deprel = ROOT_DEPREL;

  constructor(
    readonly start: number,
    readonly end: number,
    readonly lexeme: Lexeme,
  ) {}
}

/** Never empty. */
export type Sentence = readonly Token[];

export function createTokens(
  text: string,
  ranges: readonly Range[],
  vocabulary: Vocabulary,
  tokenised = false,
): Token[] {
  const forms = normalizeTokens(text, ranges, tokenised);
  const tokens = mapPacked(
    ranges,
    ({ start, end }, i) => new Token(start, end, vocabulary.getLexeme(forms[i])),
  );
  return tokenised ? mergeSplitWords(tokens, vocabulary) : tokens;
}

/**
 * Merges words that a corpus splits into several tokens, so that models see the same forms as in raw text.
 */
function mergeSplitWords(parts: readonly Token[], vocabulary: Vocabulary): Token[] {
  const tokens: Token[] = [];
  for (const part of parts) {
    const previous = tokens.at(-1);
    const mergedWord =
      previous && vocabulary.language.mergeTokens?.(previous.lexeme.word.text, part.lexeme.word.text);
    if (!previous || !mergedWord) {
      tokens.push(part);
      continue;
    }
    const form = previous.lexeme.isLowerCase ? mergedWord : mergedWord[0].toUpperCase() + mergedWord.slice(1);
    tokens[tokens.length - 1] = new Token(previous.start, part.end, vocabulary.getLexeme(form));
  }
  return tokens;
}

/** Unlike `Array.at`, returns undefined for a negative `index`. */
export function getTokenAt(tokens: readonly Token[], index: number): Token | undefined {
  return index >= 0 && index < tokens.length ? tokens[index] : undefined;
}

export const TOKEN_PROPERTIES: FeatureProperties<Token> = {
  word: (token) => token.lexeme.word,
  stem: (token) => token.lexeme.stem,
  shape: (token) => token.lexeme.shape,
  cluster: (token) => token.lexeme.cluster,
  capitalisation: (token) => token.lexeme.capitalisation,
  prefix1: (token) => token.lexeme.prefix1,
  prefix3: (token) => token.lexeme.prefix3,
  suffix1: (token) => token.lexeme.suffix1,
  suffix2: (token) => token.lexeme.suffix2,
  suffix3: (token) => token.lexeme.suffix3,
  suffix4: (token) => token.lexeme.suffix4,
  ending: (token) => token.lexeme.ending,
  endingStart2: (token) => token.lexeme.endingPrefix2,
  endingStart4: (token) => token.lexeme.endingPrefix4,
  suffixGuess: (token) => token.lexeme.linkingSuffixHash,
  tag: (token) => token.tag,
  pos: (token) => token.tag.pos,
  role: (token) => token.deprel,
  headIsLeft: (token) => token.head && token.head.index < token.index,
};
