// The entry point of the workers of `analyze-pool.ts`.
import type { ModelSelection } from '../api/models';
import { registerTasks } from '../runtime/worker-thread';
import type { ModelRegistry } from '../storage/models/model-registry';
import { analyzeBatch, type Batch } from './analyze-batch';
import { analyzeFile, type AnalyzeFileOptions } from './analyze-file';
import type { AnalyzeRecordsOptions } from './analyze-records';
import { openModelRegistry } from './support/context';

let registry: Promise<ModelRegistry> | undefined;
const getRegistry = (selection: ModelSelection) =>
  (registry ??= openModelRegistry({ ...selection, jobs: 1 }));

const TASKS = {
  analyzeFile: async (file: string, options: AnalyzeFileOptions) =>
    analyzeFile(file, await getRegistry(options), options),
  analyzeBatch: async (batch: Batch, options: AnalyzeRecordsOptions) =>
    analyzeBatch(batch, await getRegistry(options), options),
};
export type AnalyzeTasks = typeof TASKS;

registerTasks(TASKS);
