import type { Analysis } from '../../discourse/analysis';
import type { BlockConstraints } from '../../discourse/constraints';
import type {
  AnalysisCacheKey,
  Engine,
  EngineOptions,
  Explanation,
  ModelInfo,
  PairTask,
} from '../../discourse/engine';
import type { LabelDistribution } from '../../discourse/ranking';
import { TaskScheduler } from '../../discourse/task-scheduler';
import { runInTimeSlices, type Steps } from '../../discourse/time-slices';
import type { ExcerptPair } from '../../discourse/types';
import type { ProseBlock } from '../../text/prose-block';
import { LinearAnalysisCache, type LinearAnalyzer } from './analyzer';
import type { DocumentParse } from './document-parse';
import { explainBoundary } from './explanations';

/** Runs the synchronous `LinearAnalyzer` in time slices. */
export class LinearEngine implements Engine {
  readonly modelInfo: ModelInfo;
  private readonly caches = new WeakMap<AnalysisCacheKey, LinearAnalysisCache>();
  /** An explanation needs the tokens and syntax, which an `Analysis` lacks. */
  private readonly parses = new WeakMap<Analysis, DocumentParse>();
  private readonly scheduler = new TaskScheduler();

  constructor(private readonly analyzer: LinearAnalyzer) {
    this.modelInfo = analyzer.modelInfo;
  }

  async analyze(
    blocks: readonly ProseBlock[],
    constraints: BlockConstraints,
    signal: AbortSignal,
    { tokenised, cache: cacheKey = {}, isPreview = false }: EngineOptions = {},
  ): Promise<Analysis> {
    const cache = this.caches.get(cacheKey) ?? new LinearAnalysisCache();
    this.caches.set(cacheKey, cache);
    const steps = this.analyzer.analyzeInSteps(blocks, { tokenised, constraints, cache });
    const parse = await this.runSteps(steps, signal, isPreview);
    if (!isPreview) cache.evictUnused();
    this.parses.set(parse.analysis, parse);
    return parse.analysis;
  }

  classifyPairs(
    pairs: readonly ExcerptPair[],
    task: PairTask,
    signal: AbortSignal,
  ): Promise<LabelDistribution[]> {
    return this.runSteps(this.analyzer.classifyPairsInSteps(pairs, task), signal, false);
  }

  explain(analysis: Analysis, boundary: number, signal: AbortSignal): Promise<Explanation> {
    return new Promise((resolve) => {
      signal.throwIfAborted();
      const parse = this.parses.get(analysis);
      if (!parse) throw new Error('explain: `analysis` was not returned by this engine');
      resolve(explainBoundary(this.analyzer, parse, boundary));
    });
  }

  /** The weights are ordinary arrays, which the garbage collector frees. */
  dispose(): Promise<void> {
    return Promise.resolve();
  }

  private runSteps<T>(steps: Steps<T>, signal: AbortSignal, isPreview: boolean): Promise<T> {
    return this.scheduler.run(signal, isPreview, (yieldTurn) => runInTimeSlices(steps, signal, yieldTurn));
  }
}
