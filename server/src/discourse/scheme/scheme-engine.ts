import type { Analysis } from '../analysis';
import type { BlockConstraints } from '../constraints';
import { DocumentAnalysis } from '../document-analysis';
import type { Engine, EngineOptions, Explanation, ModelInfo, PairTask } from '../engine';
import type { LabelDistribution } from '../ranking';
import { mapInSteps, runInTimeSlices, type Steps } from '../time-slices';
import type { ExcerptPair } from '../types';
import type { ProseBlock } from '../../text/prose-block';
import { RelationMapper } from './relation-mapper';
import type { LabelScheme } from './scheme';
import { SenseMapper } from './sense-mapper';

const SCHEME_ENGINES = new WeakMap<Engine, WeakMap<LabelScheme, Engine>>();

/** Returns an engine that predicts the labels of `scheme`: the same object for the same arguments, and `engine` without a scheme. */
export function applyScheme(engine: Engine, scheme: LabelScheme | undefined): Engine {
  if (!scheme) return engine;
  const byScheme = SCHEME_ENGINES.get(engine) ?? new WeakMap<LabelScheme, Engine>();
  const schemeEngine = byScheme.get(scheme) ?? new SchemeEngine(engine, scheme);
  SCHEME_ENGINES.set(engine, byScheme.set(scheme, schemeEngine));
  return schemeEngine;
}

/** Maps each analysis after decoding, so the units, the tree and the engine's caches do not depend on the scheme. */
class SchemeEngine implements Engine {
  readonly modelInfo: ModelInfo;
  private readonly relationMapper: RelationMapper | undefined;
  private readonly senseMapper: SenseMapper | undefined;
  private readonly sourceAnalyses = new WeakMap<Analysis, Analysis>();

  constructor(
    private readonly engine: Engine,
    scheme: LabelScheme,
  ) {
    const { modelInfo } = engine;
    this.relationMapper = scheme.relations && new RelationMapper(scheme.relations);
    this.senseMapper = (scheme.senses ?? scheme.senseTypes) && new SenseMapper(scheme);
    const senses = scheme.senses?.map(({ name }) => name);
    this.modelInfo = {
      ...modelInfo,
      scheme,
      relationLabels: this.relationMapper?.labels ?? modelInfo.relationLabels,
      explicitSenses: senses ?? modelInfo.explicitSenses,
      nonExplicitSenses: senses ?? modelInfo.nonExplicitSenses,
    };
  }

  async analyze(
    blocks: readonly ProseBlock[],
    constraints: BlockConstraints,
    signal: AbortSignal,
    options?: EngineOptions,
  ): Promise<Analysis> {
    const source = await this.engine.analyze(blocks, constraints, signal, options);
    const analysis = await runInTimeSlices(this.mapAnalysis(source), signal);
    this.sourceAnalyses.set(analysis, source);
    return analysis;
  }

  async classifyPairs(
    pairs: readonly ExcerptPair[],
    task: PairTask,
    signal: AbortSignal,
  ): Promise<LabelDistribution[]> {
    const distributions = await this.engine.classifyPairs(pairs, task, signal);
    const { relationMapper } = this;
    if (!relationMapper || task.task === 'senses' || task.byClass) return distributions;
    return distributions.map((distribution, index) =>
      relationMapper.mapPairDistribution(
        distribution,
        this.engine.modelInfo.relationLabels,
        pairs[index].leftIsSatellite,
      ),
    );
  }

  async explain(analysis: Analysis, boundary: number, signal: AbortSignal): Promise<Explanation> {
    const source = this.sourceAnalyses.get(analysis);
    if (!source) throw new Error('explain: `analysis` was not returned by this engine');
    const explanation = await this.engine.explain(source, boundary, signal);
    // No query below reads the source text.
    const [sourceView, view] = [source, analysis].map((data) => new DocumentAnalysis('', data));
    const sensePaths = sourceView
      .getSenses(boundary, boundary)
      .flatMap(({ data }, index) =>
        (this.senseMapper?.isKept(data) ?? true) ? [explanation.sensePaths[index]] : [],
      );
    const [sourceLabel, label] = [sourceView, view].map(
      (document) => document.getRelationNodes(boundary, boundary).at(0)?.node.label,
    );
    // Summing may favour another label than the model's own, which the cues do not speak for.
    const isExplained = !sourceLabel || !label || (this.relationMapper?.isTarget(sourceLabel, label) ?? true);
    return isExplained ? { ...explanation, sensePaths } : { cues: [], sensePaths };
  }

  dispose(): Promise<void> {
    return this.engine.dispose();
  }

  private *mapAnalysis(source: Analysis): Steps<Analysis> {
    const { relationMapper, senseMapper } = this;
    const { tree, paragraphs } = source;
    return {
      ...source,
      tree: relationMapper && tree ? yield* relationMapper.mapTree(tree) : tree,
      paragraphs: senseMapper
        ? yield* mapInSteps(paragraphs, (paragraph) => senseMapper.mapParagraph(paragraph))
        : paragraphs,
    };
  }
}
