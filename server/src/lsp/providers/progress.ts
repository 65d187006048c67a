import { basename, dirname, extname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { URI } from 'vscode-uri';
import { type DocumentProgress, summarizeProgress, UNNAMED_ANNOTATOR } from '../../annotations/progress';
import type { Steps } from '../../discourse/time-slices';
import type { AnnotatorProgress } from '../../protocol/progress-messages';
import {
  getDocumentProgress,
  listActiveAnnotators,
  listAnnotatedDocuments,
} from '../../storage/annotations/progress';
import { matchesAnyGlob, NON_PROSE_GLOBS } from '../../storage/documents/prose-files';
import type { WorkspaceStorage } from '../../storage/workspace-storage';
import type { WorkspaceStorageRegistry } from '../storage-registry';

const COUNT_NOUNS = {
  units: 'unit',
  relations: 'relation',
  senses: 'sense',
  drafts: 'draft',
  stale: 'stale correction',
};

/** Returns the content of the Progress view, the editor's own annotator first. */
export function* getProjectProgress(storages: WorkspaceStorageRegistry): Steps<AnnotatorProgress[]> {
  const groups: AnnotatorProgress[] = [];
  for (const storage of storages.workspaceStorages) {
    const { root = '' } = storage;
    const own = storages.getOwnAnnotations(storage);
    const others = listActiveAnnotators(storage).filter(({ annotator }) => annotator !== own.annotator);
    const rows: DocumentProgress[] = [];
    for (const path of listProjectDocuments(storage)) {
      rows.push(...getDocumentProgress(storage, path, [own, ...others]));
      yield;
    }
    const folderSuffix = storages.workspaceStorages.length > 1 ? ` in ${basename(root)}` : '';
    for (const [annotator, ownRows] of Map.groupBy(rows, (row) => row.annotator)) {
      groups.push({
        title: `${annotator ?? UNNAMED_ANNOTATOR}${folderSuffix}`,
        summary: summarizeProgress(ownRows),
        isOwn: annotator === (own.annotator ?? null),
        documents: ownRows.map((row) => ({
          name: row.document,
          uri: URI.file(join(root, row.document)).toString(),
          state: row.state,
          summary: describeProgress(row),
        })),
      });
    }
  }
  return groups.sort((a, b) => +b.isOwn - +a.isOwn);
}

/** The annotated documents, and the files beside them with the same extension. Searching a whole workspace is too slow. */
function listProjectDocuments(storage: WorkspaceStorage): string[] {
  const annotatedPaths = listAnnotatedDocuments(storage);
  const siblingPaths = [...Map.groupBy(annotatedPaths, dirname)].flatMap(([directory, paths]) => {
    const extensions = new Set(paths.map((path) => extname(path)));
    return globSync('*', { cwd: directory })
      .filter((name) => extensions.has(extname(name)) && !matchesAnyGlob(name, NON_PROSE_GLOBS))
      .map((name) => join(directory, name));
  });
  return [...new Set([...annotatedPaths, ...siblingPaths])].sort();
}

function describeProgress(row: DocumentProgress): string {
  const counts = Object.entries(COUNT_NOUNS).flatMap(([key, noun]) => {
    const count = row[key as keyof typeof COUNT_NOUNS];
    return count > 0 ? `${count} ${noun}${count === 1 ? '' : 's'}` : [];
  });
  return [row.state, row.problem ?? counts.join(', ')].filter(Boolean).join(' · ');
}
