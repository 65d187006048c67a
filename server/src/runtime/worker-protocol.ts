/** A worker thread's tasks by name. Their arguments and results must be structured-cloneable. */
export type TaskTable = Record<string, (...args: never[]) => unknown>;

/** workerpool turns every thrown error into a plain `Error`, so an `InputError` is returned as data. */
export type TaskResponse =
  | { readonly result: unknown }
  | { readonly inputError: { readonly message: string; readonly isNoTrainingData: boolean } };
