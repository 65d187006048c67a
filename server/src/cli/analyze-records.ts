// `analyze` for JSON Lines input.
import { createReadStream } from 'node:fs';
import { InputError } from '../errors/input-error';
import { readLineChunks, type StreamLine } from '../storage/files/line-stream';
import { toInputError } from '../storage/files/path-errors';
import { AUTO_LANGUAGE, type ModelRegistry } from '../storage/models/model-registry';
import { analyzeBatch, type Batch, type BatchOptions, type BatchResult } from './analyze-batch';
import { STANDARD_INPUT } from './analyze-file';
import { planWorkers } from './analyze-plan';
import { type ModelOptions, openModelRegistry, reportError, writeStdout } from './support/context';

export type AnalyzeRecordsOptions = BatchOptions & ModelOptions;

/** A batch of this many characters amortises a worker's message and a write, and still ends soon. */
const BATCH_LENGTH = 8000;

export async function runAnalyzeRecords(
  files: readonly string[],
  options: AnalyzeRecordsOptions,
): Promise<void> {
  const registry = await openModelRegistry(options);
  // A language without a model would fail every record.
  if (options.language !== AUTO_LANGUAGE && !registry.languageCodes.includes(options.language)) {
    await registry.getEngine(options.language);
  }
  for (const file of files) {
    try {
      await writeResults(file, analyzeBatches(file, registry, options));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      reportError(error.message);
    } finally {
      // After a failure, the read-ahead may still be waiting for input.
      if (file === STANDARD_INPUT) process.stdin.destroy();
    }
  }
}

async function writeResults(file: string, results: AsyncIterable<BatchResult>): Promise<void> {
  let firstError: string | undefined;
  let errorCount = 0;
  let totalCount = 0;
  for await (const { stdout, errors, recordCount } of results) {
    await writeStdout(stdout);
    firstError ??= errors.at(0);
    errorCount += errors.length;
    totalCount += recordCount;
  }
  if (firstError === undefined) return;
  const name = file === STANDARD_INPUT ? 'standard input' : file;
  reportError(`${name}: ${errorCount} of ${totalCount} record(s) failed, the first at ${firstError}`);
}

async function* analyzeBatches(
  file: string,
  registry: ModelRegistry,
  options: AnalyzeRecordsOptions,
): AsyncGenerator<BatchResult> {
  const batches = readBatches(file);
  const plan = planWorkers([file], registry, options);
  if (plan.workerCount > 1) {
    yield* (await import('./analyze-pool')).analyzeBatchesInWorkers(batches, options, plan);
  } else for await (const batch of batches) yield await analyzeBatch(batch, registry, options);
}

/** A batch has only lines that have arrived, so a caller that waits for each answer gets it. */
async function* readBatches(file: string): AsyncGenerator<Batch> {
  const input = file === STANDARD_INPUT ? process.stdin : createReadStream(file);
  try {
    for await (const lines of readLineChunks(input)) {
      let batchLines: StreamLine[] = [];
      let length = 0;
      for (const [index, line] of lines.entries()) {
        batchLines.push(line);
        length += line.text.length;
        if (length < BATCH_LENGTH && index < lines.length - 1) continue;
        yield { file, lines: batchLines };
        [batchLines, length] = [[], 0];
      }
    }
  } catch (error) {
    throw toInputError(file, error);
  }
}
