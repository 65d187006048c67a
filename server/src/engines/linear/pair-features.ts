import {
  bucketizeCount,
  defineContextSubject,
  defineSubject,
  type FeatureProperties,
  type FeatureSubject,
} from '../../ml/features/feature-set';
import { createTerm, type Term } from '../../ml/features/term';
import { PHRASE_PROPERTIES } from './syntax/phrase';
import type { Token } from './syntax/token';
import { countSharedKeywords, isWord, type TokenSpan } from './token-span';
import { bucketizeFraction, TOKEN_SPAN_PROPERTIES } from './token-span-features';

/** Two token spans in text order that may be related. */
export interface TokenSpanPair {
  readonly left: TokenSpan;
  readonly right: TokenSpan;
}

const [APART, LEFT_GOVERNS, RIGHT_GOVERNS, SISTERS, UNLINKED] = [
  'apart',
  'left governs',
  'right governs',
  'sisters',
  'unlinked',
].map(createTerm);

/**
 * Classifies the syntactic link between the spans, like SPADE's attachment point. The terms are hashed
 * feature values.
 */
export function classifyAttachment({ left, right }: TokenSpanPair): Term {
  if (left.sentence !== right.sentence) return APART;
  if (left.has(right.headPhrase.head.head)) return LEFT_GOVERNS;
  if (right.has(left.headPhrase.head.head)) return RIGHT_GOVERNS;
  return left.headPhrase.parent === right.headPhrase.parent ? SISTERS : UNLINKED;
}

function compareTerms(a: Term | undefined, b: Term | undefined): boolean | undefined {
  return a && b && a.hash === b.hash;
}

/** Returns the span's first token with the same stem as `token`. */
function findSameStem({ tokens }: TokenSpan, token: Token): Token | undefined {
  if (!isWord(token)) return undefined;
  for (const other of tokens) if (other.lexeme.stem.hash === token.lexeme.stem.hash) return other;
  return undefined;
}

function hasTagBigram({ tokens }: TokenSpan, first: Token, second: Token): boolean {
  for (let i = 1; i < tokens.length; i++) {
    if (tokens[i].tag === second.tag && tokens[i - 1].tag === first.tag) return true;
  }
  return false;
}

function countSharedWords({ left, right }: TokenSpanPair): number {
  if (left.sentence !== right.sentence) {
    return countSharedKeywords(left.sentence.keywords, right.sentence.keywords);
  }
  return right.tokens.filter((token) => token.tag.isContent && findSameStem(left, token)).length;
}

function countParallelTags({ left, right }: TokenSpanPair): number {
  const rightOffset = +(right.getTokenFromFirstWord(0)?.tag.pos.text === 'CCONJ');
  let length = 0;
  while (
    length < 4 &&
    compareTerms(
      left.getTokenFromFirstWord(length)?.tag,
      right.getTokenFromFirstWord(length + rightOffset)?.tag,
    )
  ) {
    length++;
  }
  return length;
}

/** An `echo` property measures the repetition of stems or tag bigrams between the two spans. */
export const PAIR_PROPERTIES: FeatureProperties<TokenSpanPair> = {
  sameSentence: ({ left, right }) => left.sentence === right.sentence,
  attachment: classifyAttachment,
  sharedWords: (pair) => Math.min(4, countSharedWords(pair)),
  parallelTags: countParallelTags,
  echoOfLeft: ({ left, right }) => bucketizeFraction(right.tokens, (token) => !!findSameStem(left, token)),
  echoOfRight: ({ left, right }) => bucketizeFraction(left.tokens, (token) => !!findSameStem(right, token)),
  echoedTags: ({ left, right }) =>
    bucketizeFraction(right.tokens, (token, i) => i > 0 && hasTagBigram(left, right.tokens[i - 1], token)),
  echoedRoles: ({ left, right }) =>
    right.tokens
      .filter((token) => findSameStem(left, token))
      .slice(0, 8)
      .map(({ deprel }) => deprel),
  subjectEcho: ({ left, right }) =>
    right.headPhrase.subject && findSameStem(left, right.headPhrase.subject)?.deprel,
  sameSubject: ({ left, right }) =>
    compareTerms(left.headPhrase.subject?.lexeme.stem, right.headPhrase.subject?.lexeme.stem),
  sameHead: ({ left, right }) =>
    compareTerms(left.headPhrase.head.lexeme.stem, right.headPhrase.head.lexeme.stem),
  sameOpening: ({ left, right }) =>
    compareTerms(left.getTokenFromFirstWord(0)?.lexeme.word, right.getTokenFromFirstWord(0)?.lexeme.word),
  lengthRatio: ({ left, right }) =>
    bucketizeCount(Math.round((3 * right.tokens.length) / left.tokens.length)),
};

