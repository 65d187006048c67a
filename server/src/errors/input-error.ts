/** Invalid user input. The message is shown without a stack trace. */
export class InputError extends Error {}

export class NoTrainingDataError extends InputError {}

/** Returns the result of `operation`, or the `InputError` that it throws. Other errors propagate. */
export function catchInputError<T>(operation: () => T): T | InputError {
  try {
    return operation();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
