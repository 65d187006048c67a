import {
  bucketizeCount,
  defineContextSubject,
  defineSubject,
  type FeatureProperties,
  FeatureSet,
} from '../../../ml/features/feature-set';
import { defineTokenSpanSubjects, PAIR_PROPERTIES } from '../pair-features';
import { countSharedKeywords } from '../token-span';
import { type CalibratedPrediction, joinSpans, type RstNode, type SpanPair } from './rst-node';

/**
 * A shift-reduce configuration: either reduce `before` and `middle`, or shift `next`. The stack is `below`,
 * `before` and, on top, `middle`; the queue starts with `next` and `afterNext`.
 */
export interface ParserState {
  readonly before: RstNode;
  readonly middle: RstNode;
  readonly next: RstNode;
  readonly below: RstNode | undefined;
  readonly afterNext: RstNode | undefined;
  readonly level: number;
}

export const NODE_PROPERTIES: FeatureProperties<RstNode> = {
  size: (node) => bucketizeCount(node.eduCount),
  label: (node) => node.relationNode?.label,
  level: (node) => node.relationNode?.level,
};

/** Lexical cohesion across a boundary: the smoothed cosine overlap of keywords, bucketed from 0 to 6. */
export function computeCohesion(left: RstNode, right: RstNode): number {
  const sharedCount = countSharedKeywords(left.closing, right.opening);
  return (
    sharedCount &&
    Math.min(6, Math.ceil((16 * sharedCount) / Math.sqrt(left.closing.length * right.opening.length + 16)))
  );
}

export const TREE_FEATURES = new FeatureSet<ParserState>(
  {
    beforeSpan: defineSubject((state) => state.before, NODE_PROPERTIES),
    middleSpan: defineSubject((state) => state.middle, NODE_PROPERTIES),
    nextSpan: defineSubject((state) => state.next, NODE_PROPERTIES),
    ...defineTokenSpanSubjects('before', (state: ParserState) => state.before.nucleus),
    ...defineTokenSpanSubjects('middle', (state: ParserState) => state.middle.nucleus),
    ...defineTokenSpanSubjects('next', (state: ParserState) => state.next.nucleus),
    ...defineTokenSpanSubjects('beforeEnd', (state: ParserState) => state.before.last),
    ...defineTokenSpanSubjects('middleStart', (state: ParserState) => state.middle.first),
    ...defineTokenSpanSubjects('middleEnd', (state: ParserState) => state.middle.last),
    ...defineTokenSpanSubjects('nextStart', (state: ParserState) => state.next.first),
    ...defineTokenSpanSubjects('afterNext', (state: ParserState) => state.afterNext?.first),
    back: defineSubject(
      (state) => ({ left: state.before.nucleus, right: state.middle.nucleus }),
      PAIR_PROPERTIES,
    ),
    forward: defineSubject(
      (state) => ({ left: state.middle.nucleus, right: state.next.nucleus }),
      PAIR_PROPERTIES,
    ),
    across: defineSubject(
      (state) => ({ left: state.before.nucleus, right: state.next.nucleus }),
      PAIR_PROPERTIES,
    ),
    fork: defineContextSubject<ParserState>({
      level: (state) => state.level,
      isFirst: (state) => !state.below,
      isLast: (state) => !state.afterNext,
      backCohesion: (state) => computeCohesion(state.before, state.middle),
      forwardCohesion: (state) => computeCohesion(state.middle, state.next),
    }),
  },
  `fork.level+{beforeSpan,middleSpan,nextSpan}.{size,label} fork.level+beforeSpan.size+middleSpan.size
   fork.level+middleSpan.label+middleSpan.level fork.level+beforeSpan.label+beforeSpan.level
   fork.level+fork.isFirst+fork.isLast+middleSpan.level fork.level+fork.{backCohesion,forwardCohesion}
   fork.level+fork.backCohesion+fork.forwardCohesion
   fork.level+{before,middle,next}.{firstWord,firstTag,length,finalMark,sentenceLength}
   fork.level+{beforeHead,middleHead,nextHead}.{role,tense,subject,cluster} {before,middle,next}.modifiers
   fork.level+{middleStart,nextStart}.{firstToken,firstWord,firstTag} fork.level+{beforeEnd,middleEnd}.{lastToken,lastTag}
   middleStart.firstWord+middleStart.secondWord nextStart.firstWord+nextStart.secondWord
   fork.level+middleStart.firstWord+nextStart.firstWord fork.level+beforeEnd.lastToken+middleEnd.lastToken
   middleEnd.lastToken+nextStart.firstToken beforeEnd.lastToken+middleStart.firstToken
   fork.level+afterNext.{firstWord,finalMark} fork.level+before.finalMark+middle.finalMark+next.finalMark
   fork.level+{back,forward,across}.{sharedWords,parallelTags,sameSubject,sameOpening}
   back.attachment+forward.attachment+across.attachment back.attachment+forward.attachment+{middleHead,nextHead}.role
   across.attachment+middleHead.role+nextHead.role back.attachment+beforeHead.role+middleHead.role
   beforeHead.role+middleHead.role+nextHead.role forward.attachment+nextStart.firstWord
   back.attachment+middleStart.firstWord forward.attachment+across.attachment+middleEnd.lastToken
   back.attachment+beforeEnd.lastToken+middleEnd.lastToken fork.level+middleHead.subject+nextHead.subject
   fork.level+beforeHead.tense+middleHead.tense+nextHead.tense middleSpan.label+nextStart.firstWord`,
);

/** Chooses parser actions and relations: a trained model, or a training oracle. */
export interface TreeScorer {
  shouldReduce(state: ParserState): boolean;
  predict(spanPair: SpanPair): CalibratedPrediction;
  /** Replaces `predict` and the node's construction, so that an implementation can return a cached node. */
  reduce?(spanPair: SpanPair): RstNode;
}

/** Builds a binary tree over adjacent `nodes` by greedy shift-reduce parsing, in linear time. */
export function buildRstTree(nodes: readonly RstNode[], level: number, scorer: TreeScorer): RstNode {
  const stack: RstNode[] = [];
  nodes.forEach((node, index) => {
    const next = nodes.at(index + 1);
    const afterNext = nodes.at(index + 2);
    let middle = node;
    for (let before = stack.at(-1); before; before = stack.at(-1)) {
      if (next && !scorer.shouldReduce({ before, middle, next, afterNext, below: stack.at(-2), level })) {
        break;
      }
      const spanPair = { left: before, right: middle, level };
      middle = scorer.reduce?.(spanPair) ?? joinSpans(spanPair, scorer.predict(spanPair));
      stack.pop();
    }
    stack.push(middle);
  });
  return stack[0];
}
