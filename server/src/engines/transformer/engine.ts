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
import type { ExcerptPair } from '../../discourse/types';
import type { ProseBlock } from '../../text/prose-block';
import { TransformerAnalysisCache } from './analysis-cache';
import { findCues } from './cues';
import { DocumentParser } from './document-parser';
import type { InferenceContext } from './inference';
import { createLabelScheme, type LabelScheme } from './label-scheme';
import type { TransformerModel } from './model';
import { classifyPair } from './pairs';

/** Decodes on the caller's thread, between calls to the model's backend, which does all tensor arithmetic. */
export class TransformerEngine implements Engine {
  readonly modelInfo: ModelInfo;
  private readonly scheme: LabelScheme;
  private readonly caches = new WeakMap<AnalysisCacheKey, TransformerAnalysisCache>();

  /** The engines that share a backend must share the `scheduler`. */
  constructor(
    private readonly model: TransformerModel,
    language: ModelInfo['language'],
    private readonly scheduler = new TaskScheduler(),
  ) {
    this.scheme = createLabelScheme(model.labels, language.code);
    this.modelInfo = {
      engineName: 'transformer',
      language: { code: language.code, name: language.name },
      relationLabels: this.scheme.relations.labels,
      explicitSenses: this.scheme.explicitSenses.labels,
      nonExplicitSenses: this.scheme.nonExplicitSenses.labels,
      confidenceThreshold: model.parameters.confidenceThreshold,
      layersWithoutGold: this.scheme.layersWithoutGold,
      trainingFingerprints: model.trainingFingerprints,
    };
  }

  analyze(
    blocks: readonly ProseBlock[],
    constraints: BlockConstraints,
    signal: AbortSignal,
    { tokenised = false, cache: cacheKey = {}, isPreview = false }: EngineOptions = {},
  ): Promise<Analysis> {
    const cache = this.caches.get(cacheKey) ?? new TransformerAnalysisCache(this.model.backend);
    this.caches.set(cacheKey, cache);
    return this.runTask(signal, isPreview, async (context) => {
      const parser = new DocumentParser(context, cache);
      const analysis = await parser.parse(blocks, constraints, tokenised);
      if (!isPreview) cache.completeVersion(parser.paragraphs);
      return analysis;
    });
  }

  classifyPairs(
    pairs: readonly ExcerptPair[],
    task: PairTask,
    signal: AbortSignal,
  ): Promise<LabelDistribution[]> {
    return this.runTask(signal, false, async (context) => {
      const distributions: LabelDistribution[] = [];
      for (const pair of pairs) distributions.push(await classifyPair(context, pair, task));
      return distributions;
    });
  }

  explain(analysis: Analysis, boundary: number, signal: AbortSignal): Promise<Explanation> {
    return this.runTask(signal, false, async (context) => ({
      cues: await findCues(context, analysis, boundary, this.model.maskId),
      sensePaths: [],
    }));
  }

  /** The engines of all languages share the backend, so its creator disposes it. */
  dispose(): Promise<void> {
    return Promise.resolve();
  }

  private runTask<T>(
    signal: AbortSignal,
    isPreview: boolean,
    run: (context: InferenceContext) => Promise<T>,
  ): Promise<T> {
    const { backend, parameters } = this.model;
    return this.scheduler.run(signal, isPreview, (yieldTurn) =>
      run({ backend, scheme: this.scheme, parameters, yieldTurn }),
    );
  }
}
