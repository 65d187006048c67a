import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { MessageType } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { InputError } from '../../errors/input-error';
import { AnnotationFiles } from '../../storage/annotations/annotation-files';
import { listLensFiles } from '../../storage/annotations/annotation-paths';
import { filterPublishable, listTrackedFiles } from '../../storage/annotations/shared-annotations';
import { writeFileAtomic } from '../../storage/files/atomic-write';
import { setShared } from '../../storage/git/sharing';
import type { Session } from '../session';
import { parseDocumentUri, type WorkspaceStorageRegistry } from '../storage-registry';

const MAX_LISTED_NAMES = 3;

/** Returns the user's own annotation files of a document, or of the documents that are annotated in a directory now. */
function findAnnotationFiles(storages: WorkspaceStorageRegistry, uri: string | undefined): AnnotationFiles[] {
  if (uri === undefined) {
    throw new InputError('open a document, or choose a document or folder in the Explorer');
  }
  const source = parseDocumentUri(uri);
  const storage = storages.requireStorage(uri);
  const annotations = storages.getOwnAnnotations(storage);
  const directory = source.path === storage.root ? annotations.directory : annotations.getMirrorPath(source);
  const paths = [annotations.getAnnotationPath(source), ...listLensFiles(directory)].filter(existsSync);
  if (paths.length === 0) throw new InputError(`no annotations exist for ${source.path}`);
  return paths.map((path) => new AnnotationFiles(storage, path));
}

function formatNames(annotationFiles: readonly AnnotationFiles[]): string {
  const names = annotationFiles.map(({ storage, path, documentPath }) =>
    relative(storage.root ?? '', documentPath ?? path),
  );
  const omittedCount = names.length - MAX_LISTED_NAMES;
  return names.slice(0, MAX_LISTED_NAMES).join(', ') + (omittedCount > 0 ? ` and ${omittedCount} more` : '');
}

export async function shareAnnotations(session: Session, uri: string | undefined): Promise<void> {
  const storage = session.storages.requireStorage(uri);
  await session.annotationSync.flushAll();
  const candidates = findAnnotationFiles(session.storages, uri);
  const publishable = await filterPublishable(storage, candidates);
  const reason = 'only a saved file in the workspace folder that git does not ignore can be shared';
  if (publishable.length === 0) {
    throw new InputError(`the annotations of ${formatNames(candidates)} stay local: ${reason}`);
  }
  // The files are pruned before git can see them.
  for (const files of publishable) await session.annotationSync.synchronizeFiles(files);
  const unreadable = publishable.map((files) => files.load().problem).find(Boolean);
  if (unreadable) throw new InputError(`nothing was shared: ${unreadable}`);
  setShared(
    storage,
    publishable.map(({ path }) => path),
    true,
  );
  const localCount = candidates.length - publishable.length;
  const note = localCount > 0 ? ` Those of ${localCount} more stay local: ${reason}.` : '';
  session.ui.showMessage(`The annotations of ${formatNames(publishable)} can now be committed.${note}`);
}

export async function unshareAnnotations({ storages, ui }: Session, uri: string | undefined): Promise<void> {
  const storage = storages.requireStorage(uri);
  const candidates = findAnnotationFiles(storages, uri);
  setShared(
    storage,
    candidates.map(({ path }) => path),
    false,
  );
  const trackedPaths = await listTrackedFiles(storage);
  const tracked = candidates.filter(({ path }) => trackedPaths.has(path));
  if (tracked.length === 0) {
    ui.showMessage(`The annotations of ${formatNames(candidates)} are local again.`);
    return;
  }
  const examplePath = relative(storage.root ?? '', tracked[0].path);
  ui.showMessage(
    `Git already tracks the annotations of ${formatNames(tracked)}. To make them local, run “git rm --cached” on their files, such as ${examplePath}.`,
    MessageType.Warning,
  );
}

/** Notifies the user, once per workspace folder, that corrections are not shared. */
export function showLocalStorageNotice(session: Session, uri: string | undefined): void {
  const storage = session.storages.getStorage(uri);
  if (uri === undefined || storage?.root === undefined || !session.storages.canAnnotate) return;
  const annotations = session.storages.getOwnAnnotations(storage);
  const markerPath = join(annotations.localDirectory, 'announced');
  if (existsSync(markerPath) || !existsSync(annotations.getAnnotationPath(parseDocumentUri(uri)))) {
    return;
  }
  writeFileAtomic(markerPath, '');
  const message =
    'Corrections are local until you share them: git ignores the .discourse folder, except files that it already tracks.';
  const actions =
    URI.parse(uri).scheme === 'file'
      ? { 'Share Annotations': () => shareAnnotations(session, uri) }
      : undefined;
  void session.runAndReportErrors(() => session.ui.showMessageWithActions(message, actions ?? {}));
}
