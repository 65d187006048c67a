import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { catchInputError, InputError } from '../../errors/input-error';
import { writeFileAtomic } from '../files/atomic-write';
import { withPathContext } from '../files/path-errors';
import { hasRetrainedModel, type ModelManifest, readManifest } from './manifest';

const SELECTION_DIRECTORY = 'in-use';
const SHARED_DIRECTORY = 'shared-models';
const MODEL_NAME = /^\w[\w.-]*$/;
const LANGUAGE_CODE = /^[a-z]{2,3}$/;

/** The selection that overrides a shared model with the bundled one. It is not a valid model name. */
export const BUNDLED_SELECTION = '(bundled)';

/** A model that takes precedence over the bundled one. Its directory may have been deleted. */
export interface ModelLocation {
  readonly language: string;
  readonly name: string;
  readonly directory: string;
  readonly isShared: boolean;
}

/** A model's manifest, or the reason why it cannot be read. */
export interface ModelEntry {
  readonly name: string;
  readonly manifest?: ModelManifest;
  readonly problem?: string;
}

/**
 * The retrained models of a workspace. A local model's directory is written again only to rebuild it. Each
 * language's selection is a file of its own, so two windows never edit the same file. A language with no
 * selection uses its shared model if there is one, and otherwise the bundled one.
 */
export class ModelHistory {
  private readonly sharedDirectory: string;

  constructor(private readonly directory: string) {
    this.sharedDirectory = join(dirname(directory), SHARED_DIRECTORY);
  }

  /** The UTC time and a random suffix, so that two windows get different names. */
  createModelName(): string {
    const time = new Date().toISOString().slice(0, 16).replace('T', '-').replace(':', '');
    return `${time}-${randomBytes(2).toString('hex')}`;
  }

  getModelDirectory(name: string): string {
    if (!MODEL_NAME.test(name)) {
      throw new InputError(`invalid model name "${name}": expected letters, digits, "_", "." or "-"`);
    }
    return join(this.directory, name);
  }

  getSharedDirectory(language: string): string {
    return join(this.sharedDirectory, language);
  }

  /** Newest first. */
  listLocalModels(): ModelEntry[] {
    return listDirectory(this.directory, MODEL_NAME)
      .filter((name) => hasRetrainedModel(this.getModelDirectory(name)))
      .map((name) => readEntry(name, this.getModelDirectory(name)))
      .sort((a, b) => (b.manifest?.created ?? '').localeCompare(a.manifest?.created ?? ''));
  }

  /** Each entry's name is its language code. */
  listSharedModels(): ModelEntry[] {
    return this.listSharedLanguages().map((code) => readEntry(code, this.getSharedDirectory(code)));
  }

  /** By language code. A language that uses the bundled model is absent. */
  getSelectedModels(): Map<string, ModelLocation> {
    const models = new Map<string, ModelLocation>();
    for (const language of this.listSharedLanguages()) {
      const directory = this.getSharedDirectory(language);
      models.set(language, { language, name: 'shared', directory, isShared: true });
    }
    for (const language of listDirectory(join(this.directory, SELECTION_DIRECTORY), LANGUAGE_CODE)) {
      const name = this.readSelection(language) ?? '';
      if (MODEL_NAME.test(name)) {
        models.set(language, { language, name, directory: this.getModelDirectory(name), isShared: false });
      } else if (name === BUNDLED_SELECTION) models.delete(language);
    }
    return models;
  }

  /** A local model's name, `BUNDLED_SELECTION`, or undefined for the default. */
  readSelection(language: string): string | undefined {
    const path = join(this.directory, SELECTION_DIRECTORY, language);
    return existsSync(path) ? withPathContext(path, () => readFileSync(path, 'utf8').trim()) : undefined;
  }

  writeSelection(language: string, selection: string | undefined): void {
    const path = join(this.directory, SELECTION_DIRECTORY, language);
    if (selection === undefined) withPathContext(path, () => rmSync(path, { force: true }));
    else writeFileAtomic(path, `${selection}\n`);
  }

  private listSharedLanguages(): string[] {
    return listDirectory(this.sharedDirectory, LANGUAGE_CODE).filter((language) =>
      hasRetrainedModel(this.getSharedDirectory(language)),
    );
  }
}

function readEntry(name: string, directory: string): ModelEntry {
  const manifest = catchInputError(() => readManifest(directory));
  return manifest instanceof InputError ? { name, problem: manifest.message } : { name, manifest };
}

function listDirectory(directory: string, namePattern: RegExp): string[] {
  const names = existsSync(directory) ? withPathContext(directory, () => readdirSync(directory)) : [];
  return names.filter((name) => namePattern.test(name));
}
