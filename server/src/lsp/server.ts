import {
  type CancellationToken,
  type ClientCapabilities,
  createConnection,
  MarkupKind,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { name, version } from '../../../package.json';
import { getLanguage } from '../languages';
import type {
  CuesMethod,
  DocumentView,
  InitializationOptions,
  LanguagesMethod,
  RefreshMethod,
  SavedLearningMethod,
  SupportedLanguage,
  ViewMethod,
  ViewParams,
} from '../protocol/messages';
import type { ModelRegistry } from '../storage/models/model-registry';
import { getCoveringRange } from '../text/range';
import { toAbortSignal, waitUnlessAborted } from './cancellation';
import { registerCommandHandler } from './commands/command-handler';
import type { RefreshClient } from './documents/open-documents';
import { fromLspRange, type Snapshot } from './documents/snapshot';
import { Lifecycle } from './lifecycle';
import { registerCodeActionHandler } from './providers/code-action-requests';
import { handlePullDiagnostics, pushDiagnostics } from './providers/diagnostic-delivery';
import { registerDisputeHandler } from './providers/disputes';
import { getHover } from './providers/hover';
import { getLateCues } from './providers/hover-cues';
import { getInlayHints } from './providers/inlay-hints';
import { getLensCompletions } from './providers/lens-labels';
import { registerProgressHandler } from './providers/progress-request';
import { registerStructureHandlers } from './providers/structure-requests';
import { EMPTY_VIEW, getView } from './providers/view';
import { Session } from './session';
import { registerWorkspaceHandlers } from './workspace-events';

const VIEW_METHOD: ViewMethod = 'discourse/view';
const CUES_METHOD: CuesMethod = 'discourse/cues';
const LANGUAGES_METHOD: LanguagesMethod = 'discourse/languages';
const SAVED_LEARNING_METHOD: SavedLearningMethod = 'discourse/savedLearning';
const REFRESH_METHOD: RefreshMethod = 'discourse/refresh';

export function startLanguageServer(
  input: NodeJS.ReadableStream,
  output: NodeJS.WritableStream,
  registry: ModelRegistry,
): void {
  const lifecycle = new Lifecycle();
  const connection = createConnection(input, output, { messageStrategy: lifecycle });
  const session = new Session(connection, registry, connection.console);
  const { logger, documents, storages, ui, models } = session;

  connection.onInitialize((params) => {
    const { capabilities } = params;
    const options = (params.initializationOptions ?? {}) as InitializationOptions;
    const { drawsLabels = false, hasPicker = false, hasOutline = false, untrusted = false } = options;
    const supportsPullDiagnostics = !!capabilities.textDocument?.diagnostic;
    documents.supportsConfigurationRequest = !!capabilities.workspace?.configuration;
    storages.isTrusted = !untrusted;
    ui.capabilities = capabilities;
    ui.hasPicker = hasPicker;
    registerHoverHandler(session, capabilities);
    registerCompletionHandler(session);
    registerProgressHandler(session);
    registerDisputeHandler(session);
    registerStructureHandlers(session, capabilities);
    const refreshCallbacks = [
      supportsPullDiagnostics ? handlePullDiagnostics(session, capabilities) : pushDiagnostics(session),
      registerLabelHandlers(session, capabilities, drawsLabels),
    ];
    documents.onRefresh = () => void Promise.allSettled(refreshCallbacks.map((refresh) => refresh()));
    logger.info(
      `${name} ${version} on Node.js ${process.versions.node}, ${untrusted ? 'untrusted' : 'trusted'} workspace`,
    );
    lifecycle.state = 'running';
    return {
      serverInfo: { name, version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        hoverProvider: true,
        inlayHintProvider: !drawsLabels,
        documentSymbolProvider: !hasOutline,
        codeActionProvider: registerCodeActionHandler(session, capabilities),
        completionProvider: {},
        executeCommandProvider: { commands: registerCommandHandler(session) },
        workspace: registerWorkspaceHandlers(session, params),
        ...(supportsPullDiagnostics && {
          diagnosticProvider: { interFileDependencies: false, workspaceDiagnostics: false },
        }),
      },
    };
  });
  connection.onRequest(LANGUAGES_METHOD, ({ uri }: { uri?: string } = {}): SupportedLanguage[] =>
    models
      .loadRegistry(storages.getStorage(uri))
      .languageCodes.map((code) => ({ code, name: getLanguage(code).name })),
  );
  connection.onRequest(SAVED_LEARNING_METHOD, async ({ uri }: { uri?: string } = {}) =>
    (await import('./providers/saved-learning')).getSavedLearning(storages.getStorage(uri)),
  );
  connection.onShutdown(() => {
    lifecycle.state = 'shutDown';
    return registry.dispose();
  });
  lifecycle.listen(connection);
}

function registerCompletionHandler({ connection, documents, storages, models, schemes }: Session): void {
  connection.onCompletion(({ textDocument: { uri }, position }, token) => {
    const lensDocument = documents.getLensDocument(uri);
    if (!lensDocument) return undefined;
    const completions = getLensCompletions(
      lensDocument,
      position,
      models.loadRegistry(storages.getStorage(uri)),
      schemes.loadScheme(uri),
    );
    return waitUnlessAborted(completions, toAbortSignal(token));
  });
}

function registerHoverHandler({ connection, documents }: Session, capabilities: ClientCapabilities): void {
  const kind = capabilities.textDocument?.hover?.contentFormat?.find(MarkupKind.is) ?? MarkupKind.PlainText;
  const handleAtPosition =
    <T>(provide: (snapshot: Snapshot, offset: number, signal: AbortSignal) => Promise<T | null>) =>
    ({ textDocument, position }: TextDocumentPositionParams, token: CancellationToken) => {
      const liveDocument = documents.getLiveDocument(textDocument.uri);
      if (!liveDocument) return null;
      const requestedVersion = liveDocument.document.version;
      const offset = liveDocument.document.offsetAt(position);
      const signal = toAbortSignal(token);
      return liveDocument.readSnapshot(
        (snapshot) =>
          snapshot.document.version === requestedVersion ? provide(snapshot, offset, signal) : null,
        () => null,
        { near: { start: offset, end: offset }, signal },
      );
    };
  connection.onHover(
    handleAtPosition((snapshot, offset, signal) => getHover(snapshot, offset, kind, signal)),
  );
  connection.onRequest(CUES_METHOD, handleAtPosition(getLateCues));
}

function registerLabelHandlers(
  { connection, documents }: Session,
  capabilities: ClientCapabilities,
  drawsLabels: boolean,
): RefreshClient {
  connection.onRequest(
    VIEW_METHOD,
    (params: ViewParams, token: CancellationToken): Promise<DocumentView> | null => {
      const liveDocument = documents.getLiveDocument(params.uri);
      if (!liveDocument || params.ranges.length === 0) return null;
      liveDocument.viewport = getCoveringRange(
        params.ranges.map((range) => fromLspRange(liveDocument.document, range)),
      );
      return liveDocument.readSnapshot(
        (snapshot) => getView(snapshot, params),
        (status) => ({ version: liveDocument.document.version, status, ...EMPTY_VIEW }),
        { near: liveDocument.viewport, signal: toAbortSignal(token) },
      );
    },
  );
  connection.languages.inlayHint.on(({ textDocument, range }, token) => {
    const liveDocument = documents.getLiveDocument(textDocument.uri);
    if (!liveDocument) return [];
    liveDocument.viewport = fromLspRange(liveDocument.document, range);
    // A preview can be replaced later only if the client supports refresh requests.
    const near = capabilities.workspace?.inlayHint?.refreshSupport ? liveDocument.viewport : undefined;
    return liveDocument.readSnapshot(
      (snapshot) => getInlayHints(snapshot, fromLspRange(snapshot.document, range)),
      () => [],
      { near, signal: toAbortSignal(token) },
    );
  });
  return async () => {
    if (drawsLabels) await connection.sendNotification(REFRESH_METHOD);
    else if (capabilities.workspace?.inlayHint?.refreshSupport) {
      await connection.languages.inlayHint.refresh();
    }
  };
}
