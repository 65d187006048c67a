import { type ModelSelection, openModels } from '../../api/models';
import { InputError } from '../../errors/input-error';
import type { ModelRegistry } from '../../storage/models/model-registry';
import type { InputOptions } from './options';

export { BUNDLED_MODELS, type EngineSelection } from '../../api/models';

export interface ModelOptions extends InputOptions, ModelSelection {
  readonly language: string;
}

let openedRegistry: ModelRegistry | undefined;

/** With `selection.model`, the registry contains only the model stored there. */
export async function openModelRegistry(selection: ModelSelection): Promise<ModelRegistry> {
  const callbacks = { onRebuild: console.error, onProgress: printProgress };
  return (openedRegistry = await openModels(selection, callbacks));
}

/** Stops the model's threads, which would keep the process alive. */
export async function closeModelRegistry(): Promise<void> {
  await openedRegistry?.dispose();
}

export function printProgress(step: string, fraction: number): void {
  console.error(`${String(Math.round(100 * fraction)).padStart(3)}% ${step}`);
}

/** Leaves the exit status unchanged. */
export function printWarning(message: string): void {
  console.error(`discourse-lens: warning: ${message}`);
}

/** Sets the exit status to 1, and lets the subcommand continue. */
export function reportError(message: string): void {
  console.error(`discourse-lens: ${message}`);
  process.exitCode = 1;
}

export async function reportInputErrors(operation: () => unknown): Promise<void> {
  try {
    await operation();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    reportError(error.message);
  }
}

/** Resolves when `text` is flushed, which applies backpressure from a slow pipe. */
export function writeStdout(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}
