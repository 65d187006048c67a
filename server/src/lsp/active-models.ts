import { MessageType } from 'vscode-languageserver';
import { runInWorker } from '../api/worker-client';
import { catchInputError, InputError } from '../errors/input-error';
import { getLanguage, LANGUAGES } from '../languages';
import { getModelModificationTime, hasRetrainedModel } from '../storage/models/manifest';
import type { ModelLocation } from '../storage/models/model-history';
import type { CustomModel, ModelRegistry } from '../storage/models/model-registry';
import { loadRetrainedModel, OutdatedModelError } from '../storage/models/retrained-model';
import type { WorkspaceStorage } from '../storage/workspace-storage';
import type { ClientUi } from './client-ui';
import type { Logger } from './logger';

interface CacheEntry {
  readonly key: string;
  readonly activeModels: ReadonlyMap<string, ModelLocation>;
  readonly registry: ModelRegistry;
}

/** The models of each storage, synchronised with the disk. One that fails to load falls back to the bundled model. */
export class ActiveModels {
  private readonly cache = new WeakMap<WorkspaceStorage, CacheEntry>();
  private readonly rebuiltDirectories = new Set<string>();

  constructor(
    readonly bundled: ModelRegistry,
    private readonly ui: ClientUi,
    private readonly logger: Logger,
    private readonly refresh: () => void,
  ) {}

  /** Checks the disk and reports deleted models. Returns the same object until a model is selected, replaced or deleted. */
  loadRegistry(storage: WorkspaceStorage | undefined): ModelRegistry {
    return storage ? this.synchronize(storage).registry : this.bundled;
  }

  /** The selected models that exist, by language code. */
  loadActiveModels(storage: WorkspaceStorage): ReadonlyMap<string, ModelLocation> {
    return this.synchronize(storage).activeModels;
  }

  /** `selection` is as for `ModelHistory.writeSelection`. */
  selectModel(storage: WorkspaceStorage, language: string, selection: string | undefined): void {
    storage.ensureDirectory();
    storage.models.writeSelection(language, selection);
    this.logger.info(`Selected model for ${language}: ${selection ?? 'default'}`);
    this.invalidate(storage);
  }

  invalidate(storage: WorkspaceStorage): void {
    this.evict(storage);
    this.refresh();
  }

  private synchronize(storage: WorkspaceStorage): CacheEntry {
    const cached = this.cache.get(storage);
    let selectedModels = [...storage.models.getSelectedModels().values()];
    if (cached?.key === computeCacheKey(selectedModels)) return cached;

    // The selection file may have been deleted with the model, so the cached models are checked too.
    const deletedModels = [...(cached?.activeModels.values() ?? []), ...selectedModels].filter(isDeleted);
    // Clearing the selection reports a deletion only once. On a read-only disk it recurs in each session.
    for (const { language } of selectedModels.filter(isDeleted)) {
      catchInputError(() => storage.models.writeSelection(language, undefined));
    }
    selectedModels = [...storage.models.getSelectedModels().values()];
    const activeModels = indexByLanguage(selectedModels.filter((model) => !isDeleted(model)));
    for (const { language, name, isShared } of indexByLanguage(deletedModels).values()) {
      const { name: languageName } = getLanguage(language);
      const subject = isShared ? `shared ${languageName} model` : `${languageName} model ${name}`;
      this.ui.showMessage(
        `The ${subject} was deleted. ${describeFallback(language, activeModels.get(language))}`,
      );
    }

    const loaders = new Map(
      [...activeModels].map(([code, model]) => [code, () => this.loadModel(storage, model)]),
    );
    const registry = loaders.size > 0 ? this.bundled.withModels(loaders) : this.bundled;
    const entry = { key: computeCacheKey(selectedModels), activeModels, registry };
    this.evict(storage);
    this.cache.set(storage, entry);
    return entry;
  }

  private evict(storage: WorkspaceStorage): void {
    const registry = this.cache.get(storage)?.registry;
    this.cache.delete(storage);
    if (registry !== this.bundled) void registry?.dispose();
  }

  private loadModel(storage: WorkspaceStorage, location: ModelLocation): CustomModel | undefined {
    const { language, name, directory, isShared } = location;
    this.logger.info(`Loading model ${directory}`);
    const model = catchInputError(() => loadRetrainedModel(directory, this.bundled));
    if (!(model instanceof InputError)) {
      if (model.language === language) return { ...model, name };
      this.showFallbackWarning(
        language,
        `${directory}: expected a model for "${language}", got "${model.language}"`,
      );
    } else if (!(model instanceof OutdatedModelError) || this.rebuiltDirectories.has(directory)) {
      this.showFallbackWarning(language, model.message);
    } else if (isShared) {
      this.showFallbackWarning(
        language,
        `${model.message}; whoever trained it can share it again from this release`,
      );
    } else {
      this.rebuiltDirectories.add(directory);
      this.rebuildModel(storage, location).catch((error: unknown) =>
        this.showFallbackWarning(language, (error as Error).message),
      );
    }
    return undefined;
  }

  private async rebuildModel(storage: WorkspaceStorage, { name, directory }: ModelLocation): Promise<void> {
    storage.ensureDirectory();
    await this.ui.withProgress(`Rebuilding the model ${name} for this release`, (progress, signal) =>
      runInWorker('rebuild', directory, this.bundled, progress, signal),
    );
    this.invalidate(storage);
  }

  private showFallbackWarning(language: string, message: string): void {
    this.ui.showMessage(`${message}. ${describeFallback(language)}`, MessageType.Warning);
  }
}

const isDeleted = ({ directory }: ModelLocation) => !hasRetrainedModel(directory);

function indexByLanguage(models: readonly ModelLocation[]): Map<string, ModelLocation> {
  return new Map(models.map((model) => [model.language, model]));
}

function computeCacheKey(models: readonly ModelLocation[]): string {
  return JSON.stringify(
    models.map(({ language, directory }) => [language, directory, getModelModificationTime(directory)]),
  );
}

function describeFallback(language: string, fallback?: ModelLocation): string {
  if (fallback) return `The ${fallback.name} model is used instead.`;
  return LANGUAGES.has(language)
    ? 'The bundled model is used instead.'
    : `${getLanguage(language).name} text is not analysed, since it has no bundled model.`;
}
