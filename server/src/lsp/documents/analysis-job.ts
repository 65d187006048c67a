import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { sum } from 'd3-array';
import type { BlockConstraints } from '../../discourse/constraints';
import { DocumentAnalysis } from '../../discourse/document-analysis';
import type { AnalysisCacheKey, Engine } from '../../discourse/engine';
import type { ProseBlock } from '../../text/prose-block';
import { findIndexAtOffset, type Range } from '../../text/range';
import { InputError } from '../../errors/input-error';
import { waitUnlessAborted } from '../cancellation';

export const STALE_ANALYSIS_MESSAGE = 'the analysis has changed meanwhile, so nothing was corrected';
/** In characters, not counting one block of context on each side. */
export const MAX_PREVIEW_LENGTH = 12_000;
/** The most characters that the changed blocks of a small edit have. */
const MAX_SMALL_EDIT_LENGTH = 3000;
/** A preview would repeat the work on a small edit, and so only delay the complete analysis. */
const SMALL_EDIT_TIMEOUT_MS = 1000;

export interface AnalysisInput {
  readonly engine: Engine;
  readonly text: string;
  readonly blocks: readonly ProseBlock[];
  readonly constraints: BlockConstraints;
  readonly cache: AnalysisCacheKey;
}

export interface AnalysisResult {
  readonly analysis: DocumentAnalysis;
  /** Identifies `analysis`, whose EDU indices are invalid in any other. */
  readonly analysisId: string;
  /** `analysis` covers only some of the document's blocks. */
  readonly isPreview: boolean;
}

interface Preview {
  /** Block indices. */
  readonly window: Range;
  readonly analysisId: string;
  readonly result: Promise<AnalysisResult>;
}

/** The analyses of one document version with one model and one set of constraints: the complete one, and previews. */
export class AnalysisJob {
  private readonly id = randomUUID();
  private readonly startTime = performance.now();
  private readonly controller = new AbortController();
  private readonly previews: Preview[] = [];
  private complete: Promise<AnalysisResult> | undefined;
  private isComplete = false;
  private hasDeliveredResult = false;
  private waitingRequestCount = 0;

  /** `cachedInput` is that of the last complete analysis with `input.cache`. */
  constructor(
    readonly input: AnalysisInput,
    private readonly onComplete: (hadPreviews: boolean) => void,
    private readonly cachedInput?: AnalysisInput,
  ) {}

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** The complete analysis was late, and is still in progress. */
  get isOverdue(): boolean {
    return this.previews.length > 0 && !this.isComplete;
  }

  abort(): void {
    this.controller.abort(new InputError(STALE_ANALYSIS_MESSAGE));
  }

  /**
   * Waits for one of this job's analyses on behalf of a request. Cancelling the last waiting request aborts the job,
   * unless the client has one of its results: a preview must be replaced, and an `analysisId` must stay valid.
   */
  async waitForResult<T>(analysis: Promise<T>, requestSignal: AbortSignal | undefined): Promise<T> {
    this.waitingRequestCount++;
    try {
      const result = await waitUnlessAborted(analysis, requestSignal);
      this.hasDeliveredResult = true;
      return result;
    } finally {
      this.waitingRequestCount--;
      if (requestSignal?.aborted && this.waitingRequestCount === 0 && !this.hasDeliveredResult) this.abort();
    }
  }

  /** Starts the complete analysis on the first call. */
  analyzeAll(): Promise<AnalysisResult> {
    return (this.complete ??= this.analyze({ start: 0, end: this.input.blocks.length }, this.id).then(
      (result) => {
        this.isComplete = true;
        this.onComplete(this.previews.length > 0);
        return result;
      },
    ));
  }

  /**
   * Returns the complete analysis if it ends within `timeoutMs` of the job's start, or within
   * `SMALL_EDIT_TIMEOUT_MS` after a small edit. Otherwise returns a preview around `range`.
   */
  async analyzeNear(range: Range, timeoutMs: number): Promise<AnalysisResult> {
    const window = selectWindow(this.input.blocks, range);
    if (window.end - window.start === this.input.blocks.length) return this.analyzeAll();
    await this.waitForCompletion(timeoutMs);
    if (!this.isComplete && this.isSmallEdit()) await this.waitForCompletion(SMALL_EDIT_TIMEOUT_MS);
    if (this.isComplete) return this.analyzeAll();
    const { result } = this.findOrStartPreview(window);
    // Its failure is reported to the requests that wait for it.
    this.analyzeAll().catch(() => undefined);
    return result;
  }

  /** Throws if `analysisId` is from another job. */
  findAnalysis(analysisId: string): Promise<AnalysisResult> {
    if (analysisId === this.id) return this.analyzeAll();
    const preview = this.previews.find((candidate) => candidate.analysisId === analysisId);
    if (!preview) throw new InputError(STALE_ANALYSIS_MESSAGE);
    return preview.result;
  }

  /** `timeoutMs` counts from the job's start. */
  private async waitForCompletion(timeoutMs: number): Promise<void> {
    const remainingMs = this.startTime + timeoutMs - performance.now();
    if (remainingMs <= 0 || this.isComplete) return;
    await Promise.race([this.analyzeAll(), sleep(remainingMs, undefined, { ref: false })]);
  }

  private isSmallEdit(): boolean {
    const { input, cachedInput } = this;
    // Not by identity: the wrappers for a label scheme and for blind mode are created for each version.
    if (!cachedInput || !isDeepStrictEqual(cachedInput.engine.modelInfo, input.engine.modelInfo)) {
      return false;
    }
    const cachedTexts = new Set(cachedInput.blocks.map(({ text }) => text));
    return (
      sum(input.blocks, ({ text }) => (cachedTexts.has(text) ? 0 : text.length)) <= MAX_SMALL_EDIT_LENGTH
    );
  }

  /** A covering preview is reused, so that hovers and commands agree with the labels on screen. */
  private findOrStartPreview(window: Range): Preview {
    const covering = this.previews.findLast(
      (other) => other.window.start <= window.start && window.end <= other.window.end,
    );
    if (covering) return covering;
    const analysisId = `${this.id} ${this.previews.length}`;
    const preview = { window, analysisId, result: this.analyze(window, analysisId) };
    this.previews.push(preview);
    return preview;
  }

  private async analyze({ start, end }: Range, analysisId: string): Promise<AnalysisResult> {
    const { engine, text, blocks, constraints, cache } = this.input;
    const isPreview = end - start < blocks.length;
    const data = await engine.analyze(blocks.slice(start, end), constraints, this.signal, {
      cache,
      isPreview,
    });
    return { analysis: new DocumentAnalysis(text, data, start), analysisId, isPreview };
  }
}

/** Returns the indices of the blocks in the middle of `range`, with one block of context on each side. */
function selectWindow(blocks: readonly ProseBlock[], range: Range): Range {
  const margin = Math.max(0, (range.end - range.start - MAX_PREVIEW_LENGTH) / 2);
  return {
    start: Math.max(0, findIndexAtOffset(blocks, range.start + margin) - 1),
    end: Math.min(blocks.length, findIndexAtOffset(blocks, range.end - margin) + 2),
  };
}
