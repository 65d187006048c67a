import { join } from 'node:path';
import type { Engine, EngineChoice } from '../../discourse/engine';
import { catchInputError, InputError } from '../../errors/input-error';
import { TransformerUnavailableError } from '../../errors/transformer-error';
import type { InferenceOptions } from '../../runtime/inference/backend';
import { ModelRegistry } from './model-registry';
import { hasTransformerModel, TransformerFiles } from './transformer-files';

const TRANSFORMER_DIRECTORY_NAME = 'transformer';

/** Adds the bundled transformer, if the installation has one, to the bundled linear models. */
export class BundledRegistry extends ModelRegistry {
  private readonly transformerDirectory = join(this.bundledDirectory, TRANSFORMER_DIRECTORY_NAME);
  private readonly hasTransformer = hasTransformerModel(this.transformerDirectory);
  private transformerFiles: TransformerFiles | InputError | undefined;
  private transformerRegistry: Promise<ModelRegistry> | undefined;

  /** `defaultChoice` applies where a caller chooses `auto`. */
  constructor(
    bundledDirectory: string,
    private readonly inferenceOptions: InferenceOptions = {},
    private readonly defaultChoice: EngineChoice = 'auto',
  ) {
    super(bundledDirectory);
  }

  override usesTransformer(code: string, requested: EngineChoice = 'auto'): boolean {
    const choice = requested === 'auto' ? this.defaultChoice : requested;
    if (choice === 'linear' || (choice === 'auto' && !this.hasTransformer)) return false;
    const { languages, defaultLanguages } = this.loadTransformerFiles().manifest;
    if (choice === 'auto') return defaultLanguages?.includes(code) ?? false;
    if (code in languages) return true;
    throw new TransformerUnavailableError(`its model does not cover the language "${code}"`);
  }

  override async dispose(): Promise<void> {
    await Promise.all([super.dispose(), (await this.transformerRegistry)?.dispose()]);
  }

  protected override async loadEngine(code: string, choice: EngineChoice): Promise<Engine | undefined> {
    if (!this.languageCodes.includes(code) || !this.usesTransformer(code, choice)) {
      return super.loadEngine(code, choice);
    }
    this.transformerRegistry ??= import('./transformer-registry').then(({ openTransformerRegistry }) =>
      openTransformerRegistry(this.bundledDirectory, this.loadTransformerFiles(), this.inferenceOptions),
    );
    return (await this.transformerRegistry).getEngine(code).catch((error: unknown) => {
      throw error instanceof InputError ? new TransformerUnavailableError(error.message) : error;
    });
  }

  /** Reads the manifest on first use, so that a damaged one does not affect the linear engine. */
  private loadTransformerFiles(): TransformerFiles {
    if (!this.hasTransformer) throw new TransformerUnavailableError('this installation has no model for it');
    const files = (this.transformerFiles ??= catchInputError(
      () => new TransformerFiles(this.transformerDirectory),
    ));
    if (files instanceof InputError) throw new TransformerUnavailableError(files.message);
    return files;
  }
}
