// Each provider is imported on its first request, to keep start-up fast.
import type { CancellationToken, ClientCapabilities } from 'vscode-languageserver';
import { runInTimeSlices, type Steps } from '../../discourse/time-slices';
import { InputError } from '../../errors/input-error';
import type { Range } from '../../text/range';
import { toAbortSignal } from '../cancellation';
import type { Snapshot } from '../documents/snapshot';
import type { TreeFile } from '../documents/tree-file';
import type { Session } from '../session';
import type { StructureResponse, StructureRequests } from '../../protocol/structure-messages';
import { collectEduRanges, collectRelations, collectSenses } from './analysis-steps';
import { isWriterMode } from './writer-mode';

export function registerStructureHandlers(session: Session, capabilities: ClientCapabilities): void {
  const { connection, documents, schemes } = session;

  function registerHandler<Method extends keyof StructureRequests>(
    method: Method,
    handler: (
      params: StructureRequests[Method]['params'],
      signal: AbortSignal,
    ) => Promise<StructureResponse<StructureRequests[Method]['content']>>,
  ): void {
    connection.onRequest<unknown, never>(
      method,
      (params: StructureRequests[Method]['params'], token: CancellationToken) =>
        handler(params, toAbortSignal(token)).catch((error: unknown) => {
          if (error instanceof InputError) return { reason: error.message };
          throw error;
        }),
    );
  }

  /** The text may change between steps, so `provide` reads only the analysis and the response states its version. */
  async function respond<Content>(
    uri: string,
    signal: AbortSignal,
    provide: (snapshot: Snapshot) => Steps<Content>,
    provideForFile: (file: TreeFile, eduRanges: readonly Range[]) => Content | Promise<Content>,
  ) {
    const live = documents.getLiveDocument(uri);
    if (!live) {
      const { getCompleteSourceRanges, loadTreeFile } = await import('../documents/tree-file');
      const file = loadTreeFile(session, uri);
      return { version: file.version, content: await provideForFile(file, getCompleteSourceRanges(file)) };
    }
    return live.requireSnapshot(
      async (snapshot) => ({
        version: snapshot.document.version,
        content: await runInTimeSlices(provide(snapshot), signal),
      }),
      { signal },
    );
  }

  registerHandler('discourse/tree', async (params, signal) => {
    const { getPredictedTree } = await import('./predicted-tree');
    return respond(
      params.uri,
      signal,
      (snapshot) => getPredictedTree(snapshot, params),
      async (file) => (await import('./gold-tree')).getGoldTree(session, file, params, signal),
    );
  });
  registerHandler('discourse/editTree', async (params, signal) => {
    await (await import('../commands/tree-editing/edit-request')).editTree(session, params, signal);
    return { version: undefined, content: null };
  });
  registerHandler('discourse/outline', async ({ uri }, signal) => {
    const { getFileOutline, getOutline } = await import('./outline');
    return respond(uri, signal, getOutline, ({ document }, eduRanges) =>
      runInTimeSlices(getFileOutline(document, eduRanges), signal),
    );
  });
  registerHandler('discourse/profile', async ({ uri }, signal) => {
    const { buildLabelProfile, buildWriterProfile } = await import('../../diagram/label-profile');
    return respond(
      uri,
      signal,
      function* (snapshot) {
        const { analysis, engine } = snapshot;
        const units = yield* collectEduRanges(analysis);
        const relations = yield* collectRelations(analysis);
        if (isWriterMode(snapshot)) return buildWriterProfile(units, relations);
        const senses = yield* collectSenses(analysis);
        return buildLabelProfile({ units, relations, senses }, engine.modelInfo.scheme);
      },
      ({ document }, units) =>
        buildLabelProfile({ units, relations: document.relations }, schemes.loadScheme(uri)),
    );
  });
  connection.onDocumentSymbol(async ({ textDocument: { uri } }, token) => {
    const signal = toAbortSignal(token);
    const { flattenSymbols, getDocumentSymbols } = await import('./outline');
    await documents.waitForDebounce(uri);
    const symbols = await documents.getLiveDocument(uri)?.readSnapshot(
      (snapshot) => runInTimeSlices(getDocumentSymbols(snapshot), signal),
      () => [],
      { signal },
    );
    const supportsHierarchy = capabilities.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport;
    return supportsHierarchy ? symbols : symbols && flattenSymbols(uri, symbols);
  });
}
