// The worker's side of a `WorkerPool`.
import { worker } from 'workerpool';
import { InputError, NoTrainingDataError } from '../errors/input-error';
import type { TaskResponse, TaskTable } from './worker-protocol';

/** Call it once, in the entry point of a worker thread. */
export function registerTasks(tasks: TaskTable): void {
  const runTask = async (name: string, args: never[]): Promise<TaskResponse> => {
    try {
      return { result: await tasks[name](...args) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return {
        inputError: { message: error.message, isNoTrainingData: error instanceof NoTrainingDataError },
      };
    }
  };
  worker({ runTask });
}
