import { randomUUID } from 'node:crypto';
import { basename, dirname } from 'node:path';
import { MessageType } from 'vscode-languageserver';
import type { AnnotationSet } from '../../annotations/annotation-set';
import type { SourceEdit } from '../../annotations/tracker';
import { AnnotationFiles } from '../../storage/annotations/annotation-files';
import { DocumentAnnotations } from '../../storage/annotations/document-annotations';
import type { copyFromSimilarDocuments, CopyResult } from '../../storage/annotations/similar-documents';
import type { ModelRegistry } from '../../storage/models/model-registry';
import { withScheme } from '../../storage/models/scheme-registry';
import type { WorkspaceStorage } from '../../storage/workspace-storage';
import type { MarkupName } from '../../text/markup/registry';
import type { ProseBlock } from '../../text/prose-block';
import type { ActiveModels } from '../active-models';
import type { ActiveSchemes } from '../active-schemes';
import type { ClientUi } from '../client-ui';
import { parseDocumentUri, type WorkspaceStorageRegistry } from '../storage-registry';
import { isNotebookCell } from './notebook-cells';

/** Identifies this editor window in undo histories. */
export const WINDOW_ID = randomUUID();
/** An insertion of this many characters may be text from another document. */
const MIN_PASTE_LENGTH = 40;
const REOPENED_MESSAGE =
  'This document is no longer marked complete, since it now has unconfirmed units. Check them, and mark it again.';

/** The models and annotations of one open document. Each `load` method checks the disk. */
export class DocumentResources {
  /** The document was opened, or saved after a paste, so it may contain the text of another. */
  needsSimilarDocumentSearch = true;
  /** Stored with the annotations, so that the file on disk is later parsed as the buffer was. */
  markup: MarkupName | undefined;
  private hasPaste = false;
  private cachedAnnotations: DocumentAnnotations | undefined;
  private lastTask: Promise<unknown> = Promise.resolve();
  private reportedProblem: string | undefined;

  constructor(
    private readonly uri: string,
    private readonly storages: WorkspaceStorageRegistry,
    private readonly models: ActiveModels,
    private readonly schemes: ActiveSchemes,
    private readonly ui: ClientUi,
  ) {}

  get isTrusted(): boolean {
    return this.storages.isTrusted;
  }

  loadRegistry(): ModelRegistry {
    const registry = this.models.loadRegistry(this.storages.getStorage(this.uri));
    return withScheme(registry, this.schemes.loadScheme(this.uri));
  }

  /** Reads no annotation file. Throws in an untrusted workspace, and if the annotator's name is invalid. */
  get annotations(): DocumentAnnotations {
    const storage = this.storages.requireStorage(this.uri);
    const path = this.storages.getOwnAnnotations(storage).getAnnotationPath(parseDocumentUri(this.uri));
    if (this.cachedAnnotations?.files.path !== path) {
      this.needsSimilarDocumentSearch ||= this.cachedAnnotations !== undefined;
      this.cachedAnnotations = new DocumentAnnotations(new AnnotationFiles(storage, path), this.markup, () =>
        this.ui.showMessage(REOPENED_MESSAGE, MessageType.Warning),
      );
    }
    return this.cachedAnnotations;
  }

  /** Returns undefined where `annotations` throws. */
  loadAnnotations(): { set: AnnotationSet; revision: number } | undefined {
    if (!this.storages.canAnnotate) return undefined;
    const { annotations } = this;
    const { set, problem } = annotations.load();
    if (problem && problem !== this.reportedProblem) {
      this.ui.showMessage(`Some corrections cannot be read. ${problem}.`, MessageType.Warning);
    }
    this.reportedProblem = problem;
    return { set, revision: annotations.revision };
  }

  applyEdit(edit: SourceEdit): void {
    this.hasPaste ||= edit.text.length >= MIN_PASTE_LENGTH;
    this.cachedAnnotations?.applyEdit(edit);
  }

  handleSave(): void {
    this.needsSimilarDocumentSearch ||= this.hasPaste;
    this.hasPaste = false;
  }

  /** `getBlocks` returns the current prose, or nothing if the document is not analysed. */
  async copyFromSimilarDocuments(getBlocks: () => readonly ProseBlock[]): Promise<void> {
    if (!this.needsSimilarDocumentSearch || !this.storages.canAnnotate) return;
    const storages = this.storages.findAnnotatedStorages(this.uri);
    if (storages.length === 0) this.needsSimilarDocumentSearch = false;
    // The module loads the parsers of every markup, which a workspace without annotations does not need.
    else {
      this.copyAnnotations(
        (await import('../../storage/annotations/similar-documents')).copyFromSimilarDocuments,
        storages,
        getBlocks(),
      );
    }
  }

  private copyAnnotations(
    copy: typeof copyFromSimilarDocuments,
    storages: readonly WorkspaceStorage[],
    blocks: readonly ProseBlock[],
  ): void {
    if (!this.needsSimilarDocumentSearch || blocks.length === 0) return;
    this.needsSimilarDocumentSearch = false;
    const { annotations } = this;
    for (const result of copy(annotations.files, annotations.load().set, blocks, storages)) {
      annotations.notePendingCopies(result.hashes);
      // A cell is stored under a new name whenever its text or position has changed.
      const isSameNotebook =
        isNotebookCell(this.uri) && dirname(result.source.path) === dirname(annotations.files.path);
      if (result.copiedCount > 0 && !isSameNotebook) this.ui.showMessage(describeCopy(result));
    }
  }

  /** Runs `task` after all earlier tasks, so that an undo cannot precede its correction. */
  enqueue<T>(task: () => Promise<T>): Promise<T> {
    const result = this.lastTask.then(task);
    this.lastTask = result.catch(() => undefined);
    return result;
  }
}

function describeCopy({ source, copiedCount, remainingCount }: CopyResult): string {
  const name = source.documentPath === undefined ? 'an unsaved document' : basename(source.documentPath);
  const remaining =
    remainingCount > 0 ? ` ${remainingCount} more did not match and remain in ${source.path}.` : '';
  return `Copied ${copiedCount} correction${copiedCount === 1 ? '' : 's'} from ${name}, which had the same text.${remaining}`;
}
