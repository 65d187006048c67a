import type { DecisionStep } from '../ml/decision-tree';
import type { ProseBlock } from '../text/prose-block';
import type { Analysis } from './analysis';
import type { BlockConstraints } from './constraints';
import type { LabelDistribution } from './ranking';
import type { LabelScheme } from './scheme/scheme';
import type { AnalysisLayer, ExcerptPair, PairSet, RstLabel } from './types';

export const ENGINE_CHOICES = ['auto', 'transformer', 'linear'] as const;
/** Which engine runs the bundled model. `auto` is the more accurate one for the language. */
export type EngineChoice = (typeof ENGINE_CHOICES)[number];

/**
 * A discourse parser with one loaded model. Calls may overlap. No call blocks the event loop for long,
 * and each rejects with `signal.reason` once `signal` aborts.
 */
export interface Engine {
  readonly modelInfo: ModelInfo;
  /** The result depends on `blocks`, `constraints` and `options.tokenised` alone. */
  analyze(
    blocks: readonly ProseBlock[],
    constraints: BlockConstraints,
    signal: AbortSignal,
    options?: EngineOptions,
  ): Promise<Analysis>;
  /** Returns one distribution for each pair: over relations, or over DISRPT classes if `task` is `senses` or `byClass` is set. */
  classifyPairs(
    pairs: readonly ExcerptPair[],
    task: PairTask,
    signal: AbortSignal,
  ): Promise<LabelDistribution[]>;
  /** `analysis` must be an object that `analyze` of this engine returned, not a clone. */
  explain(analysis: Analysis, boundary: number, signal: AbortSignal): Promise<Explanation>;
  /** Releases the model's resources. Later calls may reject. */
  dispose(): Promise<void>;
}

export interface EngineOptions {
  /** The blocks are corpus text, with a space between all tokens. */
  readonly tokenised?: boolean;
  /** Carries per-paragraph work from one version of a document to the next. An aborted call keeps its work there. */
  readonly cache?: AnalysisCacheKey;
  /**
   * The call is a viewport preview or a trial of other constraints, which the user is waiting for. It runs
   * before other calls and evicts nothing from `cache`. Any other call evicts the entries that it did not use.
   */
  readonly isPreview?: boolean;
}

/** Identifies one document's cache, which an engine keeps for as long as the key is reachable. Any new object is a key. */
export type AnalysisCacheKey = object;

export type PairTask = Omit<PairSet, 'rows'>;

export interface ModelInfo {
  readonly engineName: string;
  readonly language: { readonly code: string; readonly name: string };
  /** Undefined for a bundled model. */
  readonly modelName?: string;
  /** The project's label scheme, if the engine's labels are mapped to one. */
  readonly scheme?: LabelScheme;
  readonly relationLabels: readonly RstLabel[];
  readonly explicitSenses: readonly string[];
  readonly nonExplicitSenses: readonly string[];
  /** The default confidence below which a relation is flagged. */
  readonly confidenceThreshold: number;
  /** The layers that were trained on rule-derived or transferred labels only. */
  readonly layersWithoutGold: readonly AnalysisLayer[];
  /** Fingerprints of the training documents' texts and names. Evaluation skips these documents. */
  readonly trainingFingerprints: readonly number[];
}

/** Why the model chose its labels at one boundary. */
export interface Explanation {
  /** The evidence for the relation, strongest first. Empty if the relation is confirmed or has a decision path. */
  readonly cues: readonly Cue[];
  /** Present if a decision tree chose the relation. */
  readonly relationPath?: readonly DecisionStep[];
  /** Parallel to `DocumentAnalysis.getSenses(boundary, boundary)`; an entry is present if a decision tree chose that sense. */
  readonly sensePaths: readonly (readonly DecisionStep[] | undefined)[];
}

/** An observation as an English clause, such as "the second span" + "starts with “because”". */
export interface Cue {
  readonly subject: string;
  readonly predicate: string;
}

/** For callers that have nothing to cancel, such as a subcommand. */
export const NEVER_ABORTED = new AbortController().signal;
