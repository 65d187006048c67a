// What an engine returns: immutable plain data that survives `structuredClone`. `DocumentAnalysis` queries it.
import type { ProseBlock } from '../text/prose-block';
import type { Range } from '../text/range';
import type { LabelDistribution } from './ranking';
import type { RstTree } from './rst-tree';
import type { PdtbRelation } from './types';

/** Paragraphs and subtrees hold no absolute position, so versions of a document share those that did not change. */
export interface Analysis {
  readonly blocks: readonly ProseBlock[];
  /** One for each block. */
  readonly paragraphs: readonly ParagraphAnalysis[];
  /** Undefined if there are no blocks. */
  readonly tree: RstTree | undefined;
}

/** All offsets are in the text of the paragraph's block, and all EDU indices count from its first EDU. */
export interface ParagraphAnalysis {
  /** At least one. In text order, they cover every non-whitespace character. */
  readonly edus: readonly AnalyzedEdu[];
  /** Sorted by `eduIndex`. */
  readonly senses: readonly AnalyzedSense[];
  /** The boundaries at which a sense can be confirmed, whether or not one is predicted there. */
  readonly senseCandidates: readonly SenseCandidate[];
}

export interface AnalyzedEdu extends Range {
  /** The segmenter's probability that an EDU starts here. */
  readonly startProbability: number;
  readonly startsSentence: boolean;
}

export interface SenseCandidate {
  /** The EDU that starts at the boundary. */
  readonly eduIndex: number;
  /** Over senses and, without a connective, also the senseless types and `UNRELATED_LABEL`. */
  readonly distribution: LabelDistribution;
}

export interface AnalyzedSense extends PdtbRelation, SenseCandidate {
  readonly confidence: number;
  readonly isConfirmed: boolean;
  /** Both arguments are parts of the EDU at `eduIndex`. */
  readonly isInsideEdu: boolean;
  /** The argument, if any, whose offsets are in the text of the previous block. */
  readonly previousBlockArgument: 'arg1' | 'arg2' | undefined;
}