/** Defines two subjects: `<name>` for the selected span, and `<name>Head` for its head phrase. */
export function defineTokenSpanSubjects<C>(
  name: string,
  select: (context: C) => TokenSpan | undefined,
): Record<string, FeatureSubject<C>> {
  return {
    [name]: defineSubject(select, TOKEN_SPAN_PROPERTIES),
    [`${name}Head`]: defineSubject((context: C) => select(context)?.headPhrase, PHRASE_PROPERTIES),
  };
}

export const PAIR_SUBJECTS: Readonly<Record<string, FeatureSubject<TokenSpanPair>>> = {
  ...defineTokenSpanSubjects('left', (pair: TokenSpanPair) => pair.left),
  ...defineTokenSpanSubjects('right', (pair: TokenSpanPair) => pair.right),
  pair: defineContextSubject(PAIR_PROPERTIES),
};

/** The templates that the relation classifier and the non-explicit sense classifier share. */
export const PAIR_TEMPLATES = `
  {left,right}.firstWord*1.75 right.openingWords*2 rightHead.marker*2 leftHead.marker*1.5 rightHead.coordinator*1.25
  {left,right}.adverbCues*2 pair.sameSentence+{left,right}.openingCue*1.5 left.openingCue+leftHead.tag*1.25
  right.openingCue+rightHead.tag leftHead.marker+leftHead.tag*1.25 rightHead.marker+rightHead.tag
  pair.sameSentence+left.{lastToken,lastWord}*2.25 pair.sameSentence+left.{firstTag,lastTag,finalMark}*1.25
  pair.sameSentence+right.{firstTag,lastToken,lastWord}*1.25 pair.sameSentence+right.{firstToken,lastTag,hasNumber}*0.75
  pair.sameSentence+{left,right}.{length,modifiers}*0.75 {left,right}.{words,clusters}
  pair.sameSentence+{left,right}.dependentRoles*1.25
  left.firstWord+left.secondWord*1.25 right.firstWord+right.secondWord*1.5 right.firstWord+right.secondWord+right.thirdWord*1.25
  left.firstWord+left.secondWord+left.thirdWord*1.5
  left.firstTag+left.secondTag+left.thirdTag*1.5 right.firstTag+right.secondTag+right.thirdTag*1.5
  right.firstWord+right.secondTag*1.25 left.firstWord+right.firstWord*0.75 left.lastToken+right.firstToken*1.25
  pair.sameSentence+{leftHead,rightHead}.stem*1.5 pair.sameSentence+{leftHead,rightHead}.cluster
  pair.sameSentence+leftHead.tag pair.sameSentence+rightHead.marker
  pair.sameSentence+leftHead.tense+rightHead.tense*1.25 leftHead.negated+rightHead.negated*1.5
  leftHead.subject+rightHead.subject*0.75 leftHead.auxiliary+rightHead.auxiliary*0.75 leftHead.cluster+rightHead.cluster*0.75
  pair.attachment+leftHead.role+rightHead.role pair.attachment+leftHead.pos+rightHead.pos
  pair.attachment+rightHead.role+rightHead.{marker,tag,governorPos}*0.75 pair.attachment+leftHead.role+leftHead.{marker,tag}*0.75
  pair.attachment+leftHead.governor*0.75 pair.attachment+rightHead.{governor,governorCluster}*1.25
  right.firstWord+rightHead.tense*0.75 pair.sameSentence+pair.{sharedWords,parallelTags,sameSubject,sameHead,sameOpening,lengthRatio}
  pair.sameSentence+left.finalMark+right.finalMark*1.75 pair.sameSentence+right.sentenceOpening
  pair.sameSentence+rightHead.role+right.nextCoordinator*1.25`;
