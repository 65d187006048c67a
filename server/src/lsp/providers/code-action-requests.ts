import {
  type CancellationToken,
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  CodeActionTriggerKind,
  Command,
  type ServerCapabilities,
} from 'vscode-languageserver';
import type { CommandName } from '../../protocol/messages';
import { toAbortSignal } from '../cancellation';
import { COMMAND_TIMEOUT_MS } from '../documents/live-document';
import { fromLspRange } from '../documents/snapshot';
import type { Session } from '../session';
import { getCodeActions } from './code-actions';
import { getDisputeCodeActions } from './disputes';
import { getLensCodeActions } from './lens-code-actions';
import { getWritingCodeActions } from './writing-diagnostics';

/** In an annotation file, it applies the same edit as the code action. */
const CONFIRM_LINES_COMMAND: CommandName = 'discourse.accept';

/** A client without `codeActionLiteralSupport` gets each action as a `Command`. */
export function registerCodeActionHandler(
  session: Session,
  capabilities: ClientCapabilities,
): ServerCapabilities['codeActionProvider'] {
  const supportsLiterals = !!capabilities.textDocument?.codeAction?.codeActionLiteralSupport;
  session.connection.onCodeAction(async (params, token) => {
    const actions = await collectCodeActions(session, params, token, supportsLiterals);
    if (supportsLiterals) return actions;
    const argument = { uri: params.textDocument.uri, range: params.range };
    return actions.flatMap(
      ({ title, command }) =>
        command ??
        (capabilities.workspace?.applyEdit ? Command.create(title, CONFIRM_LINES_COMMAND, argument) : []),
    );
  });
  return supportsLiterals ? { codeActionKinds: [CodeActionKind.QuickFix] } : true;
}

async function collectCodeActions(
  { documents, models, storages, schemes }: Session,
  params: CodeActionParams,
  token: CancellationToken,
  supportsLiterals: boolean,
): Promise<CodeAction[]> {
  const { textDocument, range, context } = params;
  // Kinds are hierarchical, and the empty kind is the root.
  const acceptsQuickFixes =
    context.only?.some((kind) => kind === CodeActionKind.QuickFix || kind === CodeActionKind.Empty) ?? true;
  if (!acceptsQuickFixes) return [];
  const lensDocument = documents.getLensDocument(textDocument.uri);
  if (lensDocument) {
    // A scheme's fixes are edits, for which there is no command.
    const scheme = supportsLiterals ? schemes.loadScheme(textDocument.uri) : undefined;
    return [
      ...getDisputeCodeActions(lensDocument, range),
      ...getLensCodeActions(lensDocument, range, scheme),
    ];
  }
  // Clients send this on every cursor move; those requests must not wait for an analysis.
  const isAutomaticWithoutDiagnostics =
    context.triggerKind === CodeActionTriggerKind.Automatic && context.diagnostics.length === 0;
  const liveDocument = documents.getLiveDocument(textDocument.uri);
  if (!liveDocument || isAutomaticWithoutDiagnostics) return [];
  return liveDocument.readSnapshot(
    async (snapshot) => {
      const corrections = storages.isTrusted ? getCodeActions(snapshot, params) : [];
      // These only edit the text, so they need no trust. There is no command for them.
      const textFixes = supportsLiterals ? await getWritingCodeActions(snapshot, models.bundled, params) : [];
      return [...textFixes, ...corrections];
    },
    () => [],
    {
      near: fromLspRange(liveDocument.document, range),
      timeoutMs: COMMAND_TIMEOUT_MS,
      signal: toAbortSignal(token),
    },
  );
}
