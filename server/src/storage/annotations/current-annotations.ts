// What `analyze` and training read: the corrections that the editor would show for the document as it is on disk.
// Nothing is written.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { greatest } from 'd3-array';
import { removeSupersededLines } from '../../annotations/superseded';
import type { LocatedConstraint } from '../../discourse/types';
import { InputError } from '../../errors/input-error';
import { LENS_EXTENSION } from '../../formats/lens/parser';
import type { ProseBlock } from '../../text/prose-block';
import { readDocumentBlocks } from '../documents/document-blocks';
import { findAncestorStorages, WorkspaceStorage } from '../workspace-storage';
import { AnnotationFiles } from './annotation-files';
import { parseAnnotatorName } from './annotator-name';
import { CopyRegistry } from './copy-registry';
import { copyFromSimilarDocuments, getModificationTime } from './similar-documents';

const listStorages = (path: string) => [...findAncestorStorages(path), new WorkspaceStorage()];

function listCandidateFiles(documentPath: string, annotator?: string): AnnotationFiles[] {
  const path = resolve(documentPath);
  return listStorages(path).map(
    (storage) =>
      new AnnotationFiles(
        storage,
        storage.getAnnotations(annotator).getAnnotationPath({ scheme: 'file', path }),
      ),
  );
}

/** Returns the annotation files, of every annotator, that are stored under a document's name. */
export function findAnnotationFiles(documentPath: string): string[] {
  const path = resolve(documentPath);
  return listStorages(path)
    .flatMap((storage) => storage.listAnnotations())
    .map((annotations) => annotations.getAnnotationPath({ scheme: 'file', path }))
    .filter(existsSync);
}

/** If several storages have files for the document, it starts from the one that was written last. */
export function loadCorrections(
  documentPath: string,
  blocks: readonly ProseBlock[],
  annotatorName = '',
): { confirmations?: Map<ProseBlock, LocatedConstraint[]>; problem?: string } {
  const annotator = parseAnnotatorName(annotatorName, '--annotator');
  const candidates = listCandidateFiles(documentPath, annotator);
  if (annotator !== undefined && !candidates.some(({ owner }) => existsSync(owner.directory))) {
    throw new InputError(`--annotator: "${annotator}" has no annotations`);
  }
  const files =
    greatest(
      candidates.filter((candidate) => candidate.exists()),
      getModificationTime,
    ) ?? candidates[0];
  const { set, problem } = files.load();
  if (problem) return { problem };
  copyFromSimilarDocuments(
    files,
    set,
    blocks,
    candidates.map(({ storage }) => storage),
  );
  return { confirmations: set.getConstraints(blocks) };
}

/** Returns undefined unless `path` is an annotation file in a storage directory. */
export function findStoredFiles(path: string): AnnotationFiles | undefined {
  if (!path.endsWith(LENS_EXTENSION)) return undefined;
  const absolutePath = resolve(path);
  const storage = listStorages(absolutePath).find((candidate) => candidate.findOwner(absolutePath));
  return storage && new AnnotationFiles(storage, absolutePath);
}

/**
 * Returns `content` unless `path` is an annotation file in a storage directory. That follows its document, and lacks the
 * corrections that are stale or that a renamed document continues.
 */
export function resolveCurrentContent(path: string, content: string): string {
  const files = findStoredFiles(path);
  if (!files) return content;
  // The editor's buffer may be newer than the document on disk.
  if (files.hasDocument() && files.isSynchronized()) return content;
  const { set, problem } = files.load();
  if (problem) return content;
  const blocks = readDocumentBlocks(files.documentPath, files.readMarkup());
  if (blocks) return set.serialize(blocks).content;
  const registry = new CopyRegistry(files.storage, files.owner);
  return removeSupersededLines(
    content,
    (annotation) => registry.findSuccessors(annotation, files).length > 0,
  );
}
