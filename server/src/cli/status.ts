import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { markdownTable } from 'markdown-table';
import { parseAnnotatorName } from '../storage/annotations/annotator-name';
import { type DocumentProgress, summarizeProgress, UNNAMED_ANNOTATOR } from '../annotations/progress';
import { InputError } from '../errors/input-error';
import { joinLines } from '../formats/lines';
import { type AnnotationPaths, getContainedPath } from '../storage/annotations/annotation-paths';
import {
  getDocumentProgress,
  listActiveAnnotators,
  listAnnotatedDocuments,
} from '../storage/annotations/progress';
import { listProseFiles } from '../storage/documents/prose-files';
import { isDirectoryOnDisk } from '../storage/files/read-files';
import {
  findAncestorStorages,
  STORAGE_DIRECTORY_NAME,
  type WorkspaceStorage,
} from '../storage/workspace-storage';
import type { StatusOptions } from './subcommands/status';
import { reportError, writeStdout } from './support/context';

const COUNT_COLUMNS = ['units', 'relations', 'senses', 'drafts', 'stale'] as const;

export async function printStatus(
  paths: readonly string[],
  { annotator, format }: StatusOptions,
): Promise<void> {
  const name = parseAnnotatorName(annotator ?? '', '--annotator');
  const rowsByFile = new Map<string, DocumentProgress>();
  for (const path of paths) {
    const isDirectory = isDirectoryOnDisk(path);
    const storage = findStorage(path);
    const owners = selectOwners(storage, name);
    for (const documentPath of isDirectory ? listDocuments(storage, resolve(path)) : [resolve(path)]) {
      for (const row of getDocumentProgress(storage, documentPath, owners)) {
        rowsByFile.set(JSON.stringify([documentPath, row.annotator]), row);
      }
    }
  }
  const rows = [...rowsByFile.values()];
  if (rows.length === 0) {
    throw new InputError(
      `no document found in ${paths.join(', ')}; status takes texts, and validate takes annotation files`,
    );
  }
  await writeStdout(
    joinLines(format === 'json' ? rows.map((row) => JSON.stringify(row)) : formatTable(rows)),
  );
  for (const { problem } of rows) if (problem) reportError(problem);
}

function findStorage(path: string): WorkspaceStorage {
  const storage = findAncestorStorages(join(resolve(path), STORAGE_DIRECTORY_NAME)).at(0);
  if (storage) return storage;
  throw new InputError(
    `${path}: nothing is annotated: no ${STORAGE_DIRECTORY_NAME} directory is in it or above it`,
  );
}

function selectOwners(storage: WorkspaceStorage, name: string | undefined): AnnotationPaths[] {
  const owners = listActiveAnnotators(storage);
  if (name === undefined) return owners.length > 0 ? owners : [storage.annotations];
  const owner = storage.getAnnotations(name);
  if (existsSync(owner.directory)) return [owner];
  const names = owners.flatMap(({ annotator }) => annotator ?? []);
  throw new InputError(
    `--annotator: "${name}" has no annotations${names.length > 0 ? `; the annotators are ${names.join(', ')}` : ''}`,
  );
}

/** Returns the files that `analyze` would read, and any other that is annotated. */
function listDocuments(storage: WorkspaceStorage, directory: string): string[] {
  const annotatedPaths = listAnnotatedDocuments(storage).filter(
    (path) => getContainedPath(directory, path) !== undefined,
  );
  return [...new Set([...listProseFiles(directory), ...annotatedPaths])].sort();
}

function formatTable(rows: readonly DocumentProgress[]): string[] {
  const getName = ({ annotator }: DocumentProgress) => annotator ?? UNNAMED_ANNOTATOR;
  const cells = rows.map((row) => [
    row.document.replace(/\p{Cc}/gu, '\uFFFD').replaceAll('|', '\\|'),
    getName(row),
    row.state,
    ...COUNT_COLUMNS.map((column) => (row.state === 'not started' ? '' : String(row[column]))),
  ]);
  return [
    markdownTable([['document', 'annotator', 'state', ...COUNT_COLUMNS], ...cells], {
      align: ['', '', '', ...COUNT_COLUMNS.map(() => 'r')],
    }),
    '',
    ...Array.from(Map.groupBy(rows, getName), ([name, ownRows]) => `${name}: ${summarizeProgress(ownRows)}`),
  ];
}
