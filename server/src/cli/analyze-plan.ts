import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { sum } from 'd3-array';
import { normalizeLanguageTag } from '../languages/generic';
import type { WorkerType } from '../runtime/worker-pool';
import { AUTO_LANGUAGE, type ModelRegistry } from '../storage/models/model-registry';
import type { ModelOptions } from './support/context';

/** Each worker loads its own model and warms up its own JIT, which is amortised only over this much text. */
const BYTES_PER_WORKER = { linear: 400_000, transformer: 30_000 };
const MAX_WORKER_COUNT = 8;

export interface WorkerPlan {
  /** Below 2, the main thread does the work. */
  readonly workerCount: number;
  readonly workerType: WorkerType;
}

/** Standard input has no known size, so it gets workers only by `jobs`. */
export function planWorkers(
  files: readonly string[],
  registry: ModelRegistry,
  { language, jobs }: ModelOptions,
): WorkerPlan {
  const usesTransformer = getLanguageCodes(registry, language).some((code) => registry.usesTransformer(code));
  return {
    workerCount: jobs ?? chooseWorkerCount(files, usesTransformer),
    // ONNX Runtime can be loaded only once in a process.
    workerType: usesTransformer ? 'process' : 'thread',
  };
}

function getLanguageCodes({ languageCodes }: ModelRegistry, language: string): readonly string[] {
  if (language === AUTO_LANGUAGE) return languageCodes;
  return languageCodes.filter((code) => code === normalizeLanguageTag(language));
}

function chooseWorkerCount(files: readonly string[], usesTransformer: boolean): number {
  const bytes = sum(files, (file) => (existsSync(file) ? statSync(file).size : 0));
  const bytesPerWorker = BYTES_PER_WORKER[usesTransformer ? 'transformer' : 'linear'];
  return Math.min(MAX_WORKER_COUNT, availableParallelism(), Math.floor(bytes / bytesPerWorker));
}
