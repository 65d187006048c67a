import { bucketizeCount, defineContextSubject, FeatureSet } from '../../../ml/features/feature-set';
import type { Term } from '../../../ml/features/term';
import type { Sentence, Token } from './token';
import { type TokenPosition, WINDOW_SUBJECTS } from './token-window';

/** A possible sentence boundary before the token at `index`. */
export interface SentenceBoundaryCandidate extends TokenPosition {
  readonly sentenceStart: number;
  /** True for text without line breaks, where a heading may be followed directly by a sentence. */
  readonly lacksLineBreaks: boolean;
  /** The innermost unclosed bracket or quotation mark in the current sentence. */
  readonly openDelimiter: Term | undefined;
}

/** Longer sentences are split, which bounds the work of later stages. */
const MAX_SENTENCE_TOKENS = 200;
const OPENING_DELIMITERS = new Set('([“');
const CLOSING_DELIMITERS = new Set(')]”');

function getSentencePrefix({ tokens, sentenceStart, index }: SentenceBoundaryCandidate): readonly Token[] {
  return tokens.slice(sentenceStart, index);
}

export const SENTENCE_FEATURES = new FeatureSet<SentenceBoundaryCandidate>(
  {
    ...WINDOW_SUBJECTS,
    gap: defineContextSubject<SentenceBoundaryCandidate>({
      runOn: (candidate) => candidate.lacksLineBreaks,
      open: (candidate) => candidate.openDelimiter,
      length: (candidate) => bucketizeCount(candidate.index - candidate.sentenceStart),
      remaining: (candidate) => Math.min(4, candidate.tokens.length - candidate.index),
      firstWord: (candidate) => candidate.tokens[candidate.sentenceStart].lexeme.word,
      lowerCaseWords: (candidate) =>
        bucketizeCount(getSentencePrefix(candidate).filter((token) => token.lexeme.isLowerCase).length),
    }),
  },
  `{back2,back1,here,next1}.{word,shape,cluster} gap.runOn+{back1,here}.{word,shape,cluster}
   back1.word+here.{word,shape,cluster} back1.{shape,cluster}+here.{word,cluster}
   back2.{word,shape}+back1.word+here.shape back3.shape+back2.shape+back1.shape+here.shape
   back1.shape+here.word+next1.{shape,word} back1.shape+here.shape+next1.shape+next2.shape
   gap.runOn+back1.shape+here.shape+here.capitalisation here.shape+here.{word,cluster}+next1.cluster
   gap.runOn+here.shape+here.capitalisation+next1.shape gap.runOn+here.shape+here.word
   back1.shape+back1.capitalisation+here.shape+here.capitalisation back2.cluster+back1.cluster+here.shape
   gap.{open,length,remaining,firstWord,lowerCaseWords}+back1.shape+here.shape
   gap.runOn+gap.lowerCaseWords+gap.length+here.capitalisation`,
);

/** Splits `tokens` into sentences, calling `startsSentence` only where `isBoundaryCandidate` holds. No sentence starts at a token that fails `isSplittable`. */
export function splitSentences(
  tokens: readonly Token[],
  lacksLineBreaks: boolean,
  startsSentence: (candidate: SentenceBoundaryCandidate) => boolean,
  isSplittable: (token: Token) => boolean = () => true,
): Sentence[] {
  const sentences: Sentence[] = [];
  let openDelimiters: Term[] = [];
  let sentenceStart = 0;
  for (let index = 1; index <= tokens.length; index++) {
    const { word } = tokens[index - 1].lexeme;
    if (OPENING_DELIMITERS.has(word.text)) openDelimiters.push(word);
    else if (CLOSING_DELIMITERS.has(word.text)) openDelimiters.pop();
    const endsSentence =
      index === tokens.length ||
      index - sentenceStart >= MAX_SENTENCE_TOKENS ||
      (isBoundaryCandidate(tokens[index - 1], tokens[index], lacksLineBreaks) &&
        startsSentence({
          tokens,
          index,
          sentenceStart,
          lacksLineBreaks,
          openDelimiter: openDelimiters.at(-1),
        }));
    if (!endsSentence || (index < tokens.length && !isSplittable(tokens[index]))) continue;
    sentences.push(tokens.slice(sentenceStart, index));
    sentenceStart = index;
    openDelimiters = [];
  }
  return sentences;
}

function isBoundaryCandidate(previous: Token, next: Token, lacksLineBreaks: boolean): boolean {
  if (previous.lexeme.isPunctuation) return lacksLineBreaks || previous.lexeme.word.text !== ',';
  return !next.lexeme.isLowerCase && (lacksLineBreaks || previous.lexeme.word.text.endsWith('.'));
}
