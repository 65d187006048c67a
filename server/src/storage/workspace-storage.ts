import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import envPaths from 'env-paths';
import { AnnotationPaths, getContainedPath } from './annotations/annotation-paths';
import { ignoreInGit } from './git/gitignore';
import { ModelHistory } from './models/model-history';

export const STORAGE_DIRECTORY_NAME = '.discourse';

/** Directories are not ignored, since git could not then re-include a file below them. */
const IGNORE_RULES = ['# Every file is local unless a later rule shares it.', '*', '!*/'];

/** The paths of a workspace's annotations and models. Nothing is created on disk before `ensureDirectory`. */
export class WorkspaceStorage {
  /** The annotations that were made without an annotator name. */
  readonly annotations: AnnotationPaths;
  /** Has a directory of annotations for each named annotator. */
  readonly annotatorsDirectory: string;
  readonly models: ModelHistory;
  /** Every corpus file here is training data. */
  readonly corporaDirectory: string;
  /** The user's lexical patterns, in a file for each language. */
  readonly patternsDirectory: string;
  readonly selfTrainingDirectory: string;
  readonly experimentsDirectory: string;
  /** Stale corrections and undo histories, which quote deleted text and are never shared. */
  readonly localDirectory: string;
  readonly directory: string;

  /** `root` is a workspace folder. Without it, the storage is in the user's data directory. */
  constructor(readonly root?: string) {
    this.directory =
      root === undefined
        ? envPaths('discourse-lens', { suffix: '' }).data
        : join(root, STORAGE_DIRECTORY_NAME);
    this.models = new ModelHistory(join(this.directory, 'models'));
    this.localDirectory = join(this.directory, 'local');
    this.annotations = new AnnotationPaths(join(this.directory, 'annotations'), this.localDirectory, root);
    this.annotatorsDirectory = join(this.directory, 'annotators');
    this.corporaDirectory = join(this.directory, 'corpora');
    this.patternsDirectory = join(this.directory, 'patterns');
    this.selfTrainingDirectory = join(this.directory, 'self-training');
    this.experimentsDirectory = join(this.directory, 'experiments');
  }

  /** Ignores the case of `annotator`, since two directories that differ only in case collide on macOS and Windows. */
  getAnnotations(annotator: string | undefined): AnnotationPaths {
    if (annotator === undefined) return this.annotations;
    const names = this.listAnnotatorNames();
    const foldName = (name: string) => name.normalize().toLowerCase();
    const existingName = names.includes(annotator)
      ? annotator
      : names.find((name) => foldName(name) === foldName(annotator));
    return this.createAnnotatorPaths(existingName ?? annotator);
  }

  /** Returns the annotations without a name, and then those of each annotator. */
  listAnnotations(): AnnotationPaths[] {
    return [this.annotations, ...this.listAnnotatorNames().map((name) => this.createAnnotatorPaths(name))];
  }

  /** Returns the annotations whose directory is or contains the absolute `path`. */
  findOwner(path: string): AnnotationPaths | undefined {
    if (getContainedPath(this.annotations.directory, path) !== undefined) return this.annotations;
    const name = getContainedPath(this.annotatorsDirectory, path)?.split(sep)[0];
    return name ? this.createAnnotatorPaths(name) : undefined;
  }

  /** Resolves a path from the settings against the workspace folder. */
  resolvePath(path: string): string {
    return resolve(this.root ?? this.directory, path);
  }

  /** Creates the directory and makes git ignore its files. Call it before writing there. */
  ensureDirectory(): void {
    ignoreInGit(this.directory, IGNORE_RULES);
  }

  private listAnnotatorNames(): string[] {
    if (!existsSync(this.annotatorsDirectory)) return [];
    return readdirSync(this.annotatorsDirectory, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => name)
      .sort();
  }

  private createAnnotatorPaths(name: string): AnnotationPaths {
    // No document maps to `_annotators_`, since `getMirrorPath` escapes such names.
    const localDirectory = join(this.localDirectory, '_annotators_', name);
    return new AnnotationPaths(join(this.annotatorsDirectory, name), localDirectory, this.root, name);
  }
}

/** Returns the storages that exist in the directories above `path`, the nearest first. */
export function findAncestorStorages(path: string): WorkspaceStorage[] {
  const root = dirname(path);
  if (root === path) return [];
  return [
    ...(existsSync(join(root, STORAGE_DIRECTORY_NAME)) ? [new WorkspaceStorage(root)] : []),
    ...findAncestorStorages(root),
  ];
}
