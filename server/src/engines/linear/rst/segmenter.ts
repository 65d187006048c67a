import type { BoundaryConstraint } from '../../../discourse/types';
import { CascadeFeatures } from '../../../ml/cascade';
import { bucketizeCount, defineContextSubject, defineSubject } from '../../../ml/features/feature-set';
import { mixHash } from '../../../ml/features/term';
import { type Phrase, PHRASE_PROPERTIES } from '../syntax/phrase';
import { getTokenAt, type Token } from '../syntax/token';
import { type TokenPosition, WINDOW_SUBJECTS } from '../syntax/token-window';
import { isWord, type ParsedSentence, TokenSpan } from '../token-span';

/** An elementary discourse unit. */
export class Edu extends TokenSpan {
  constructor(
    sentence: ParsedSentence,
    tokens: readonly Token[],
    /** The segmenter's probability of a boundary at the start of this EDU. */
    readonly startProbability: number,
  ) {
    super(sentence, tokens);
  }

  /** The user's constraint on the boundary at the start of this EDU. */
  get constraint(): BoundaryConstraint | undefined {
    return this.sentence.constraints?.get(this.firstToken);
  }
}

/** A possible intra-sentential EDU boundary before the token at `index`. */
export interface BoundaryCandidate extends TokenPosition {
  readonly sentence: ParsedSentence;
  /** The token index at which the current EDU starts. */
  readonly eduStart: number;
  /** The phrases headed by the nearest word on each side. */
  readonly before: Phrase | undefined;
  readonly after: Phrase | undefined;
  readonly constraint: BoundaryConstraint | undefined;
}

/** Returns the largest ancestor of `phrase` whose `edge` word is the head of `phrase`, or `phrase` itself. */
function findMaximalPhrase(phrase: Phrase | undefined, edge: 'first' | 'last'): Phrase | undefined {
  if (!phrase) return undefined;
  const { index } = phrase.head;
  while (phrase.parent?.[edge] === index) phrase = phrase.parent;
  return phrase;
}

const bucketizePhraseLength = (phrase: Phrase | undefined) =>
  phrase && bucketizeCount(phrase.last - phrase.first + 1);
const hashPunctuation = (token: Token | undefined) => (token && !isWord(token) ? token.lexeme.word.hash : 0);

function someToken(
  { tokens }: BoundaryCandidate,
  start: number,
  end: number,
  predicate: (token: Token) => boolean,
): boolean {
  for (let index = start; index < end; index++) if (predicate(tokens[index])) return true;
  return false;
}

/** Returns the first verb or punctuation mark at or after the candidate boundary. */
function findNextVerbOrPunctuation({ tokens, index }: BoundaryCandidate): Token | undefined {
  while (index < tokens.length && !tokens[index].tag.isVerb && isWord(tokens[index])) index++;
  return getTokenAt(tokens, index);
}

