import {
  type ClientCapabilities,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  type FileEvent,
  type InitializeParams,
  type ServerCapabilities,
  WatchKind,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { shareTrackedMoves } from '../storage/annotations/annotation-moves';
import { getContainedPath } from '../storage/annotations/annotation-paths';
import { PROSE_FILE_GLOB } from '../storage/documents/prose-files';
import { SCHEME_FILE_NAME } from '../storage/scheme-files';
import { STORAGE_DIRECTORY_NAME } from '../storage/workspace-storage';
import type { Session } from './session';
import { parseDocumentUri } from './storage-registry';

/** Handles changes to workspace folders, file names, settings and the files in storage directories. */
export function registerWorkspaceHandlers(
  session: Session,
  params: InitializeParams,
): ServerCapabilities['workspace'] {
  const { connection, storages, annotationSync, refresh } = session;
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- editors with one folder may send only this
  const { workspaceFolders, rootUri, capabilities } = params;
  storages.updateFolders(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
  const reviseSharedFiles = (options?: { isStartup: boolean }) =>
    Promise.all(
      storages.workspaceStorages.map((storage) =>
        session.runAndReportErrors(() => annotationSync.reviseSharedFiles(storage, options)),
      ),
    );
  connection.onDidChangeWatchedFiles(({ changes }) => {
    annotationSync.handleFileEvents(changes);
    const isInStorage = ({ uri }: FileEvent) =>
      uri.includes(`/${STORAGE_DIRECTORY_NAME}`) ||
      getContainedPath(storages.userStorage.directory, parseDocumentUri(uri).path) !== undefined;
    if (changes.some((change) => isInStorage(change) || change.uri.endsWith(`/${SCHEME_FILE_NAME}`))) {
      refresh();
    }
  });
  connection.workspace.onDidRenameFiles(async ({ files }) => {
    await session.runAndReportErrors(() =>
      shareTrackedMoves(files.flatMap((rename) => storages.moveAnnotations(rename))),
    );
    refresh();
    await reviseSharedFiles();
  });
  connection.onInitialized(
    () =>
      void Promise.allSettled([
        ...registerCapabilities(session, capabilities),
        reviseSharedFiles({ isStartup: true }),
      ]),
  );
  return {
    workspaceFolders: { supported: true, changeNotifications: true },
    fileOperations: { didRename: { filters: [{ scheme: 'file', pattern: { glob: '**' } }] } },
  };
}

function* registerCapabilities(
  { connection, storages, refresh }: Session,
  { workspace = {} }: ClientCapabilities,
) {
  if (workspace.workspaceFolders) {
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      storages.updateFolders(added, removed);
      refresh();
    });
  }
  if (workspace.didChangeConfiguration?.dynamicRegistration) {
    yield connection.client.register(DidChangeConfigurationNotification.type, { section: 'discourse' });
  }
  const { dynamicRegistration, relativePatternSupport } = workspace.didChangeWatchedFiles ?? {};
  if (dynamicRegistration) {
    const userStoragePattern = {
      baseUri: URI.file(storages.userStorage.directory).toString(),
      pattern: '**',
    };
    const patterns = [
      `**/${STORAGE_DIRECTORY_NAME}/**`,
      PROSE_FILE_GLOB,
      '**/.gitignore',
      `**/${SCHEME_FILE_NAME}`,
      ...(relativePatternSupport ? [userStoragePattern] : []),
    ];
    // Deleting a directory may be reported without the files in it.
    const watchers = [
      ...patterns.map((globPattern) => ({ globPattern })),
      { globPattern: '**', kind: WatchKind.Delete },
    ];
    yield connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
  }
}
