import { InputError } from '../errors/input-error';
import type { InferenceOptions } from '../runtime/inference/backend';
import { isDirectoryOnDisk } from '../storage/files/read-files';
import { hasRetrainedModel } from '../storage/models/manifest';
import { hasModelFiles, loadModel } from '../storage/models/model-files';
import type { ModelRegistry } from '../storage/models/model-registry';
import { loadRetrainedModel, OutdatedModelError } from '../storage/models/retrained-model';
import { hasTransformerModel, TransformerFiles } from '../storage/models/transformer-files';
import type { ProgressCallback } from '../training/adaptation/retrain';

export interface RebuildCallbacks {
  readonly onRebuild: (message: string) => void;
  readonly onProgress: ProgressCallback;
}

/** Returns a registry that contains only the model in `directory`, which is first rebuilt if it is outdated. */
export async function openCustomModel(
  directory: string,
  bundledModels: ModelRegistry,
  callbacks: RebuildCallbacks,
  inferenceOptions: InferenceOptions = {},
): Promise<ModelRegistry> {
  if (hasTransformerModel(directory)) {
    const { openTransformerRegistry } = await import('../storage/models/transformer-registry');
    return openTransformerRegistry(
      bundledModels.bundledDirectory,
      new TransformerFiles(directory),
      inferenceOptions,
    );
  }
  const model = await loadCustomModel(directory, bundledModels, callbacks);
  return bundledModels.withModels(new Map([[model.language, () => model]]), true);
}

async function loadCustomModel(
  directory: string,
  bundledModels: ModelRegistry,
  { onRebuild, onProgress }: RebuildCallbacks,
) {
  if (!hasRetrainedModel(directory)) {
    if (isDirectoryOnDisk(directory) && hasModelFiles(directory)) return loadModel(directory);
    throw new InputError(
      `${directory}: no model found; --model expects a directory that train or self-train wrote`,
    );
  }
  try {
    return loadRetrainedModel(directory, bundledModels);
  } catch (error) {
    if (!(error instanceof OutdatedModelError)) throw error;
    onRebuild(`${error.message}, so it is rebuilt from its documents.`);
    await (await import('./training')).rebuildOutdatedModel(directory, bundledModels, onProgress);
    return loadRetrainedModel(directory, bundledModels);
  }
}