export const SEGMENTER_FEATURES = new CascadeFeatures<BoundaryCandidate>(
  {
    ...WINDOW_SUBJECTS,
    starting: defineSubject((candidate) => findMaximalPhrase(candidate.after, 'first'), PHRASE_PROPERTIES),
    ending: defineSubject((candidate) => findMaximalPhrase(candidate.before, 'last'), PHRASE_PROPERTIES),
    leftClause: defineSubject((candidate) => candidate.before?.clause, PHRASE_PROPERTIES),
    rightClause: defineSubject((candidate) => candidate.after?.clause, PHRASE_PROPERTIES),
    cut: defineContextSubject<BoundaryCandidate>({
      marks: ({ tokens, index }) =>
        mixHash(mixHash(0, hashPunctuation(tokens[index - 1])), hashPunctuation(tokens[index])) >>> 2,
      cue: ({ sentence, tokens, index }) => sentence.findCueAt(tokens[index]),
      cueBefore: ({ sentence, tokens, index }) => sentence.findCueAt(tokens[index - 1]),
      changesClause: ({ before, after }) => before?.clause !== after?.clause,
      startsClause: ({ after }) => after && after.clause.first === after.head.index,
      endsClause: ({ before }) => before && before.clause.last === before.head.index,
      startingSize: (candidate) => bucketizePhraseLength(findMaximalPhrase(candidate.after, 'first')),
      endingSize: (candidate) => bucketizePhraseLength(findMaximalPhrase(candidate.before, 'last')),
      unitLength: (candidate) => bucketizeCount(candidate.index - candidate.eduStart),
      unitOpening: (candidate) => candidate.tokens[candidate.eduStart].lexeme.word,
      unitOpeningTag: (candidate) => candidate.tokens[candidate.eduStart].tag,
      unitHasVerb: (candidate) =>
        someToken(candidate, candidate.eduStart, candidate.index, (token) => token.tag.isVerb),
      verbFollows: (candidate) =>
        someToken(candidate, candidate.index, candidate.tokens.length, (token) => token.tag.isVerb),
      isFirstUnit: (candidate) => candidate.eduStart === 0,
      remaining: (candidate) => bucketizeCount(candidate.tokens.length - candidate.index),
      nextStop: (candidate) => findNextVerbOrPunctuation(candidate)?.tag,
    }),
  },
  {
    quick: `{back1,here}.word back1.tag+here.tag back1.role+here.role here.tag+next1.tag cut.changesClause+{here,back1}.tag
   back2.tag+back1.word cut.cue`,
    rest: `{back2,next1}.{word,tag} {back1,here}.{tag,cluster} back1.{word,cluster}+here.{word,tag} back1.tag+here.word
   back1.tag+here.cluster here.word+next1.{word,tag} here.tag+next1.word back2.word+back1.word here.word+next1.cluster
   back2.tag+back1.tag+here.tag back1.tag+here.tag+next1.tag here.{word,tag}+next1.tag+next2.tag
   back1.word+here.word+next1.pos back1.shape+here.shape+next1.shape here.word+here.role
   cut.marks+starting.role+starting.{isClause,tag,hasSubject,marker,governorPos}
   cut.marks+ending.role+ending.{isClause,tag,headIsLeft} cut.marks+ending.role+starting.role
   starting.role+starting.{governor,governorCluster,stem,governorRole} here.{word,tag}+starting.role+starting.isClause
   starting.role+starting.tag+starting.{hasSubject,governorPos,hasObject} starting.role+starting.marker+starting.governor
   starting.role+starting.isClause+cut.{startingSize,unitHasVerb,unitLength} back1.{word,tag}+starting.role
   ending.role+ending.isClause+{cut.endingSize,here.tag} ending.role+ending.marker+cut.marks
   cut.marks+cut.changesClause+cut.startsClause+cut.endsClause cut.changesClause+{here,back1}.word
   cut.changesClause+cut.marks+leftClause.role+rightClause.role
   cut.changesClause+cut.startsClause+rightClause.role+{rightClause.tense,rightClause.hasSubject,leftClause.stem}
   cut.changesClause+cut.endsClause+leftClause.role+{leftClause.tense,cut.isFirstUnit}
   cut.startsClause+rightClause.role+rightClause.stem cut.changesClause+rightClause.role+leftClause.cluster
   cut.marks+cut.unitHasVerb+cut.{verbFollows,nextStop,unitOpening,unitOpeningTag} cut.marks+cut.{unitLength,remaining}
   here.{word,tag}+cut.unitHasVerb+cut.nextStop cut.marks+cut.isFirstUnit+cut.unitHasVerb+here.tag
   cut.cue+{cut.marks,cut.nextStop,next1.tag}*2 cut.cueBefore+back2.tag*2`,
  },
);

/** Segments `sentence` greedily from left to right, wherever `predictProbability` exceeds 0.5. */
export function segmentSentence(
  sentence: ParsedSentence,
  predictProbability: (candidate: BoundaryCandidate) => number,
): Edu[] {
  const { tokens, phrases } = sentence;
  const edus: Edu[] = [];
  let eduStart = 0;
  let eduStartProbability = 1;
  let before: Phrase | undefined;
  let nextWordIndex = 0;
  for (let index = 1; index < tokens.length; index++) {
    if (isWord(tokens[index - 1])) before = phrases[index - 1];
    while (nextWordIndex < index || (nextWordIndex < tokens.length && !isWord(tokens[nextWordIndex]))) {
      nextWordIndex++;
    }
    // Every EDU must contain a word, so no boundary may leave only punctuation on one side.
    if (!before || before.head.index < eduStart || nextWordIndex === tokens.length) continue;
    const constraint = sentence.constraints?.get(tokens[index]);
    const after = phrases[nextWordIndex];
    const boundaryProbability = predictProbability({
      sentence,
      tokens,
      index,
      eduStart,
      before,
      after,
      constraint,
    });
    if (boundaryProbability <= 0.5) continue;
    edus.push(new Edu(sentence, tokens.slice(eduStart, index), eduStartProbability));
    eduStart = index;
    eduStartProbability = boundaryProbability;
  }
  edus.push(new Edu(sentence, tokens.slice(eduStart), eduStartProbability));
  return edus;
}
