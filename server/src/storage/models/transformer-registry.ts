import type { Engine } from '../../discourse/engine';
import { TaskScheduler } from '../../discourse/task-scheduler';
import { TransformerEngine } from '../../engines/transformer/engine';
import { getLanguage } from '../../languages';
import { type InferenceOptions, WorkerInferenceBackend } from '../../runtime/inference/backend';
import { ModelRegistry } from './model-registry';
import type { TransformerFiles } from './transformer-files';

/** Serves each language of one transformer model. The engines share its backend. */
export class TransformerRegistry extends ModelRegistry {
  private readonly scheduler = new TaskScheduler();

  constructor(
    bundledDirectory: string,
    private readonly files: TransformerFiles,
    private readonly backend = new WorkerInferenceBackend(files),
  ) {
    super(bundledDirectory, Object.keys(files.manifest.languages));
  }

  override usesTransformer(): boolean {
    return true;
  }

  override async dispose(): Promise<void> {
    await super.dispose();
    await this.backend.dispose();
  }

  protected override createBundledEngine(code: string): Promise<Engine> {
    const { maskId, languages, trainingFingerprints } = this.files.manifest;
    const labels = this.files.readLabels();
    const model = {
      backend: this.backend,
      labels,
      maskId,
      parameters: languages[code],
      trainingFingerprints,
    };
    return Promise.resolve(new TransformerEngine(model, getLanguage(code), this.scheduler));
  }
}

export function openTransformerRegistry(
  bundledDirectory: string,
  files: TransformerFiles,
  options: InferenceOptions,
): TransformerRegistry {
  return new TransformerRegistry(
    bundledDirectory,
    files,
    new WorkerInferenceBackend(files, undefined, options),
  );
}
