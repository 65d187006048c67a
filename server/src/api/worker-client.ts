import { MessageChannel } from 'node:worker_threads';
import type { ModelRegistry } from '../storage/models/model-registry';
import type { ProgressCallback } from '../training/adaptation/retrain';
import type { SelfTrainingEvent } from './self-training';
import type { WorkerEvent, WorkerTasks } from './worker';

/** Relative to the built files in `dist/`. */
const WORKER_URL = new URL('worker.mjs', import.meta.url);

/**
 * Runs a job in a new thread, and settles after that thread has exited. Aborting `signal` terminates the thread, and
 * the result is undefined. The exception is `selfTrain`, which finishes its batch and returns its result.
 */
export async function runInWorker<Name extends keyof WorkerTasks>(
  name: Name,
  input: Parameters<WorkerTasks[Name]>[0],
  { bundledDirectory }: ModelRegistry,
  onProgress: ProgressCallback,
  signal?: AbortSignal,
  onSelfTrainingEvent?: (event: SelfTrainingEvent) => void,
): Promise<Awaited<ReturnType<WorkerTasks[Name]>> | undefined> {
  const { WorkerPool } = await import('../runtime/worker-pool');
  const pool = new WorkerPool<WorkerTasks, WorkerEvent>(WORKER_URL);
  // workerpool's own cancellation discards the task's result, so a graceful stop has its own channel.
  const { port1: stopSender, port2: stopReceiver } = new MessageChannel();
  const cancellation = Promise.withResolvers<undefined>();
  const onAbort = () =>
    name === 'selfTrain' ? stopSender.postMessage('stop') : cancellation.resolve(undefined);
  if (signal?.aborted) onAbort();
  signal?.addEventListener('abort', onAbort);
  try {
    const result = pool.runTask(
      name,
      [input, bundledDirectory, stopReceiver] as Parameters<WorkerTasks[Name]>,
      {
        transfer: [stopReceiver],
        onEvent: (event) =>
          'step' in event ? onProgress(event.step, event.fraction) : onSelfTrainingEvent?.(event),
      },
    );
    return await Promise.race([result, cancellation.promise]);
  } finally {
    signal?.removeEventListener('abort', onAbort);
    await pool.terminate();
  }
}
