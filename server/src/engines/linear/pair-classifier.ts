import type { PairTask } from '../../discourse/engine';
import type { LabelDistribution } from '../../discourse/ranking';
import type { ExcerptPair, SentenceExcerpt } from '../../discourse/types';
import type { TokenSpanPair } from './pair-features';
import { type LinearStructureScorer, parseParagraph, type SentenceTree } from './rst/paragraph-parser';
import type { NucleusPair } from './rst/relation-features';
import type { SenseParser } from './senses/sense-parser';
import { predictSenseClass } from './senses/sense-voting';
import type { SyntaxAnalyzer } from './syntax/syntax-analyzer';
import { createSpanFromRanges, selectRepresentativeSpan, type TokenSpan } from './token-span';

interface PipelineStages {
  readonly syntax: SyntaxAnalyzer;
  readonly structure: LinearStructureScorer;
  readonly senses: SenseParser;
}

/** Classifies pairs without context, with the classifiers that analyse documents. */
export class PairClassifier {
  private readonly parseCache = new Map<string, readonly SentenceTree[]>();

  constructor(private readonly stages: PipelineStages) {}

  classify(pair: ExcerptPair, { task, byClass }: PairTask): LabelDistribution {
    const { structure, senses } = this.stages;
    if (task === 'relations') {
      return structure.relations.classifyPair(this.getNucleusPair(pair), pair.leftIsSatellite, byClass);
    }
    const { trees, ...spans } = this.getArguments(pair);
    return predictSenseClass(senses, spans, trees, pair.leftIsSatellite ?? false);
  }

  getNucleusPair(pair: ExcerptPair): NucleusPair {
    const { left, right } = this.getTokenSpans(pair, false);
    // The distance is recomputed because the corpus may tokenise differently.
    const sentenceOffset = pair.sameSentence ? 0 : left.sentence.tokens.length + pair.tokensBetweenSentences;
    const tokensBetween = Math.max(0, sentenceOffset + right.firstToken.index - left.lastToken.index - 1);
    return { left, right, tokensBetween };
  }

  getArguments(pair: ExcerptPair): TokenSpanPair & { trees: SentenceTree[] } {
    return this.getTokenSpans(pair, !pair.sameSentence);
  }

  private getTokenSpans({ left, right, sameSentence }: ExcerptPair, splitsSentences: boolean) {
    const leftTrees = this.parse(left.sentence, splitsSentences);
    // Features compare sentences by identity, so a repeated sentence needs another cache key.
    const isRepeat = !sameSentence && right.sentence === left.sentence;
    const rightTrees = this.parse(isRepeat ? `${right.sentence} ` : right.sentence, splitsSentences);
    return {
      left: selectRepresentativeSpan(getExcerptSpans(left, leftTrees)) ?? leftTrees[0].sentence.fullSpan,
      right: getExcerptSpans(right, rightTrees).at(0) ?? rightTrees[0].sentence.fullSpan,
      trees: [...new Set([...leftTrees, ...rightTrees])],
    };
  }

  private parse(text: string, splitsSentences: boolean): readonly SentenceTree[] {
    const key = `${String(splitsSentences)} ${text}`;
    const { syntax, structure } = this.stages;
    const trees =
      this.parseCache.get(key) ??
      parseParagraph(syntax.analyzeExcerpt(text, splitsSentences), structure).sentences;
    this.parseCache.set(key, trees);
    return trees;
  }
}

/** Returns the excerpt's span in each sentence that it overlaps. */
function getExcerptSpans({ ranges }: SentenceExcerpt, trees: readonly SentenceTree[]): TokenSpan[] {
  return trees.flatMap(({ sentence }) => createSpanFromRanges(sentence, ranges) ?? []);
}
