import type { AnnotationSet } from '../../annotations/annotation-set';
import { parseAnnotations } from '../../annotations/lens-file';
import type { SourceEdit } from '../../annotations/tracker';
import { InputError } from '../../errors/input-error';
import type { MarkupName } from '../../text/markup/registry';
import type { ProseBlock } from '../../text/prose-block';
import type { AnnotationFiles, LoadedAnnotations } from './annotation-files';
import { type CopyKind, CopyRegistry } from './copy-registry';
import { preventExposure } from './shared-annotations';

/** One document's annotations in memory. They are loaded again whenever another program changes their files. */
export class DocumentAnnotations {
  /** Increases whenever the annotations change by anything but an edit of the text. */
  revision = 0;
  /** The hashes of the copies from similar documents that are not written yet, or undefined if there are none. */
  private pendingCopies: ReadonlyMap<string, CopyKind> | undefined;
  private loaded: (LoadedAnnotations & { stamp: string }) | undefined;

  /** `markup` is that of an open document. `onReopen` is called when a write removes the mark of a complete document. */
  constructor(
    readonly files: AnnotationFiles,
    private readonly markup?: MarkupName,
    private readonly onReopen?: () => void,
  ) {}

  load(): LoadedAnnotations {
    const stamp = this.files.getStamp();
    if (this.loaded?.stamp !== stamp) {
      this.loaded = { ...this.files.load(), stamp };
      this.pendingCopies = undefined;
      this.revision++;
    }
    return this.loaded;
  }

  applyEdit(edit: SourceEdit): void {
    this.loaded?.set.tracker.applyEdit(edit);
  }

  /** Copies are written with the next update, so that opening a document writes nothing. */
  notePendingCopies(hashes: ReadonlyMap<string, CopyKind>): void {
    this.pendingCopies = new Map([...(this.pendingCopies ?? []), ...hashes]);
    this.revision++;
  }

  /** Whether the files differ in more than layout from what `update` would write. */
  needsUpdate(blocks: readonly ProseBlock[]): boolean {
    const { set, problem } = this.load();
    if (problem) return false;
    const storedAnnotations = new Set(set.file.annotations.values());
    const attached = set.findAttached(blocks, { includeDrafts: true });
    return (
      this.pendingCopies !== undefined ||
      set.file.isComplete !== set.isCompleteFor(blocks) ||
      attached.length !== storedAnnotations.size ||
      attached.some(({ annotation }) => !storedAnnotations.has(annotation)) ||
      set.hasObsoleteText(blocks)
    );
  }

  /** Applies `change` and writes the files for the text that `getBlocks` returns once the lock is held. */
  async update(getBlocks: () => readonly ProseBlock[], change?: (set: AnnotationSet) => void): Promise<void> {
    const { files } = this;
    const exposureError = await preventExposure(files);
    return files.withLock(() => {
      const blocks = getBlocks();
      if (exposureError && blocks.length > 0) throw exposureError;
      const { set, problem } = this.load();
      if (problem) throw new InputError(problem);
      try {
        change?.(set);
        const { content, state, keys } = set.serialize(blocks);
        const written = parseAnnotations(content);
        const [error] = written.errors.map(({ message }) => message);
        if (error) throw new InputError(`the annotation cannot be stored: ${error}`);
        // A file without lines still lists the document as one that has stale corrections.
        const isEmpty =
          keys.size === 0 && !state.annotations.some(({ marking }) => marking) && !set.hasFileComments;
        files.write(isEmpty ? undefined : content, state, this.markup);
        if (set.file.isComplete && set.isComplete && !written.isComplete) this.onReopen?.();
        set.file = {
          ...written,
          annotations: new Map([...keys].map(([annotation, key]) => [key, annotation])),
        };
        if (this.pendingCopies) {
          new CopyRegistry(files.storage, files.owner).recordCopies(this.pendingCopies, files);
        }
        this.pendingCopies = undefined;
        this.loaded = { set, stamp: files.getStamp() };
        if (change) this.revision++;
      } catch (error) {
        // What was not written must not show as corrected.
        this.loaded = undefined;
        throw error;
      }
    });
  }
}
