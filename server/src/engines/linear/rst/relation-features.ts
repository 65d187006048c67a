import {
  bucketizeCount,
  defineContextSubject,
  defineSubject,
  FeatureSet,
} from '../../../ml/features/feature-set';
import { defineTokenSpanSubjects, PAIR_SUBJECTS, PAIR_TEMPLATES, type TokenSpanPair } from '../pair-features';
import type { SpanPair } from './rst-node';
import { computeCohesion, NODE_PROPERTIES } from './shift-reduce';

/** The nuclei of two spans. `spans` is absent for corpora of labelled pairs, which have no tree. */
export interface NucleusPair extends TokenSpanPair {
  readonly tokensBetween: number;
  readonly spans?: SpanPair;
}

/** Returns the nuclei without their spans, as a corpus of labelled pairs has them. */
export function createContextFreePair({ left, right }: SpanPair): NucleusPair {
  const tokensBetween = left.tokensAfterNucleus + right.tokensBeforeNucleus;
  return { left: left.nucleus, right: right.nucleus, tokensBetween };
}

export function createNucleusPair(spans: SpanPair): NucleusPair {
  const { left, right, tokensBetween } = createContextFreePair(spans);
  // A connective that starts a span-internal nucleus signals a lower relation, so it is hidden from this one.
  const trimmedRight = spans.right.tokensBeforeNucleus > 0 ? right.dropInitialCue() : right;
  return {
    left,
    right: trimmedRight,
    tokensBetween: tokensBetween + right.tokens.length - trimmedRight.tokens.length,
    spans,
  };
}

const TOKENS_PER_BUCKET = 12;

/** The number of tokens between the sentences of the two nuclei. */
function countTokensBetweenSentences({ left, right, tokensBetween }: NucleusPair): number {
  const tokensAfterLeft = left.sentence.tokens.length - 1 - left.lastToken.index;
  return Math.max(0, tokensBetween - tokensAfterLeft - right.firstToken.index);
}

export const RELATION_FEATURES = new FeatureSet<NucleusPair>(
  {
    ...PAIR_SUBJECTS,
    ...defineTokenSpanSubjects('before', (pair: NucleusPair) => pair.spans?.left.last),
    ...defineTokenSpanSubjects('after', (pair: NucleusPair) => pair.spans?.right.first),
    leftSpan: defineSubject((pair) => pair.spans?.left, NODE_PROPERTIES),
    rightSpan: defineSubject((pair) => pair.spans?.right, NODE_PROPERTIES),
    boundary: defineContextSubject<NucleusPair>({
      distance: (pair) => bucketizeCount(pair.tokensBetween >> 1),
      sentenceGap: (pair) =>
        pair.left.sentence === pair.right.sentence
          ? undefined
          : bucketizeCount(Math.ceil(countTokensBetweenSentences(pair) / TOKENS_PER_BUCKET)),
      // Adjacency: of the nuclei within one sentence (2 or 3), or else of their sentences (0 or 1).
      contact: (pair) =>
        pair.left.sentence === pair.right.sentence
          ? 2 + +(pair.tokensBetween === 0)
          : +(countTokensBetweenSentences(pair) === 0),
      level: (pair) => pair.spans?.level,
      cohesion: ({ spans }) => spans && computeCohesion(spans.left, spans.right),
    }),
  },
  `${PAIR_TEMPLATES}
   pair.sameSentence+right.tokenBefore*2.5 pair.sameSentence+left.tokenAfter*1.5
   pair.sameSentence+left.{tokenBefore,wordsAfter,tags}*0.75 pair.sameSentence+right.{tokenAfter,tags,firstCluster}
   pair.sameSentence+right.wordsBefore*0.5 pair.sameSentence+{left,right}.hasVerb*1.25
   pair.sameSentence+pair.{echoOfLeft,echoOfRight,echoedTags}*1.5 pair.sameSentence+pair.subjectEcho
   pair.sameSentence+pair.echoedRoles*0.75 left.firstToken+right.{lastShape,hasVerb}
   right.firstToken+right.{lastShape,hasVerb}*1.25 right.firstToken+right.{firstShape,length}

   pair.attachment+boundary.distance boundary.sentenceGap*1.75 boundary.contact+left.finalMark*1.25
   boundary.contact+{right.finalMark,right.firstWord,right.sentenceOpening,rightHead.tense,leftHead.pos}*0.75

   boundary.level+{boundary.cohesion,leftSpan.size,leftSpan.label,rightSpan.size} boundary.level+rightSpan.label*2.75
   boundary.level+after.{firstToken,firstWord}*1.5 boundary.level+before.lastToken+after.firstTag*2.25
   boundary.level+after.openingCue*2.5 after.openingCue*2 before.closingCue*2 before.closingCue+before.{tagBeforeLast,suffixBeforeLast}*2
   after.firstWord+after.secondWord*1.75 boundary.level+leftSpan.level+rightSpan.level*1.75
   boundary.level+left.finalMark+leftSpan.size*1.25 beforeHead.role+afterHead.role+pair.attachment*0.75`,
);
