import { type RelationLabel, SAME_UNIT } from '../../../discourse/labels';
import type { OutlineLayout } from '../../../discourse/outline';
import type { LabelDistribution } from '../../../discourse/ranking';
import { createRstTree, RST_LEAF, type RstTree } from '../../../discourse/rst-tree';
import type { RstLabel } from '../../../discourse/types';
import type { Term } from '../../../ml/features/term';
import type { KeywordHashes, TokenSpan } from '../token-span';
import type { Edu } from './segmenter';

/** The two adjacent spans of a reduce action. */
export interface SpanPair {
  readonly left: RstNode;
  readonly right: RstNode;
  readonly level: number;
  readonly layout?: OutlineLayout;
}

export interface RelationPrediction {
  readonly label: RelationLabel;
  /** The distribution over DISRPT classes as a bag of features: each class repeats in proportion to its probability. */
  readonly profile: readonly Term[];
}

export interface CalibratedPrediction extends RelationPrediction {
  /** The classifier's uncalibrated probability of the coarse relation. */
  readonly probability: number;
  readonly confidence: number;
  /** Absent if a trainer supplied the label. */
  readonly distribution?: LabelDistribution<RstLabel>;
}

export interface RelationNode extends SpanPair, CalibratedPrediction {
  readonly layout: OutlineLayout | undefined;
  readonly distribution: LabelDistribution<RstLabel>;
}

/** A subtree with what the features need. Like `RstTree`, it holds no absolute position. */
export interface RstNode {
  /** Undefined for a single EDU. */
  readonly relationNode: RelationNode | undefined;
  /** The same subtree as `Analysis` holds it. */
  readonly plainTree: RstTree;
  readonly first: Edu;
  readonly last: Edu;
  /** The EDU reached by following the leftmost nuclei, merged with its same-unit continuation. */
  readonly nucleus: TokenSpan;
  readonly eduCount: number;
  readonly tokenCount: number;
  readonly tokensBeforeNucleus: number;
  readonly tokensAfterNucleus: number;
  /** The keywords of the first and the last sentence or, from the paragraph level up, paragraph. */
  readonly opening: KeywordHashes;
  readonly closing: KeywordHashes;
}

export function createLeafNode(edu: Edu): RstNode {
  return {
    relationNode: undefined,
    plainTree: RST_LEAF,
    first: edu,
    last: edu,
    nucleus: edu,
    eduCount: 1,
    tokenCount: edu.tokens.length,
    tokensBeforeNucleus: 0,
    tokensAfterNucleus: 0,
    opening: edu.sentence.keywords,
    closing: edu.sentence.keywords,
  };
}

export function joinSpans(
  { left, right, level, layout }: SpanPair,
  prediction: CalibratedPrediction,
): RstNode {
  const {
    label,
    profile,
    probability,
    confidence,
    distribution = { labels: [label], probabilities: [1] },
  } = prediction;
  const continuesNucleus = label.relation === SAME_UNIT && left.nucleus.sentence === right.nucleus.sentence;
  const isRightNucleus = label.nuclearity === 'SN';
  return {
    relationNode: { left, right, level, layout, label, profile, probability, confidence, distribution },
    plainTree: createRstTree({
      left: left.plainTree,
      right: right.plainTree,
      level,
      layout,
      label,
      confidence,
      distribution,
      constraint: right.first.constraint,
    }),
    first: left.first,
    last: right.last,
    nucleus: continuesNucleus
      ? left.nucleus.merge(right.nucleus)
      : isRightNucleus
        ? right.nucleus
        : left.nucleus,
    eduCount: left.eduCount + right.eduCount,
    tokenCount: left.tokenCount + right.tokenCount,
    tokensBeforeNucleus: isRightNucleus
      ? left.tokenCount + right.tokensBeforeNucleus
      : left.tokensBeforeNucleus,
    tokensAfterNucleus:
      isRightNucleus || continuesNucleus
        ? right.tokensAfterNucleus
        : left.tokensAfterNucleus + right.tokenCount,
    opening: left.opening,
    closing: right.closing,
  };
}
