// Which annotation files git may see, and what they may contain.
import { lstatSync } from 'node:fs';
import { relative } from 'node:path';
import { InputError } from '../../errors/input-error';
import { listGitFiles } from '../git/git-files';
import { filterShared, setShared } from '../git/sharing';
import { isTrackedFile } from '../git/tracked-files';
import type { WorkspaceStorage } from '../workspace-storage';
import { AnnotationFiles } from './annotation-files';
import { getContainedPath, listLensFiles } from './annotation-paths';

/**
 * Returns those of `candidates` whose documents would be published with them: regular files in the workspace
 * folder that git, if it manages the folder, neither ignores nor leaves to a nested repository.
 */
export async function filterPublishable(
  { root }: WorkspaceStorage,
  candidates: readonly AnnotationFiles[],
): Promise<AnnotationFiles[]> {
  if (root === undefined || candidates.length === 0) return [];
  // Listing a whole repository is too slow for the check that precedes a correction.
  const onlyPath = candidates.length === 1 ? candidates[0].documentPath : undefined;
  const visiblePaths =
    onlyPath !== undefined && (await isTrackedFile(root, onlyPath))
      ? new Set([onlyPath])
      : await listGitFiles(root, ['--cached', '--others', '--', onlyPath ?? root]);
  return candidates.filter(
    ({ documentPath: path }) =>
      path !== undefined &&
      getContainedPath(root, path) !== undefined &&
      (visiblePaths?.has(path) ?? true) &&
      lstatSync(path, { throwIfNoEntry: false })?.isFile(),
  );
}

/**
 * Call before writing text to `files`. If their document would not be published, it removes their sharing rule, and
 * returns an error if git tracks the annotation file, since a write would then stage private text.
 */
export async function preventExposure(files: AnnotationFiles): Promise<InputError | undefined> {
  const { storage, path, documentPath } = files;
  const { root } = storage;
  if (root === undefined) return undefined;
  const shared = filterShared(storage, [path]);
  const isTracked = await isTrackedFile(root, path);
  if ((!isTracked && shared.length === 0) || (await filterPublishable(storage, [files])).length > 0) {
    return undefined;
  }
  setShared(storage, shared, false);
  if (!isTracked || (documentPath !== undefined && !files.hasDocument())) return undefined;
  return new InputError(
    `git tracks ${relative(root, path)} but would not publish its document, so it is not updated; untrack it with git rm --cached`,
  );
}

export async function listTrackedFiles(storage: WorkspaceStorage): Promise<Set<string>> {
  return (await listGitFiles(storage.directory, ['--cached'])) ?? new Set();
}

/**
 * Stops sharing every annotator's files of documents that were deleted or ignored since. Returns the files that git can still
 * stage and that must follow their documents: those of a publishable document, and tracked ones that have uncommitted
 * changes but no document.
 */
export async function reviseSharing(storage: WorkspaceStorage): Promise<AnnotationFiles[]> {
  const paths = storage.listAnnotations().flatMap(({ directory }) => listLensFiles(directory));
  if (paths.length === 0) return [];
  const createFiles = (path: string) => new AnnotationFiles(storage, path);
  const shared = filterShared(storage, paths);
  const [tracked, modified] = await Promise.all([
    listTrackedFiles(storage),
    listGitFiles(storage.directory, ['--modified']),
  ]);
  const candidates = [...new Set([...shared, ...paths.filter((path) => tracked.has(path))])].map(createFiles);
  const publishable = new Set((await filterPublishable(storage, candidates)).map(({ path }) => path));
  setShared(
    storage,
    shared.filter((path) => !publishable.has(path)),
    false,
  );
  return candidates.filter(
    (files) => publishable.has(files.path) || (!files.hasDocument() && modified?.has(files.path)),
  );
}
