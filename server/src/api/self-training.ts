import { join, resolve } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { generateBatches } from '../crawler/batches';
import { closeSources, openSources } from '../crawler/open-sources';
import type { TextSource } from '../crawler/text-source';
import { NoTrainingDataError } from '../errors/input-error';
import { getLanguage } from '../languages';
import {
  type CorpusSelection,
  identifyTextLanguage,
  readTrainingCorpus,
} from '../storage/corpora/training-corpus';
import type { ModelManifest } from '../storage/models/manifest';
import { assertModelWritable, isResumedRun, SELF_TRAINED_MODEL_FILES } from '../storage/models/model-output';
import type { ModelRegistry } from '../storage/models/model-registry';
import { loadPatterns, type PatternOptions } from '../storage/self-training/pattern-files';
import { SelfTrainingStateStore } from '../storage/self-training/state-store';
import type { RetrainingSettings } from '../training/adaptation/options';
import type { TrainingData } from '../training/adaptation/training-data';
import { DEFAULT_SELF_TRAINING_CONFIG, type SelfTrainingConfig } from '../training/self-training/config';
import { MIN_GOLD_DOCUMENTS, SelfTrainingDataset } from '../training/self-training/dataset';
import { renderLearningCurve } from '../training/self-training/learning-curve';
import { formatSelfTrainingProgress, TRAINING_OVERLAP_WARNING } from '../training/self-training/report';
import { SelfTrainer } from '../training/self-training/self-trainer';
import { saveSelfTrainedModel } from './self-trained-model';

/** Checkpoints give a model to a run that is never stopped. */
const CHECKPOINT_INTERVAL_MS = 10 * 60_000;

export interface SelfTrainingJob
  extends CorpusSelection, PatternOptions, Partial<Pick<SelfTrainingConfig, 'confidence' | 'tolerance'>> {
  /** Files, directories and URLs. */
  readonly sources: readonly string[];
  readonly outputDirectory: string;
  /** Whether a model in `outputDirectory` may be replaced although this run does not resume it. */
  readonly force?: boolean;
  /** Has one subdirectory per language, from which a later run resumes. */
  readonly stateDirectory: string;
  readonly settings: RetrainingSettings;
  readonly batchSize: number;
  readonly seed: number;
  /** The maximum number of batches, including those of earlier runs. */
  readonly iterations?: number;
  /** Whether to wait for more text when the sources are exhausted. */
  readonly waitForText: boolean;
  /** Whether to write no model unless a batch has been accepted since the last one was written. */
  readonly skipUnchangedModel?: boolean;
}

/** A status line, with the trainer curve as SVG once training has started, or a warning. */
export type SelfTrainingEvent =
  { readonly status: string; readonly chart?: string } | { readonly problem: string };

export interface SelfTrainingResult {
  readonly model?: { readonly manifest: ModelManifest; readonly report: string };
  /** The files of the corpus that could not be read. */
  readonly problems: readonly string[];
}

/** Trains until `signal` is aborted, `job.iterations` is reached or the text is exhausted, then writes the model. */
export async function runSelfTrainingJob(
  job: SelfTrainingJob,
  registry: ModelRegistry,
  onEvent: (event: SelfTrainingEvent) => void,
  signal: AbortSignal,
): Promise<SelfTrainingResult> {
  onEvent({ status: 'reading the corpus' });
  const { language, data, problems, notes } = readTrainingCorpus(job);
  const stateDirectory = join(job.stateDirectory, language);
  const force = job.force === true || isResumedRun(job.outputDirectory, stateDirectory, language);
  const inputs = [...job.paths, ...job.sources, ...(job.patterns ?? [])];
  assertModelWritable(job.outputDirectory, { force, inputs }, SELF_TRAINED_MODEL_FILES);
  const baseModel = { language: getLanguage(language), bundled: registry.loadBundledModel(language) };
  const onWarning = (problem: string) => onEvent({ problem });
  notes.forEach(onWarning);
  const { encoding } = job;
  const patterns = loadPatterns(job, language, registry, { encoding, onWarning });

  return SelfTrainingStateStore.withLock(stateDirectory, async (store) => {
    const { deduplicationIndex, savedState } = store;
    const isProcessed = (resourceId: string) => deduplicationIndex.has(resourceId);
    const context = { isProcessed, onWarning, signal, encoding };
    const sources = await openSources(job.sources, context, {
      watch: job.waitForText,
      excludedDirectories: [resolve(job.stateDirectory), resolve(job.outputDirectory)],
    });
    try {
      onEvent({ status: 'training on the gold corpus' });
      const dataset = new SelfTrainingDataset(
        baseModel,
        { data, settings: job.settings },
        job.seed,
        savedState?.split,
      );
      if (dataset.trainables.length === 0) {
        throw new NoTrainingDataError(
          `self-training needs relations or senses in several documents (${MIN_GOLD_DOCUMENTS} or more), since some are held out for validation`,
        );
      }
      const warnings = dataset.overlapsBaseTrainingData ? [TRAINING_OVERLAP_WARNING] : [];
      warnings.forEach(onWarning);
      const {
        confidence = DEFAULT_SELF_TRAINING_CONFIG.confidence,
        tolerance = DEFAULT_SELF_TRAINING_CONFIG.tolerance,
      } = job;
      const trainer = new SelfTrainer(
        dataset,
        patterns,
        { ...DEFAULT_SELF_TRAINING_CONFIG, confidence, tolerance },
        savedState,
      );
      const run = new SelfTrainingRun(
        job,
        trainer,
        store,
        registry,
        [...problems, ...notes, ...warnings],
        onEvent,
      );
      return { model: await run.runUntilStopped(signal, sources), problems };
    } finally {
      await closeSources(sources);
    }
  });
}

