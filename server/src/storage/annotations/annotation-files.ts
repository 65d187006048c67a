// An annotator's two files for a document: `PATH.lens`, which can be shared, and `PATH.state`, which cannot.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { AnnotationSet } from '../../annotations/annotation-set';
import type { LocalState } from '../../annotations/local-state';
import { catchInputError, InputError } from '../../errors/input-error';
import { LENS_EXTENSION } from '../../formats/lens/parser';
import { detectMarkup, type MarkupName } from '../../text/markup/registry';
import { writeFileAtomic } from '../files/atomic-write';
import { getFileStamp } from '../files/file-stamp';
import { readJsonFile } from '../files/json';
import { toInputError, withPathContext } from '../files/path-errors';
import { readTextFile } from '../files/read-files';
import type { WorkspaceStorage } from '../workspace-storage';
import type { AnnotationPaths } from './annotation-paths';

const STATE_VERSION = 1;
/** In milliseconds. The lock of a killed process expires after `stale`. */
const LOCK_OPTIONS = {
  realpath: false,
  stale: 5000,
  retries: { retries: 40, minTimeout: 10, maxTimeout: 250 },
};

interface StateFile extends LocalState {
  readonly version: number;
  /** The stamps of the document and the annotation file after the last write. */
  readonly stamps?: string;
  /** The markup that the editor read the document in, if its file extension implies another. */
  readonly markup?: MarkupName;
}

export interface LoadedAnnotations {
  readonly set: AnnotationSet;
  /** The first part that cannot be read. Such files are never written. */
  readonly problem?: string;
}

export class AnnotationFiles {
  readonly statePath: string;
  /** The annotator's directories. */
  readonly owner: AnnotationPaths;

  /** `path` is that of the annotation file. */
  constructor(
    readonly storage: WorkspaceStorage,
    readonly path: string,
  ) {
    this.owner = storage.findOwner(path) ?? storage.annotations;
    const name = relative(this.owner.directory, path).slice(0, -LENS_EXTENSION.length);
    this.statePath = join(this.owner.localDirectory, `${name}.state`);
  }

  /** The path of the document, if that is a file. It need not exist. */
  get documentPath(): string | undefined {
    return this.owner.getDocumentPath(this.path);
  }

  exists(): boolean {
    return existsSync(this.path) || existsSync(this.statePath);
  }

  hasDocument(): boolean {
    return existsSync(this.documentPath ?? '');
  }

  getStamp(): string {
    return `${getFileStamp(this.path)} ${getFileStamp(this.statePath)}`;
  }

  load(): LoadedAnnotations {
    const content = catchInputError(() => this.readContent());
    if (content instanceof InputError) return { set: new AnnotationSet(), problem: content.message };
    const state = catchInputError(() => this.readState());
    if (state instanceof InputError) return { set: new AnnotationSet(content), problem: state.message };
    const set = new AnnotationSet(content, state);
    return {
      set,
      problem: set.file.errors.map((error) => (toInputError(this.path, error) as InputError).message).at(0),
    };
  }

  /** Whether neither the annotation file nor the document has changed since an editor wrote the former from its buffer. */
  isSynchronized(): boolean {
    const state = catchInputError(() => this.readState());
    return !(state instanceof InputError) && state?.stamps === this.getSynchronizationStamps();
  }

  /** Returns the markup of the stored text, or undefined if the document's file extension implies it. */
  readMarkup(): MarkupName | undefined {
    const state = catchInputError(() => this.readState());
    return state instanceof InputError ? undefined : state?.markup;
  }

  /** Without `content`, the annotation file is removed. Call it inside `withLock`. */
  write(content: string | undefined, state: LocalState, markup = this.readMarkup()): void {
    const header = {
      version: STATE_VERSION,
      markup: markup === detectMarkup(this.documentPath ?? '') ? undefined : markup,
    };
    const writeState = (fields: Omit<StateFile, 'version'>) =>
      writeFileAtomic(this.statePath, `${JSON.stringify({ ...header, ...fields })}\n`);
    if ((content ?? '') !== this.readContent()) {
      // An annotation that moves between the two files is in at least one of them at every moment.
      const previous = this.readState();
      if (state.annotations.length > 0) {
        writeState({
          history: previous?.history ?? [],
          annotations: [...(previous?.annotations ?? []), ...state.annotations],
        });
      }
      if (content === undefined) rmSync(this.path, { force: true });
      else writeFileAtomic(this.path, content);
    }
    writeState({ ...state, stamps: this.getSynchronizationStamps() });
  }

  /** Runs `operation` under a lock that all editor windows respect. */
  async withLock<T>(operation: () => T): Promise<T> {
    try {
      this.storage.ensureDirectory();
      mkdirSync(dirname(this.statePath), { recursive: true });
      const release = await (await import('proper-lockfile')).default.lock(this.statePath, LOCK_OPTIONS);
      try {
        return operation();
      } finally {
        await release();
      }
    } catch (error) {
      throw toInputError(this.path, error);
    }
  }

  /** Files that `target` already has are kept under another name, as those of a deleted document. */
  moveTo(target: AnnotationFiles): void {
    if (target.path === this.path) return;
    target.storage.ensureDirectory();
    // On a case-insensitive disk, a rename that only changes case has the same source and target.
    if (target.exists() && target.getStamp() !== this.getStamp()) {
      const suffix = `-${randomBytes(3).toString('hex')}`;
      target.moveTo(new AnnotationFiles(target.storage, target.path.replace(/(?=\.lens$)/, suffix)));
    }
    for (const key of ['statePath', 'path'] as const) {
      if (!existsSync(this[key])) continue;
      withPathContext(target[key], () => {
        mkdirSync(dirname(target[key]), { recursive: true });
        renameSync(this[key], target[key]);
      });
    }
  }

  private getSynchronizationStamps(): string {
    return `${getFileStamp(this.documentPath)} ${getFileStamp(this.path)}`;
  }

  private readContent(): string {
    return existsSync(this.path) && statSync(this.path).size > 0 ? readTextFile(this.path) : '';
  }

  private readState(): StateFile | undefined {
    if (!existsSync(this.statePath)) return undefined;
    const state = readJsonFile(this.statePath) as Partial<StateFile> | null;
    if (state?.version === STATE_VERSION) return state as StateFile;
    throw new InputError(
      `${this.statePath}: expected version ${STATE_VERSION}, got ${String(state?.version)}; update Discourse Lens`,
    );
  }
}
