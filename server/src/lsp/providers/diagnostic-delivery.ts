import {
  type ClientCapabilities,
  type Diagnostic,
  DocumentDiagnosticReportKind,
} from 'vscode-languageserver';
import { toAbortSignal } from '../cancellation';
import { getLensDiagnostics } from './lens-labels';
import type { RefreshClient } from '../documents/open-documents';
import type { Session } from '../session';
import { getStaleDiagnostics } from '../commands/corrections/stale-corrections';
import { getDiagnostics } from './diagnostics';
import { getWritingDiagnostics } from './writing-diagnostics';

/** How long diagnostics wait for the complete analysis before they report on the viewport alone. */
const DIAGNOSTICS_TIMEOUT_MS = 3000;

/** `canRefresh` tells whether diagnostics from a preview can be replaced later. */
async function getDebouncedDiagnostics(
  session: Session,
  uri: string,
  canRefresh: boolean,
  signal?: AbortSignal,
): Promise<Diagnostic[]> {
  const { documents, models, schemes, storages } = session;
  await documents.waitForDebounce(uri);
  const lensDocument = documents.getLensDocument(uri);
  if (lensDocument) {
    return getLensDiagnostics(
      lensDocument,
      models.loadRegistry(storages.getStorage(uri)),
      schemes.loadScheme(uri),
    );
  }
  const live = documents.getLiveDocument(uri);
  if (!live) return [];
  const diagnostics = await live.readSnapshot(
    async (snapshot) => {
      const annotationDiagnostics = [...getStaleDiagnostics(snapshot), ...getDiagnostics(snapshot)];
      const writingDiagnostics = await getWritingDiagnostics(snapshot, models.bundled, live.viewport);
      return writingDiagnostics && [...annotationDiagnostics, ...writingDiagnostics];
    },
    () => [],
    { near: canRefresh ? live.viewport : undefined, timeoutMs: DIAGNOSTICS_TIMEOUT_MS, signal },
  );
  // An edit during the writing checks makes the result stale.
  return diagnostics ?? getDebouncedDiagnostics(session, uri, canRefresh, signal);
}

export function handlePullDiagnostics(session: Session, capabilities: ClientCapabilities): RefreshClient {
  const { diagnostics } = session.connection.languages;
  const canRefresh = !!capabilities.workspace?.diagnostics?.refreshSupport;
  diagnostics.on(async ({ textDocument }, token) => ({
    kind: DocumentDiagnosticReportKind.Full,
    items: await getDebouncedDiagnostics(session, textDocument.uri, canRefresh, toAbortSignal(token)),
  }));
  return async () => canRefresh && diagnostics.refresh();
}

export function pushDiagnostics(session: Session): RefreshClient {
  const { connection, documents } = session;
  const publish = async (uri: string) => {
    const version = documents.textDocuments.get(uri)?.version;
    await documents.waitForDebounce(uri);
    // In a burst of edits, only the call for the last one continues.
    const isLatest = () => documents.textDocuments.get(uri)?.version === version;
    const diagnostics = isLatest() ? await getDebouncedDiagnostics(session, uri, true) : [];
    if (isLatest()) await connection.sendDiagnostics({ uri, version, diagnostics });
  };
  const publishOrLog = (uri: string) =>
    publish(uri).catch((error: unknown) => session.logger.error(String(error)));
  documents.textDocuments.onDidChangeContent(({ document }) => publishOrLog(document.uri));
  documents.textDocuments.onDidClose(({ document }) => publishOrLog(document.uri));
  return () => Promise.all(documents.textDocuments.keys().map(publishOrLog));
}
