// Keeps annotation files in step with their documents: on save, on close, and when a shared document changes on disk.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { FileChangeType, type FileEvent } from 'vscode-languageserver';
import { catchInputError } from '../../errors/input-error';
import type { AnnotationFiles } from '../../storage/annotations/annotation-files';
import { type AnnotationPaths, getContainedPath } from '../../storage/annotations/annotation-paths';
import { DocumentAnnotations } from '../../storage/annotations/document-annotations';
import { reviseSharing } from '../../storage/annotations/shared-annotations';
import { readTextFile } from '../../storage/files/read-files';
import { filterShared, setShared } from '../../storage/git/sharing';
import type { WorkspaceStorage } from '../../storage/workspace-storage';
import type { Session } from '../session';
import { parseDocumentUri } from '../storage-registry';
import type { LiveDocument } from './live-document';

/** A git checkout changes a document and its annotation file in separate events. */
const FILE_EVENT_DELAY_MS = 500;

/** Writes the annotations of an open document for the text in its buffer. */
export function flushAnnotations(liveDocument: LiveDocument): Promise<void> {
  const { resources } = liveDocument;
  return resources.enqueue(async () => {
    const getBlocks = await liveDocument.loadBlockSource();
    await resources.copyFromSimilarDocuments(getBlocks);
    const loaded = resources.loadAnnotations();
    if (!loaded) return;
    const { annotations } = resources;
    if (annotations.load().problem) return;
    if (loaded.set.annotations.length > 0 || loaded.set.file.paragraphs.length > 0) {
      await annotations.update(getBlocks);
    }
  });
}

export class AnnotationSync {
  private readonly timers = new Map<WorkspaceStorage, NodeJS.Timeout>();

  private annotatorSetting = '';

  constructor(private readonly session: Session) {}

  /** Applies `discourse.annotator`. The files of the new annotator may have missed changes of their documents. */
  applyAnnotatorSetting(name: string): void {
    if (name === this.annotatorSetting) return;
    this.annotatorSetting = name;
    const { session } = this;
    void session.runAndReportErrors(async () => {
      session.storages.setAnnotator(name);
      for (const storage of session.storages.workspaceStorages) await this.reviseSharedFiles(storage);
    });
  }

  /** Call before training, which reads annotations from disk. */
  async flushAll(): Promise<void> {
    const { documents, storages } = this.session;
    if (!storages.canAnnotate) return;
    for (const uri of documents.textDocuments.keys()) {
      const liveDocument = documents.getLiveDocument(uri);
      if (liveDocument) await flushAnnotations(liveDocument);
    }
  }

  async handleSave(liveDocument: LiveDocument): Promise<void> {
    await this.session.documents.loadUserSettings();
    if (!this.session.storages.canAnnotate) return;
    liveDocument.resources.handleSave();
    await flushAnnotations(liveDocument);
  }

  /** Unsaved edits are discarded with the buffer, so the annotations return to the text on disk. */
  async handleClose({ resources }: LiveDocument): Promise<void> {
    await this.session.documents.loadUserSettings();
    if (!this.session.storages.canAnnotate) return;
    await resources.enqueue(async () => {
      const { annotations } = resources;
      const { set } = annotations.load();
      if (!annotations.files.hasDocument() || set.annotations.length === 0) return;
      set.tracker.reset();
      await synchronizeWithDisk(annotations);
    });
  }

  handleFileEvents(events: readonly FileEvent[]): void {
    for (const { uri, type } of events) {
      const storage = this.session.storages.getStorage(uri);
      const source = parseDocumentUri(uri);
      if (!storage || getContainedPath(storage.directory, source.path) !== undefined) continue;
      const hasAnnotations = (annotations: AnnotationPaths) =>
        existsSync(annotations.getAnnotationPath(source)) ||
        (type === FileChangeType.Deleted && existsSync(annotations.getMirrorPath(source)));
      if (basename(source.path) !== '.gitignore' && !storage.listAnnotations().some(hasAnnotations)) continue;
      clearTimeout(this.timers.get(storage));
      const reviseFiles = () => void this.session.runAndReportErrors(() => this.reviseSharedFiles(storage));
      this.timers.set(storage, setTimeout(reviseFiles, FILE_EVENT_DELAY_MS).unref());
    }
  }

  /** Also updates ignore rules that an earlier release wrote. */
  async reviseSharedFiles(storage: WorkspaceStorage, { isStartup = false } = {}): Promise<void> {
    const { storages, documents } = this.session;
    if (!storages.isTrusted || !existsSync(storage.directory)) return;
    await documents.loadUserSettings();
    storage.ensureDirectory();
    for (const files of await reviseSharing(storage)) {
      // Another window may have written the file from a buffer that is newer than the disk.
      if (!isStartup && files.isSynchronized()) continue;
      if (storages.mayRewrite(storage, files.owner)) await this.synchronizeFiles(files);
      else await unshareIfObsolete(files);
    }
  }

  /** Removes from an annotation file the text that its document no longer has. */
  async synchronizeFiles(files: AnnotationFiles): Promise<void> {
    const { documents } = this.session;
    const { documentPath } = files;
    const uri = documents.textDocuments
      .keys()
      .find((openUri) => parseDocumentUri(openUri).path === documentPath);
    const liveDocument =
      uri !== undefined && files.hasDocument() ? documents.getLiveDocument(uri) : undefined;
    const isShown =
      this.session.storages.canAnnotate && liveDocument?.resources.annotations.files.path === files.path;
    if (isShown && documentPath !== undefined) await synchronizeOpenDocument(liveDocument, documentPath);
    else await synchronizeWithDisk(new DocumentAnnotations(files));
  }
}

async function synchronizeWithDisk(annotations: DocumentAnnotations): Promise<void> {
  const { files } = annotations;
  const { readDocumentBlocks } = await import('../../storage/documents/document-blocks');
  const blocks = files.hasDocument() ? readDocumentBlocks(files.documentPath, files.readMarkup()) : [];
  if (blocks && annotations.needsUpdate(blocks)) await annotations.update(() => blocks);
}

/**
 * Another annotator's file is never rewritten. If it was written on this machine, it may quote deleted text that was
 * never committed, so it loses its sharing rule instead.
 */
async function unshareIfObsolete(files: AnnotationFiles): Promise<void> {
  const { storage, path, statePath, documentPath } = files;
  if (!existsSync(statePath) || filterShared(storage, [path]).length === 0) return;
  const { readDocumentBlocks } = await import('../../storage/documents/document-blocks');
  const blocks = readDocumentBlocks(documentPath, files.readMarkup()) ?? [];
  if (files.load().set.hasObsoleteText(blocks)) setShared(storage, [path], false);
}

/** A buffer with unsaved edits is written when it is saved or closed. */
async function synchronizeOpenDocument(liveDocument: LiveDocument, path: string): Promise<void> {
  const getBlocks = await liveDocument.loadBlockSource();
  const isSaved = catchInputError(() => readTextFile(path)) === liveDocument.document.getText();
  if (isSaved && liveDocument.resources.annotations.needsUpdate(getBlocks())) {
    await flushAnnotations(liveDocument);
  }
}
