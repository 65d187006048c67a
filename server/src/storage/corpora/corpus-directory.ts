import { basename, dirname, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { listLensFiles } from '../annotations/annotation-paths';
import { globFiles } from '../files/read-files';
import { STORAGE_DIRECTORY_NAME, WorkspaceStorage } from '../workspace-storage';

const IGNORED_PATTERNS = ['**/node_modules/**'];

/** Returns the sorted paths below `directory` that may hold annotations. Hidden directories are skipped, except storages. */
export function listCorpusCandidates(directory: string): string[] {
  if (basename(resolve(directory)) === STORAGE_DIRECTORY_NAME) return listStoredFiles(directory).sort();
  // In tinyglobby, `**/` does not match a hidden directory at the top level.
  const storagePaths = globSync([STORAGE_DIRECTORY_NAME, `**/${STORAGE_DIRECTORY_NAME}`], {
    cwd: directory,
    onlyDirectories: true,
    expandDirectories: false,
    ignore: IGNORED_PATTERNS,
  });
  return [
    ...globFiles(directory, '**/*', IGNORED_PATTERNS),
    ...storagePaths.flatMap((path) => listStoredFiles(join(directory, path))),
  ].sort();
}

/** Omits derived files, such as result tables and a model's copy of its training data. */
function listStoredFiles(directory: string): string[] {
  const storage = new WorkspaceStorage(dirname(resolve(directory)));
  const getName = (path: string) => relative(storage.directory, path);
  const derivedNames = [
    'models',
    ...[
      storage.localDirectory,
      storage.patternsDirectory,
      storage.selfTrainingDirectory,
      storage.experimentsDirectory,
    ].map(getName),
  ];
  // The annotations mirror the documents' paths, which may be hidden.
  return [
    ...new Set([
      ...globFiles(
        directory,
        '**/*',
        derivedNames.map((name) => `${name}/**`),
      ),
      ...storage
        .listAnnotations()
        .flatMap((owner) => listLensFiles(join(directory, getName(owner.directory)))),
    ]),
  ];
}
