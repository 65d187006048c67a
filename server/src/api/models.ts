// How the library, the command and the server open their models.
import { fileURLToPath } from 'node:url';
import type { EngineChoice } from '../discourse/engine';
import { InputError } from '../errors/input-error';
import type { InferenceOptions } from '../runtime/inference/backend';
import { getCacheDirectory } from '../storage/cache-directory';
import { BundledRegistry } from '../storage/models/bundled-registry';
import { ModelRegistry } from '../storage/models/model-registry';
import type { RebuildCallbacks } from './custom-model';

export interface EngineSelection extends Pick<InferenceOptions, 'workerType'> {
  readonly engine?: EngineChoice;
  /** The limit of the transformer's vector cache, in megabytes. */
  readonly cacheSize?: number;
  /** The number of cores to use. */
  readonly jobs?: number;
}

export interface ModelSelection extends EngineSelection {
  readonly model?: string;
}

/** The linear models, for the trainers. The path is relative to the built files in `dist/`. */
export const BUNDLED_MODELS = new ModelRegistry(fileURLToPath(new URL('../server/models', import.meta.url)));

const SILENT_CALLBACKS: RebuildCallbacks = { onRebuild: () => undefined, onProgress: () => undefined };

/** With `selection.model`, the registry contains only the model stored there. The caller disposes it. */
export async function openModels(
  selection: ModelSelection,
  callbacks = SILENT_CALLBACKS,
): Promise<ModelRegistry> {
  const { model, engine = 'auto' } = selection;
  const inferenceOptions = getInferenceOptions(selection);
  if (model === undefined) {
    return new BundledRegistry(BUNDLED_MODELS.bundledDirectory, inferenceOptions, engine);
  }
  const { openCustomModel } = await import('./custom-model');
  const registry = await openCustomModel(model, BUNDLED_MODELS, callbacks, inferenceOptions);
  const ownEngine = registry.usesTransformer(registry.languageCodes[0]) ? 'transformer' : 'linear';
  if (engine === 'auto' || engine === ownEngine) return registry;
  await registry.dispose();
  throw new InputError(`--engine ${engine}: the model in ${model} runs on the ${ownEngine} engine`);
}

function getInferenceOptions({ cacheSize = 0, jobs, workerType }: EngineSelection): InferenceOptions {
  const directory = getCacheDirectory('vectors');
  return {
    workerType,
    maxThreadCount: jobs,
    vectorCache: cacheSize > 0 ? { directory, maxBytes: cacheSize * 1e6 } : undefined,
  };
}
