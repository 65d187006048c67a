import type { ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { MessagePort } from 'node:worker_threads';
import { pool, type Pool, type Promise as WorkerPromise } from 'workerpool';
import { InputError, NoTrainingDataError } from '../errors/input-error';
import type { TaskResponse, TaskTable } from './worker-protocol';

export interface TaskOptions<Event> {
  /** Receives what the task passes to workerpool's `workerEmit`. */
  readonly onEvent?: (event: Event) => void;
  /** The ports among the arguments. */
  readonly transfer?: MessagePort[];
}

export type WorkerType = 'thread' | 'process';

/**
 * A typed pool of threads or child processes, started on demand, whose script calls `registerTasks`. A child process
 * keeps its parent alive only during a task, and exits with it.
 */
export class WorkerPool<Tasks extends TaskTable, Event = never> {
  private readonly threads: Pool;
  private pendingCount = 0;

  constructor(
    scriptUrl: URL,
    maxWorkerCount = 1,
    private readonly workerType: WorkerType = 'thread',
  ) {
    this.threads = pool(fileURLToPath(scriptUrl), {
      workerType,
      maxWorkers: maxWorkerCount,
      // Messages are structured clones, as between threads.
      forkOpts: { serialization: 'advanced' },
      // In milliseconds. A thread in a synchronous computation never answers the request to exit.
      workerTerminateTimeout: 1,
    });
  }

  /** Rejects with the task's error, and keeps the class of an `InputError`. */
  async runTask<Name extends keyof Tasks>(
    name: Name,
    args: Parameters<Tasks[Name]>,
    { onEvent, transfer }: TaskOptions<Event> = {},
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const response = (await this.keepAliveUntil(
      this.threads.exec('runTask', [name, args], { on: onEvent, transfer }),
    )) as TaskResponse;
    if ('result' in response) return response.result as Awaited<ReturnType<Tasks[Name]>>;
    const { message, isNoTrainingData } = response.inputError;
    throw isNoTrainingData ? new NoTrainingDataError(message) : new InputError(message);
  }

  /** Rejects the unfinished tasks, and resolves when every thread has exited. */
  async terminate(): Promise<void> {
    await this.keepAliveUntil(this.threads.terminate(true));
  }

  private async keepAliveUntil(operation: WorkerPromise<unknown>): Promise<unknown> {
    this.pendingCount++;
    this.updateReferences();
    try {
      return await operation;
    } finally {
      this.pendingCount--;
      this.updateReferences();
    }
  }

  private updateReferences(): void {
    if (this.workerType !== 'process') return;
    const method = this.pendingCount > 0 ? 'ref' : 'unref';
    // workerpool has no public access to its workers.
    for (const { worker } of this.threads['workers'] as { worker: ChildProcess | null }[]) {
      worker?.[method]();
      worker?.channel?.[method]();
    }
  }
}
