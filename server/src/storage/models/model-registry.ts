import { join } from 'node:path';
import type { Engine, EngineChoice } from '../../discourse/engine';
import { LinearAnalyzer } from '../../engines/linear/analyzer';
import { LinearEngine } from '../../engines/linear/engine';
import type { LinearEngineModel } from '../../engines/linear/model';
import { getLanguage, LANGUAGES } from '../../languages';
import { getLanguageName, normalizeLanguageTag } from '../../languages/generic';
import type { identifyLanguage } from '../../languages/identify';
import type { ProseBlock } from '../../text/prose-block';
import { InputError, catchInputError } from '../../errors/input-error';
import { loadModel, type StoredModel } from './model-files';

export const AUTO_LANGUAGE = 'auto';

/** A model that the user trained. Code outside the registry only passes it on. */
export type CustomModel = LinearEngineModel;

/** By language code. If a loader returns undefined, the bundled model is used. */
export type ModelLoaders = ReadonlyMap<string, () => CustomModel | undefined>;

interface Overlay {
  readonly base: ModelRegistry;
  readonly loaders: ModelLoaders;
  readonly engineChoice: EngineChoice;
}

/**
 * Creates the engine of each language on first use. No other module outside the trainers knows the kinds of engine.
 * This class has the linear models; `BundledRegistry` adds the transformer.
 */
export class ModelRegistry {
  private readonly engines = new Map<string, Promise<Engine | undefined>>();
  private readonly ownedEngines: Engine[] = [];
  private readonly bundledModels = new Map<string, StoredModel | InputError>();
  private readonly bundledAnalyzers = new Map<string, LinearAnalyzer>();

  constructor(
    readonly bundledDirectory: string,
    readonly languageCodes: readonly string[] = [...LANGUAGES.keys()],
    private readonly overlay?: Overlay,
  ) {}

  /** Returns a registry in which `loaders` take precedence. If `isExclusive`, it offers only their languages. */
  withModels(loaders: ModelLoaders, isExclusive = false): ModelRegistry {
    const languageCodes = new Set([...(isExclusive ? [] : this.languageCodes), ...loaders.keys()]);
    const overlay: Overlay = { base: this, loaders, engineChoice: 'auto' };
    return new ModelRegistry(this.bundledDirectory, [...languageCodes], overlay);
  }

  /** Returns a view in which the bundled models run on `engineChoice`. A user's model keeps its own engine. */
  withEngine(engineChoice: EngineChoice): ModelRegistry {
    if (engineChoice === 'auto') return this;
    const overlay: Overlay = { base: this, loaders: new Map(), engineChoice };
    return new ModelRegistry(this.bundledDirectory, this.languageCodes, overlay);
  }

  /** Whether the language `code` runs on the transformer. Throws if `choice` asks for a transformer that is missing. */
  usesTransformer(code: string, choice: EngineChoice = 'auto'): boolean {
    if (!this.overlay || this.overlay.loaders.has(code)) return false;
    return this.overlay.base.usesTransformer(code, resolveChoice(choice, this.overlay));
  }

  /** `language` is a language tag, or `AUTO_LANGUAGE` for the code that `identify` returns for `blocks`. */
  async getEngine(
    language: string,
    blocks: readonly ProseBlock[] = [],
    identify?: typeof identifyLanguage,
  ): Promise<Engine> {
    const isAuto = language === AUTO_LANGUAGE;
    // Imported on demand, since loading the classifier takes about 0.1 s.
    const code = isAuto
      ? (identify ?? (await import('../../languages/identify')).identifyLanguage)(blocks, this.languageCodes)
      : (normalizeLanguageTag(language) ?? language);
    const engine = await this.loadEngine(code, 'auto');
    if (engine) return engine;
    const otherCodes = this.languageCodes.filter((other) => other !== code);
    throw new NoModelError(code, isAuto ? (getLanguageName(code) ?? code) : `"${language}"`, otherCodes);
  }

  /** Disposes the engines that this registry created, but not those of the registry that it overlays. */
  async dispose(): Promise<void> {
    await Promise.allSettled(this.engines.values());
    await Promise.all(this.ownedEngines.splice(0).map((engine) => engine.dispose()));
  }

  /** Returns undefined if the language has no bundled model. A corrupt model is read only once. */
  loadBundledModel(code: string): StoredModel | undefined {
    if (this.overlay) return this.overlay.base.loadBundledModel(code);
    if (!LANGUAGES.has(code)) return undefined;
    const model =
      this.bundledModels.get(code) ?? catchInputError(() => loadModel(join(this.bundledDirectory, code)));
    this.bundledModels.set(code, model);
    if (model instanceof InputError) throw model;
    return model;
  }

  /** Returns the synchronous analyzer of a bundled model, for the linear engine's trainers. */
  getAnalyzer(code: string): LinearAnalyzer {
    const model = this.loadBundledModel(code);
    if (!model) throw new NoModelError(code, `"${code}"`, [...LANGUAGES.keys()]);
    const analyzer = this.bundledAnalyzers.get(code) ?? new LinearAnalyzer(getLanguage(code), model);
    this.bundledAnalyzers.set(code, analyzer);
    return analyzer;
  }

  protected createBundledEngine(code: string): Promise<Engine> {
    return Promise.resolve(new LinearEngine(this.getAnalyzer(code)));
  }

  protected async loadEngine(code: string, choice: EngineChoice): Promise<Engine | undefined> {
    if (!this.languageCodes.includes(code)) return undefined;
    const engine = this.engines.get(code) ?? this.createEngine(code);
    this.engines.set(code, engine);
    return (await engine) ?? this.overlay?.base.loadEngine(code, resolveChoice(choice, this.overlay));
  }

  /** Returns undefined if the engine is that of the overlaid registry. */
  private async createEngine(code: string): Promise<Engine | undefined> {
    const model = this.overlay?.loaders.get(code)?.();
    if (this.overlay && !model) return undefined;
    const engine = model
      ? new LinearEngine(new LinearAnalyzer(getLanguage(code), model))
      : await this.createBundledEngine(code);
    this.ownedEngines.push(engine);
    return engine;
  }
}

/** The outermost explicit choice takes precedence. */
function resolveChoice(choice: EngineChoice, { engineChoice }: Overlay): EngineChoice {
  return choice === 'auto' ? engineChoice : choice;
}

export class NoModelError extends InputError {
  constructor(
    readonly code: string,
    readonly languageName: string,
    availableCodes: readonly string[],
  ) {
    const available = availableCodes.map((other) => `${getLanguage(other).name} (${other})`).join(', ');
    super(`there is no model for ${languageName}, only for ${available}`);
  }
}
