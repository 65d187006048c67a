import { Readable } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import { InputError } from '../errors/input-error';
import { WorkerPool } from '../runtime/worker-pool';
import type { Batch, BatchResult } from './analyze-batch';
import type { AnalyzeFileOptions, AnalyzeFileResult } from './analyze-file';
import type { WorkerPlan } from './analyze-plan';
import type { AnalyzeRecordsOptions } from './analyze-records';
import type { AnalyzeTasks } from './analyze-worker';

/** Relative to the built files in `dist/`. */
const WORKER_URL = new URL('analyze-worker.mjs', import.meta.url);
/** The read-ahead, so that one long input does not leave the other workers idle. */
const MAX_PENDING_INPUTS_PER_WORKER = 8;

export function analyzeFilesInWorkers(
  files: readonly string[],
  options: AnalyzeFileOptions,
  plan: WorkerPlan,
): AsyncGenerator<AnalyzeFileResult> {
  return mapInWorkers(files, plan, (file, pool) =>
    pool
      .runTask('analyzeFile', [file, options])
      .catch((error: unknown) => ({ errorMessage: `${file}: ${(error as Error).message}` })),
  );
}

export function analyzeBatchesInWorkers(
  batches: AsyncIterable<Batch>,
  options: AnalyzeRecordsOptions,
  plan: WorkerPlan,
): AsyncGenerator<BatchResult> {
  return mapInWorkers(batches, plan, (batch, pool) =>
    pool.runTask('analyzeBatch', [batch, options]).catch((error: unknown) => {
      throw new InputError(
        `${batch.file}: stopped at line ${batch.lines[0].number}: ${(error as Error).message}`,
      );
    }),
  );
}

/** Yields the results in the order of `inputs`, each without waiting for a later input. */
async function* mapInWorkers<Input, Result>(
  inputs: Iterable<Input> | AsyncIterable<Input>,
  { workerCount, workerType }: WorkerPlan,
  runTask: (input: Input, pool: WorkerPool<AnalyzeTasks>) => Promise<Result>,
): AsyncGenerator<Result> {
  // With every core busy, parallel garbage collection only adds contention.
  setFlagsFromString('--no-parallel-scavenge');
  const pool = new WorkerPool<AnalyzeTasks>(WORKER_URL, workerCount, workerType);
  try {
    yield* Readable.from(inputs).map((input: Input) => runTask(input, pool), {
      concurrency: MAX_PENDING_INPUTS_PER_WORKER * workerCount,
    }) as AsyncIterable<Result>;
  } finally {
    await pool.terminate();
  }
}
