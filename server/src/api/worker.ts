// The entry point of the thread that runs the language server's long jobs. See `runInWorker`.
import type { MessagePort } from 'node:worker_threads';
import { workerEmit } from 'workerpool';
import type { LabelScheme } from '../discourse/scheme/scheme';
import type { AnnotatedDocument } from '../discourse/types';
import type { ExportFormatName } from '../formats/format-names';
import { registerTasks } from '../runtime/worker-thread';
import { withPathContext } from '../storage/files/path-errors';
import { ModelRegistry } from '../storage/models/model-registry';
import type { ProgressCallback } from '../training/adaptation/retrain';
import type { ExperimentJob } from './experiment';
import type { SchemeSources } from './scheme-creation';
import type { SearchJob } from './search-job';
import type { SelfTrainingEvent, SelfTrainingJob } from './self-training';
import { rebuildOutdatedModel, runTrainingJob, trainUnlessAmbiguous } from './training';

export type WorkerEvent = { readonly step: string; readonly fraction: number } | SelfTrainingEvent;

const emitEvent = (event: WorkerEvent) => workerEmit(event);
const emitProgress: ProgressCallback = (step, fraction) => emitEvent({ step, fraction });

/** Adapts a job to arguments that can be sent to a thread. A message on `stopPort` aborts the job's signal. */
function createTask<Input, Result>(
  runJob: (
    input: Input,
    registry: ModelRegistry,
    onProgress: ProgressCallback,
    signal: AbortSignal,
  ) => Result,
) {
  return (input: Input, bundledDirectory: string, stopPort: MessagePort): Result => {
    const controller = new AbortController();
    stopPort.once('message', () => controller.abort());
    return runJob(input, new ModelRegistry(bundledDirectory), emitProgress, controller.signal);
  };
}

const TASKS = {
  train: createTask(runTrainingJob),
  trainUnlessAmbiguous: createTask(trainUnlessAmbiguous),
  rebuild: createTask(rebuildOutdatedModel),
  selfTrain: createTask(async (job: SelfTrainingJob, registry, _onProgress, signal) =>
    (await import('./self-training')).runSelfTrainingJob(job, registry, emitEvent, signal),
  ),
  experiment: createTask(async (job: ExperimentJob, registry, onProgress) =>
    (await import('./experiment')).runExperimentJob(job, registry, onProgress),
  ),
  createScheme: createTask(async (sources: SchemeSources, registry) =>
    (await import('./scheme-creation')).runSchemeJob(sources, registry),
  ),
  search: createTask(async (job: SearchJob, registry, onProgress, signal) =>
    (await import('./search-job')).runSearchJob(job, registry, onProgress, signal),
  ),
  exportDocument: createTask(
    async ({
      document,
      target,
      scheme,
    }: {
      document: AnnotatedDocument;
      target: ExportFormatName;
      scheme?: LabelScheme;
    }) => {
      const { exportCorpus } = await import('../formats/export');
      const { name } = document;
      return withPathContext(name, () =>
        exportCorpus(target, { documents: [document], pairSets: [], scheme }, name),
      );
    },
  ),
};
export type WorkerTasks = typeof TASKS;

registerTasks(TASKS);
