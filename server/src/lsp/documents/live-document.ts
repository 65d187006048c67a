import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import type { AnnotationSet } from '../../annotations/annotation-set';
import { NO_CONSTRAINTS } from '../../discourse/constraints';
import type { AnalysisCacheKey } from '../../discourse/engine';
import type { ModelRegistry } from '../../storage/models/model-registry';
import { type BlockReader, detectMarkup, MARKUPS } from '../../text/markup/registry';
import type { ProseBlock } from '../../text/prose-block';
import type { Range } from '../../text/range';
import { InputError } from '../../errors/input-error';
import { TransformerUnavailableError } from '../../errors/transformer-error';
import { readBlocksWithinLimits } from '../../storage/documents/prose-files';
import type { DocumentResources } from './document-resources';
import type { LanguageTracker } from './language-tracker';
import type { Settings } from '../settings';
import { type AnalysisInput, AnalysisJob, type AnalysisResult, MAX_PREVIEW_LENGTH } from './analysis-job';
import { type EligibleProse, resolveProse, type SkippedStatus } from './eligibility';
import type { Snapshot } from './snapshot';

/** How long labels and hovers wait for the complete analysis before they use a preview. */
const PREVIEW_TIMEOUT_MS = 120;
/** Longer, because a preview's relations between paragraphs are provisional. */
export const COMMAND_TIMEOUT_MS = 1000;
const CLOSED: SkippedStatus = { analysed: false, summary: 'closed', reason: 'The document is closed.' };

export interface SnapshotRequest {
  /** Allows a preview around this range if the complete analysis is late. */
  readonly near?: Range;
  /** How long after the start of the analysis it counts as late. */
  readonly timeoutMs?: number;
  /** Selects the analysis of an earlier snapshot. The request fails if that is stale. */
  readonly analysisId?: string;
  readonly signal?: AbortSignal;
}

export interface AnalysisListener {
  /** A complete analysis supersedes previews. */
  onPreviewsReplaced(): void;
  /** Called for each request that fails for this `reason`. */
  onEngineUnavailable(reason: string): void;
}

interface ProseState {
  readonly version: number;
  readonly settings: Settings;
  readonly registry: ModelRegistry;
  readonly prose: Promise<EligibleProse | SkippedStatus>;
}

interface JobState {
  readonly proseState: ProseState;
  readonly annotations: { set: AnnotationSet; revision: number } | undefined;
  readonly job: AnalysisJob;
}

/** An open document. It is analysed on demand, once for each version, and an edit aborts the analysis in progress. */
export class LiveDocument {
  /** The range whose labels the editor last requested. */
  viewport: Range = { start: 0, end: 0 };
  private readonly cache: AnalysisCacheKey = {};
  private proseState: ProseState | undefined;
  private jobState: JobState | undefined;
  private reader: Promise<BlockReader> | undefined;
  private isClosed = false;
  /** The input of the last complete analysis. Undefined unless the cache has most of the current text. */
  private cachedInput: AnalysisInput | undefined;

  constructor(
    readonly document: TextDocument,
    readonly resources: DocumentResources,
    private readonly languageTracker: LanguageTracker,
    private readonly loadSettings: () => Promise<Settings>,
    private readonly listener: AnalysisListener,
  ) {}

  /** Must be called for each edit. */
  abortAnalysis(): void {
    // After a long paste, the next keystrokes need previews at once.
    if (this.jobState?.job.isOverdue) this.cachedInput = undefined;
    this.jobState?.job.abort();
    this.jobState = undefined;
  }

  close(): void {
    this.isClosed = true;
    this.abortAnalysis();
  }

  /** Calls `use` with the analysis of the current text, or `skip` if the document is not analysed. */
  async readSnapshot<T>(
    use: (snapshot: Snapshot) => T | Promise<T>,
    skip: (status: SkippedStatus) => T,
    request: SnapshotRequest = {},
  ): Promise<T> {
    for (;;) {
      request.signal?.throwIfAborted();
      const state = await this.loadResult(request).catch((error: unknown) => {
        if (!(error instanceof TransformerUnavailableError)) throw error;
        const status = createUnavailableStatus(error);
        this.listener.onEngineUnavailable(status.reason);
        return status;
      });
      if (!state) continue;
      if ('reason' in state) return skip(state);
      const { job, annotations, proseState, result } = state;
      if (job.signal.aborted) continue;
      const { engine, blocks, constraints, cache } = job.input;
      return use({
        ...result,
        document: this.document,
        settings: proseState.settings,
        engine,
        blocks,
        constraints,
        cache,
        signal: job.signal,
        findStale: () => annotations?.set.findStale(blocks) ?? [],
      });
    }
  }

