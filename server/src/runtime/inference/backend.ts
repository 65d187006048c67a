import { availableParallelism } from 'node:os';
import { version } from '../../../../package.json';
import type { GraphName, Graphs, InferenceBackend, Subwords } from '../../engines/transformer/model';
import { InputError } from '../../errors/input-error';
import { TransformerUnavailableError } from '../../errors/transformer-error';
import type { TransformerFiles } from '../../storage/models/transformer-files';
import type { VectorCacheOptions } from '../../storage/models/vector-cache';
import { WorkerPool, type WorkerType } from '../worker-pool';
import type { InferenceTasks } from './worker';

/** Relative to the built files in `dist/`. */
const WORKER_URL = new URL('inference-worker.mjs', import.meta.url);
/** The encoder's matrices are too small to keep more threads busy. */
const MAX_ENCODER_THREADS = 4;
/** Longer than the loading of the encoder. */
const EXIT_TIMEOUT_MS = 5000;

export interface InferenceOptions {
  /** Without it, no vectors are stored. */
  readonly vectorCache?: VectorCacheOptions;
  /** By default the number of cores. */
  readonly maxThreadCount?: number;
  /** By default a thread, of which a process can have only one. */
  readonly workerType?: WorkerType;
}

/** Runs a transformer model in one worker, which starts on the first call. */
export class WorkerInferenceBackend implements InferenceBackend {
  private readonly pool: WorkerPool<InferenceTasks>;
  private readonly encoderThreadCount: number;
  /** 1 from the start of a `runGraph` task until the worker finishes it. The scheduler starts one at a time. */
  private readonly busyFlag = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  /** A child process shares no memory, and can be stopped at any time. */
  private readonly isThread: boolean;
  private isDisposed = false;

  constructor(
    private readonly files: TransformerFiles,
    workerUrl = WORKER_URL,
    private readonly options: InferenceOptions = {},
  ) {
    this.pool = new WorkerPool(workerUrl, 1, options.workerType);
    this.isThread = options.workerType !== 'process';
    this.encoderThreadCount = Math.min(MAX_ENCODER_THREADS, options.maxThreadCount ?? availableParallelism());
    if (this.isThread) process.on('exit', this.waitForRuntime);
  }

  tokenize(words: readonly string[]): Promise<Subwords[]> {
    return this.runTask('tokenize', [this.files.getFile('tokenizer.json'), words]);
  }

  async runGraph<Name extends GraphName>(
    name: Name,
    inputs: Graphs[Name]['inputs'],
  ): Promise<Graphs[Name]['outputs']> {
    const threadCount = name === 'encoder' ? this.encoderThreadCount : 1;
    Atomics.store(this.busyFlag, 0, +(this.isThread && !this.isDisposed));
    const outputs = await this.runTask('runGraph', [
      this.files.getFile(`${name}.onnx`),
      threadCount,
      inputs,
      this.isThread ? this.busyFlag : new Int32Array(1),
    ]);
    return outputs as Graphs[Name]['outputs'];
  }

  async readVectors(ids: readonly number[]): Promise<Int8Array | undefined> {
    const { vectorCache } = this.options;
    return vectorCache && this.runTask('readVectors', [vectorCache, this.getCacheKey(ids)]);
  }

  async writeVectors(ids: readonly number[], vectors: Int8Array): Promise<void> {
    const { vectorCache } = this.options;
    if (vectorCache) await this.runTask('writeVectors', [vectorCache, this.getCacheKey(ids), vectors]);
  }

  dispose(): Promise<void> {
    this.isDisposed = true;
    process.off('exit', this.waitForRuntime);
    this.waitForRuntime();
    return this.pool.terminate();
  }

  /** Stopping the thread during a call to ONNX Runtime aborts the process. */
  private readonly waitForRuntime = (): void => {
    Atomics.wait(this.busyFlag, 0, 1, EXIT_TIMEOUT_MS);
  };

  /** Another release may have other windows, and its runtime or another platform's may round differently. */
  private getCacheKey(ids: readonly number[]): string {
    const { checksum } = this.files.getFile('encoder.onnx');
    return `${checksum} ${version} ${process.platform} ${process.arch} ${ids.join()}`;
  }

  private async runTask<Name extends keyof InferenceTasks>(
    name: Name,
    args: Parameters<InferenceTasks[Name]>,
  ) {
    // The pool would start another thread, which would keep the process alive.
    if (this.isDisposed) throw new Error(`${name}: the inference backend is disposed`);
    try {
      return await this.pool.runTask(name, args);
    } catch (error) {
      throw error instanceof InputError ? new TransformerUnavailableError(error.message) : error;
    }
  }
}
