import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { greatest } from 'd3-array';
import type { FileRename, WorkspaceFolder } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { catchInputError, InputError } from '../errors/input-error';
import { type AnnotationMove, moveAnnotationFiles } from '../storage/annotations/annotation-moves';
import {
  type AnnotationPaths,
  type DocumentLocation,
  getContainedPath,
} from '../storage/annotations/annotation-paths';
import { parseAnnotatorName } from '../storage/annotations/annotator-name';
import { findAncestorStorages, WorkspaceStorage } from '../storage/workspace-storage';

export function parseDocumentUri(uri: string): DocumentLocation {
  const { scheme, path, fsPath } = URI.parse(uri);
  return { scheme, path: scheme === 'file' ? fsPath : path };
}

/** Maps documents to their `.discourse` storage. An untrusted workspace has none. */
export class WorkspaceStorageRegistry {
  isTrusted = true;
  readonly userStorage = new WorkspaceStorage();
  private folderStorages: readonly WorkspaceStorage[] = [];
  /** An invalid name must not fall back to the annotations without a name, which other people may also write. */
  private annotator: string | InputError | undefined;
  private ownAnnotations = new WeakMap<WorkspaceStorage, AnnotationPaths>();

  /** Whether annotations can be read and written. */
  get canAnnotate(): boolean {
    return this.isTrusted && !(this.annotator instanceof InputError);
  }

  /** Takes the value of `discourse.annotator`, and throws if it is invalid. */
  setAnnotator(name: string): void {
    this.annotator = catchInputError(() => parseAnnotatorName(name, 'discourse.annotator'));
    this.ownAnnotations = new WeakMap();
    if (this.annotator instanceof InputError) throw this.annotator;
  }

  /** Returns the annotations that this editor shows and corrects. Throws if the annotator's name is invalid. */
  getOwnAnnotations(storage: WorkspaceStorage): AnnotationPaths {
    if (this.annotator instanceof InputError) throw this.annotator;
    const annotations = this.ownAnnotations.get(storage) ?? storage.getAnnotations(this.annotator);
    this.ownAnnotations.set(storage, annotations);
    return annotations;
  }

  /** Whether this editor keeps the files of `owner` in step with their documents: its own, and those without a name. */
  mayRewrite(storage: WorkspaceStorage, { annotator }: AnnotationPaths): boolean {
    return (
      annotator === undefined || (this.canAnnotate && annotator === this.getOwnAnnotations(storage).annotator)
    );
  }

  updateFolders(
    added: readonly Pick<WorkspaceFolder, 'uri'>[],
    removed: readonly WorkspaceFolder[] = [],
  ): void {
    const getRootPaths = (folders: typeof added) =>
      folders
        .map(({ uri }) => parseDocumentUri(uri))
        .flatMap(({ scheme, path }) => (scheme === 'file' ? path : []));
    const removedRoots = new Set<string | undefined>(getRootPaths(removed));
    this.folderStorages = [
      ...this.folderStorages.filter(({ root }) => !removedRoots.has(root)),
      ...getRootPaths(added).map((root) => new WorkspaceStorage(root)),
    ];
  }

  /** The storage of the innermost workspace folder that contains `uri`, else of the first folder, else the user's. */
  getStorage(uri: string | undefined): WorkspaceStorage | undefined {
    if (!this.isTrusted) return undefined;
    const { scheme, path } = parseDocumentUri(uri ?? 'untitled:');
    const containingStorages = this.folderStorages.filter(
      ({ root = '' }) => scheme === 'file' && getContainedPath(root, path) !== undefined,
    );
    return (
      greatest(containingStorages, ({ directory }) => directory.length) ??
      this.folderStorages.at(0) ??
      this.userStorage
    );
  }

  requireStorage(uri: string | undefined): WorkspaceStorage {
    const storage = this.getStorage(uri);
    if (!storage) throw new InputError('corrections and training need a trusted workspace');
    return storage;
  }

  get workspaceStorages(): readonly WorkspaceStorage[] {
    return this.folderStorages;
  }

  /** Returns the storages that may have own annotations for a document: of its ancestors, of the workspace, and the user's. */
  findAnnotatedStorages(uri: string): WorkspaceStorage[] {
    const { scheme, path } = parseDocumentUri(uri);
    const storages = [
      ...(scheme === 'file' ? findAncestorStorages(path) : []),
      ...this.folderStorages,
      this.userStorage,
    ];
    return [...new Map(storages.map((storage) => [storage.directory, storage])).values()].filter((storage) =>
      existsSync(this.getOwnAnnotations(storage).directory),
    );
  }

  /** Moves every annotator's files. Those of other people do not leave their workspace folder, which may be another repository. */
  moveAnnotations({ oldUri, newUri }: FileRename): AnnotationMove[] {
    const [oldStorage, newStorage] = [this.getStorage(oldUri), this.getStorage(newUri)];
    if (!oldStorage || !newStorage) return [];
    const from = { ...parseDocumentUri(oldUri), storage: oldStorage };
    const to = { ...parseDocumentUri(newUri), storage: newStorage };
    return oldStorage
      .listAnnotations()
      .filter((owner) => oldStorage === newStorage || this.mayRewrite(oldStorage, owner))
      .flatMap((owner) => moveAnnotationFiles(owner, from, to));
  }

  /** The name of an untitled document is reused, so its annotations are kept under another when it closes. */
  releaseUntitled(uri: string): void {
    this.moveAnnotations({ oldUri: uri, newUri: `${uri}-${randomBytes(3).toString('hex')}` });
  }
}