  /** For a command: throws an `InputError` if the document is not analysed. */
  requireSnapshot<T>(use: (snapshot: Snapshot) => T | Promise<T>, request: SnapshotRequest = {}): Promise<T> {
    const reject = ({ reason }: SkippedStatus) => {
      throw new InputError(reason);
    };
    return this.readSnapshot(use, reject, { timeoutMs: COMMAND_TIMEOUT_MS, ...request });
  }

  /** Returns a function that returns the blocks of the current text, whether or not the document is analysed. */
  async loadBlockSource(): Promise<() => readonly ProseBlock[]> {
    const reader = await this.loadReader();
    return () => this.readBlocks(reader);
  }

  private readBlocks(reader: BlockReader): readonly ProseBlock[] {
    return this.jobState?.job.input.blocks ?? readBlocksWithinLimits(this.document.getText(), reader);
  }

  private loadReader(): Promise<BlockReader> {
    return (this.reader ??= this.createReader());
  }

  private async createReader(): Promise<BlockReader> {
    const { scheme, path, fsPath } = URI.parse(this.document.uri);
    const markup = detectMarkup(path, this.document.languageId);
    this.resources.markup = markup;
    const reader = await MARKUPS[markup].createReader();
    if (markup !== 'latex' || scheme !== 'file' || !this.resources.isTrusted) return reader;
    return (await import('../../storage/documents/latex-files')).withIncludedPreamble(reader, fsPath);
  }

  /** Returns undefined if the job was aborted meanwhile. */
  private async loadResult(request: SnapshotRequest) {
    const state = await this.loadJob();
    if ('reason' in state) return state;
    const { job } = state;
    try {
      return { ...state, result: await job.waitForResult(this.selectAnalysis(job, request), request.signal) };
    } catch (error) {
      if (!job.signal.aborted) throw error;
      return undefined;
    }
  }

  private selectAnalysis(
    job: AnalysisJob,
    { analysisId, near, timeoutMs }: SnapshotRequest,
  ): Promise<AnalysisResult> {
    if (analysisId !== undefined) return job.findAnalysis(analysisId);
    if (!near) return job.analyzeAll();
    // The first analysis of a long text always exceeds the timeout.
    const isSlow = !this.cachedInput && job.input.text.length >= 2 * MAX_PREVIEW_LENGTH;
    return job.analyzeNear(near, timeoutMs ?? (isSlow ? 0 : PREVIEW_TIMEOUT_MS));
  }

  /** Returns the job for the current text, settings, models and annotations, and aborts any other. */
  private async loadJob(): Promise<JobState | SkippedStatus> {
    for (;;) {
      const reader = await this.loadReader();
      const settings = await this.loadSettings();
      await this.resources.copyFromSimilarDocuments(() => (settings.enabled ? this.readBlocks(reader) : []));
      const proseState = this.isClosed ? undefined : this.updateProseState(settings, reader);
      const prose = await proseState?.prose;
      if (this.isClosed || !proseState || !prose) return CLOSED;
      if (proseState !== this.proseState || proseState.version !== this.document.version) continue;
      // Loaded for a skipped document too, so that its corrections follow its edits.
      const annotations = this.resources.loadAnnotations();
      if (!('reason' in prose)) return this.updateJobState(proseState, prose, annotations);
      this.abortAnalysis();
      return prose;
    }
  }

  private updateProseState(settings: Settings, reader: BlockReader): ProseState {
    const { proseState: state, document } = this;
    const { version } = document;
    const registry = this.resources.loadRegistry();
    if (state?.version === version && state.settings === settings && state.registry === registry) {
      return state;
    }
    const models = registry.withEngine(settings.engine);
    const prose = resolveProse(document, reader, settings, models, this.languageTracker);
    return (this.proseState = { version, settings, registry, prose });
  }

  private updateJobState(
    proseState: ProseState,
    { engine, blocks }: EligibleProse,
    annotations: JobState['annotations'],
  ): JobState {
    const state = this.jobState;
    const hasSameAnnotations =
      state?.annotations?.set === annotations?.set && state?.annotations?.revision === annotations?.revision;
    if (state?.proseState === proseState && hasSameAnnotations && !state.job.signal.aborted) return state;
    this.abortAnalysis();
    const constraints = annotations?.set.getConstraints(blocks) ?? NO_CONSTRAINTS;
    const input = { engine, text: this.document.getText(), blocks, constraints, cache: this.cache };
    const onComplete = (hadPreviews: boolean) => {
      this.cachedInput = input;
      if (hadPreviews) this.listener.onPreviewsReplaced();
    };
    const job = new AnalysisJob(input, onComplete, this.cachedInput);
    return (this.jobState = { proseState, annotations, job });
  }
}

function createUnavailableStatus({ reason }: TransformerUnavailableError): SkippedStatus {
  return {
    analysed: false,
    summary: 'transformer unavailable',
    reason: `The transformer engine is unavailable: ${reason}. To use the linear engine, set discourse.engine to "linear".`,
    isTransformerUnavailable: true,
  };
}
