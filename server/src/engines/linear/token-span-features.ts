import { bucketizeCount, type FeatureProperties } from '../../ml/features/feature-set';
import type { Term } from '../../ml/features/term';
import { getTokenAt, type Token } from './syntax/token';
import { isWord, type TokenSpan } from './token-span';

const MAX_BAG_TOKENS = 24;
const CONTEXT_TOKEN_COUNT = 6;
const MAX_MODIFIERS = 6;

/**
 * Collects the terms that `selectTerm` returns for `tokens[start..end)`. A single loop, because this is a hot
 * path.
 */
function collectBag(
  tokens: readonly Token[],
  start: number,
  end: number,
  selectTerm: (token: Token, terms: readonly Term[]) => Term | false,
): Term[] {
  const terms: Term[] = [];
  for (let index = start; index < Math.min(end, tokens.length); index++) {
    const term = selectTerm(tokens[index], terms);
    if (term) terms.push(term);
  }
  return terms;
}

const getWord = (token: Token) => token.lexeme.word;

/** If the last word is a postposition, this is the verb whose inflection signals the sense. */
function getTokenBeforeLastWord({ sentence, tokens }: TokenSpan): Token | undefined {
  return getTokenAt(sentence.tokens, (tokens.findLast(isWord)?.index ?? 0) - 1);
}

export const TOKEN_SPAN_PROPERTIES: FeatureProperties<TokenSpan> = {
  firstToken: (span) => span.firstToken.lexeme.word,
  firstWord: (span) => span.getTokenFromFirstWord(0)?.lexeme.word,
  secondWord: (span) => span.getTokenFromFirstWord(1)?.lexeme.word,
  thirdWord: (span) => span.getTokenFromFirstWord(2)?.lexeme.word,
  firstTag: (span) => span.getTokenFromFirstWord(0)?.tag,
  secondTag: (span) => span.getTokenFromFirstWord(1)?.tag,
  thirdTag: (span) => span.getTokenFromFirstWord(2)?.tag,
  firstCluster: (span) => span.getTokenFromFirstWord(0)?.lexeme.cluster,
  firstShape: (span) => span.getTokenFromFirstWord(0)?.lexeme.shape,
  openingCue: (span) => {
    const [first, second] = [span.getTokenFromFirstWord(0), span.getTokenFromFirstWord(1)];
    return (
      span.sentence.findCueAt(first?.deprel.text === 'cc' ? second : undefined) ??
      span.sentence.findCueAt(first)
    );
  },
  closingCue: ({ sentence, tokens }) => sentence.findCueAt(tokens.findLast(isWord)),
  tagBeforeLast: (span) => getTokenBeforeLastWord(span)?.tag,
  suffixBeforeLast: (span) => getTokenBeforeLastWord(span)?.lexeme.suffix2,
  lastToken: (span) => span.lastToken.lexeme.word,
  lastWord: ({ tokens }) => tokens.findLast(isWord)?.lexeme.word,
  lastTag: ({ tokens }) => tokens.findLast(isWord)?.tag,
  lastShape: ({ tokens }) => tokens.findLast(isWord)?.lexeme.shape,
  tokenBefore: ({ sentence, firstToken }) => getTokenAt(sentence.tokens, firstToken.index - 1)?.lexeme.word,
  tokenAfter: ({ sentence, lastToken }) => getTokenAt(sentence.tokens, lastToken.index + 1)?.lexeme.word,
  nextCoordinator: ({ sentence, firstToken }) =>
    sentence.tokens.find(({ index, deprel }) => index >= firstToken.index && deprel.text === 'cc')?.lexeme
      .word,
  length: ({ tokens }) => bucketizeCount(tokens.length),
  startsSentence: (span) => span.firstToken.index === 0,
  endsSentence: (span) => span.lastToken.index === span.sentence.tokens.length - 1,
  finalMark: ({ sentence }) => sentence.finalPunctuation?.lexeme.word,
  sentenceOpening: ({ sentence }) => sentence.fullSpan.getTokenFromFirstWord(0)?.lexeme.word,
  sentenceLength: ({ sentence }) => bucketizeCount(sentence.tokens.length),
  hasNumber: ({ tokens }) => tokens.some(({ tag }) => tag.pos.text === 'NUM'),
  hasVerb: ({ tokens }) => tokens.some(({ tag }) => tag.isVerb),
  nameShare: ({ tokens }) => bucketizeFraction(tokens, ({ tag }) => tag.pos.text === 'PROPN'),
  words: ({ tokens }) => collectBag(tokens, 0, MAX_BAG_TOKENS, getWord),
  openingWords: ({ tokens }) => collectBag(tokens, 0, 4, getWord),
  wordsBefore: ({ sentence, firstToken }) =>
    collectBag(sentence.tokens, 0, Math.min(CONTEXT_TOKEN_COUNT, firstToken.index), getWord),
  wordsAfter: ({ sentence, lastToken: { index } }) =>
    collectBag(sentence.tokens, index + 1, index + 1 + CONTEXT_TOKEN_COUNT, getWord),
  tags: ({ tokens }) =>
    collectBag(tokens, 0, MAX_BAG_TOKENS, ({ tag }, terms) => !terms.includes(tag) && tag),
  clusters: ({ tokens }) =>
    collectBag(tokens, 0, MAX_BAG_TOKENS, ({ tag, lexeme }) => tag.isContent && lexeme.cluster),
  adverbCues: ({ sentence, tokens, headPhrase }) =>
    collectBag(
      tokens,
      0,
      tokens.length,
      (token) =>
        token.head === headPhrase.head &&
        token.deprel.text === 'advmod' &&
        (sentence.findCueAt(token) ?? false),
    ),
  dependentRoles: ({ tokens, headPhrase }) =>
    collectBag(
      tokens,
      0,
      MAX_BAG_TOKENS,
      (token) => token.head === headPhrase.head && isWord(token) && token.deprel,
    ),
  modifiers: ({ sentence: { tokens }, headPhrase }) =>
    collectBag(tokens, headPhrase.first, headPhrase.last + 1, (token, terms) => {
      const isModifier = token.head === headPhrase.head && !token.tag.isContent && isWord(token);
      return isModifier && terms.length < MAX_MODIFIERS && getWord(token);
    }),
};

/** The fraction of `tokens` that satisfy `predicate`, rounded to a bucket from 0 (none) to 5 (all). */
export function bucketizeFraction(
  tokens: readonly Token[],
  predicate: (token: Token, index: number) => boolean,
): number {
  let count = 0;
  for (let index = 0; index < tokens.length; index++) if (predicate(tokens[index], index)) count++;
  return count && Math.round((5 * count) / tokens.length);
}
