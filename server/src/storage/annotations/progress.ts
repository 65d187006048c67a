// Counts what each annotator has confirmed. It runs no model and writes nothing.
import { existsSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { sum } from 'd3-array';
import { isConfirmedAnnotation } from '../../annotations/annotation';
import type { AnnotationSet } from '../../annotations/annotation-set';
import type { AnnotationProgress, DocumentProgress } from '../../annotations/progress';
import { isDisputed } from '../../formats/lens/disputes';
import { getSuggestions, hasLabels, LINE_MARKS } from '../../formats/lens/line';
import { parseLens } from '../../formats/lens/parser';
import { collapseWhitespace } from '../../formats/lines';
import { findLensProblems } from '../../queries/validation/lens-problems';
import type { ProseBlock } from '../../text/prose-block';
import { readDocumentBlocks } from '../documents/document-blocks';
import { getFileStamp } from '../files/file-stamp';
import { readTextFile } from '../files/read-files';
import type { WorkspaceStorage } from '../workspace-storage';
import { AnnotationFiles } from './annotation-files';
import { type AnnotationPaths, getContainedPath, listLensFiles } from './annotation-paths';

const NO_COUNTS = { units: 0, relations: 0, senses: 0, drafts: 0, stale: 0 };

/** By the path of the annotation file, since the view asks again after each correction. */
const progressCache = new Map<string, { stamp: string; progress: AnnotationProgress }>();

/** Returns the paths of the documents in the workspace folder that anyone has annotated. Some may be deleted. */
export function listAnnotatedDocuments(storage: WorkspaceStorage): string[] {
  const { root = '' } = storage;
  const paths = storage
    .listAnnotations()
    .flatMap((owner) => listLensFiles(owner.directory).flatMap((path) => owner.getDocumentPath(path) ?? []));
  return [...new Set(paths)].filter((path) => getContainedPath(root, path) !== undefined);
}

/** Returns the named annotators, and before them the annotations without a name if there are any. */
export function listActiveAnnotators(storage: WorkspaceStorage): AnnotationPaths[] {
  return storage
    .listAnnotations()
    .filter(({ annotator, directory }) => annotator !== undefined || listLensFiles(directory).length > 0);
}

/** Returns a row for each of `owners`, except those who have not annotated a deleted document. */
export function getDocumentProgress(
  storage: WorkspaceStorage,
  documentPath: string,
  owners: readonly AnnotationPaths[],
): DocumentProgress[] {
  const document = relative(storage.root ?? '', documentPath)
    .split(sep)
    .join('/');
  return owners.flatMap((owner): DocumentProgress | [] => {
    const path = owner.getAnnotationPath({ scheme: 'file', path: documentPath });
    const names = { document, annotator: owner.annotator ?? null };
    if (existsSync(path)) return { ...names, ...loadProgress(new AnnotationFiles(storage, path)) };
    return existsSync(documentPath) ? { ...names, state: 'not started', ...NO_COUNTS } : [];
  });
}

function loadProgress(files: AnnotationFiles): AnnotationProgress {
  const stamp = `${files.getStamp()} ${getFileStamp(files.documentPath)}`;
  const cached = progressCache.get(files.path);
  const progress = cached?.stamp === stamp ? cached.progress : measureProgress(files);
  progressCache.set(files.path, { stamp, progress });
  return progress;
}

function measureProgress(files: AnnotationFiles): AnnotationProgress {
  const { set, problem } = files.load();
  if (problem) return { state: 'unreadable', ...NO_COUNTS, problem };
  const blocks = readBlocksToAlign(files, set);
  const stored = [...set.file.annotations.values()];
  const current = blocks
    ? set.findAttached(blocks, { includeDrafts: true }).map(({ annotation }) => annotation)
    : stored;
  const confirmed = current.filter(isConfirmedAnnotation).flatMap(({ marking }) => marking ?? []);
  const isEdited = blocks !== undefined && !set.isCompleteFor(blocks);
  return {
    state: !files.hasDocument()
      ? 'no document'
      : !set.isComplete
        ? 'in progress'
        : isEdited
          ? 'edited'
          : 'complete',
    units: sum(confirmed, ({ mark }) => +(mark !== LINE_MARKS.joined)),
    relations: sum(confirmed, ({ label }) => +!!label),
    senses: sum(confirmed, ({ senses }) => senses?.length),
    drafts: sum(
      current,
      ({ marking }) => +(!!marking && (hasLabels(getSuggestions(marking)) || isDisputed(marking))),
    ),
    stale: blocks
      ? set.findStale(blocks).length
      : set.annotations.filter(isConfirmedAnnotation).length - confirmed.length,
  };
}

/** Returns the document's prose, or undefined if the file can be counted as it is, since alignment is slow. */
function readBlocksToAlign(files: AnnotationFiles, set: AnnotationSet): ProseBlock[] | undefined {
  // The editor may have written the file from a buffer that is newer than the document on disk.
  if (files.isSynchronized()) return undefined;
  const blocks = readDocumentBlocks(files.documentPath, files.readMarkup());
  const { paragraphs } = set.file;
  const isSameText =
    blocks?.length === paragraphs.length &&
    blocks.every(({ text }, index) => collapseWhitespace(text) === paragraphs[index].text);
  // The mark may have been left in a file that was edited by hand.
  const isMarkValid = () => findLensProblems(parseLens(readTextFile(files.path)), undefined).length === 0;
  return isSameText && (!set.isComplete || isMarkValid()) ? undefined : blocks;
}