/** Passes batches to a `SelfTrainer`, persists its state and model, and reports progress. */
class SelfTrainingRun {
  private model: SelfTrainingResult['model'];
  private lastCheckpointTime = Date.now();

  constructor(
    private readonly job: SelfTrainingJob,
    private readonly trainer: SelfTrainer,
    private readonly store: SelfTrainingStateStore,
    private readonly registry: ModelRegistry,
    private readonly notes: readonly string[],
    private readonly onEvent: (event: SelfTrainingEvent) => void,
  ) {}

  async runUntilStopped(
    signal: AbortSignal,
    sources: readonly TextSource[],
  ): Promise<SelfTrainingResult['model']> {
    const { job, trainer, store } = this;
    const { code, name } = trainer.dataset.baseModel.language;
    const isDone = () => signal.aborted || trainer.state.iteration >= (job.iterations ?? Infinity);
    let reportedDocumentCount: number | undefined;
    const batches = generateBatches(sources, store.deduplicationIndex, {
      // A rare language is identified as a related one, in the gold corpus and in the unlabelled text alike.
      languages: [code, identifyTextLanguage(listTrainingTexts(trainer.dataset.spec.data))],
      batchSize: job.batchSize,
      waitForText: job.waitForText,
      signal,
      onIdle: (documentCount) => {
        if (documentCount !== reportedDocumentCount) {
          this.reportStatus(`; waiting for text, with ${documentCount} of ${job.batchSize} documents`);
        }
        reportedDocumentCount = documentCount;
        this.writeCheckpointIfDue();
      },
      onSkip: (location) =>
        this.onEvent({ problem: `${location}: skipped, since it is not prose in ${name}` }),
    });

    this.reportStatus();
    for await (const batch of isDone() ? [] : batches) {
      if (trainer.processBatch(batch)) store.isModelOutdated = true;
      store.saveState(trainer.state);
      this.reportStatus();
      reportedDocumentCount = undefined;
      // `signal` can be aborted only while the event loop runs.
      await yieldToEventLoop();
      if (isDone()) break;
      this.writeCheckpointIfDue();
    }
    if (store.isModelOutdated || !job.skipUnchangedModel) this.writeModel();
    return this.model;
  }

  private reportStatus(suffix = ''): void {
    const { state } = this.trainer;
    this.onEvent({ status: formatSelfTrainingProgress(state) + suffix, chart: renderLearningCurve(state) });
  }

  private writeCheckpointIfDue(): void {
    if (!this.store.isModelOutdated || Date.now() - this.lastCheckpointTime < CHECKPOINT_INTERVAL_MS) return;
    this.writeModel();
    this.reportStatus();
  }

  private writeModel(): void {
    const { job, store, notes } = this;
    const { dataset, state, loops } = this.trainer;
    this.reportStatus('; writing the model');
    const examples = loops.map((loop) => loop.examples);
    const created = new Date().toISOString();
    this.model = saveSelfTrainedModel(
      job.outputDirectory,
      { dataset, state, examples, notes, created },
      this.registry,
    );
    this.lastCheckpointTime = Date.now();
    store.isModelOutdated = false;
    store.saveState(state, { isBatchComplete: false });
  }
}

function listTrainingTexts({ documents, pairSets }: TrainingData): string[] {
  return [
    ...documents.map(({ text }) => text),
    ...pairSets.flatMap(({ rows }) => rows.map(({ pair }) => pair.left.sentence)),
  ];
}
