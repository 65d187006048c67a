import { Range, TextDocumentEdit, TextEdit } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { InputError } from '../../../errors/input-error';
import {
  type DisputeChoice,
  type LineChanges,
  settleDisputes,
} from '../../../evaluation/agreement/settlement';
import type { Dispute } from '../../../formats/lens/disputes';
import { splitNumberedLines } from '../../../formats/lines';
import { getDisputeIndex, getDisputeLine } from '../../documents/dispute-index';
import type { Session } from '../../session';
import { type DisputeArgument, requireLensDocument, showLine } from './navigation';

/** Returns at least one dispute. */
export function requireDisputes(document: TextDocument, range: Range): Dispute[] {
  const index = getDisputeIndex(document);
  const [error] = index.file.errors;
  // An invalid line may be an option, without which its dispute would be settled wrongly.
  if (index.file.errors.length > 0) {
    throw new InputError(`fix line ${error.line ?? 1} first: ${error.message}`);
  }
  const disputes = index.findSelectedDisputes(range);
  if (disputes.length > 0) return disputes;
  throw new InputError(
    index.disputes.length > 0
      ? 'put the cursor on a dispute, or run Go to Next Dispute'
      : 'this file has no dispute',
  );
}

/** Settles the dispute at the cursor, or all in the selection, for the first (0) or second (1) annotator. */
export async function settleForAnnotator(
  session: Session,
  argument: DisputeArgument,
  side: number,
): Promise<void> {
  const document = requireLensDocument(session, argument);
  const choices = requireDisputes(document, argument.range).map((dispute) => {
    const annotator = dispute.annotators.at(side);
    if (annotator === undefined) {
      throw new InputError(`dispute ${dispute.id} has the options of only one annotator`);
    }
    return { dispute, annotator };
  });
  await applyChoices(session, document, choices);
}

/** Edits the buffer in one undo step, and moves the cursor to the next dispute. */
export async function applyChoices(
  session: Session,
  document: TextDocument,
  choices: readonly DisputeChoice[],
): Promise<void> {
  const { connection, ui } = session;
  const { uri, version } = document;
  const { applyEdit, workspaceEdit } = ui.capabilities.workspace ?? {};
  if (!applyEdit) {
    throw new InputError('this editor lacks workspace/applyEdit, so the dispute was not settled');
  }
  const sourceLines = splitNumberedLines(document.getText()).map(({ text }) => text);
  const changes = settleDisputes(choices, sourceLines);
  const edits = Array.from(changes, ([number, text]) =>
    text === undefined
      ? TextEdit.del(Range.create(number - 1, 0, number, 0))
      : TextEdit.replace(Range.create(number - 1, 0, number - 1, sourceLines[number - 1].length), text),
  );
  const nextLine = findNextDisputeLine(getDisputeIndex(document).disputes, choices, changes);
  // With a version, the client refuses an edit that a later keystroke has made stale.
  const { applied } = await connection.workspace.applyEdit(
    workspaceEdit?.documentChanges
      ? { documentChanges: [TextDocumentEdit.create({ uri, version }, edits)] }
      : { changes: { [uri]: edits } },
  );
  if (!applied) throw new InputError('the file changed meanwhile, so the dispute was not settled');
  if (nextLine !== undefined) await showLine(session, uri, nextLine);
  else ui.showMessage('No dispute is left in this file. Save it; Go to Next Dispute opens the next file.');
}

/** Returns the 0-based line that it has after `changes`, which the client may report only after its response. */
function findNextDisputeLine(
  disputes: readonly Dispute[],
  choices: readonly DisputeChoice[],
  changes: LineChanges,
): number | undefined {
  const settled = new Set(choices.map(({ dispute }) => dispute));
  const firstIndex = disputes.indexOf(choices[0].dispute);
  const next = [...disputes.slice(firstIndex), ...disputes.slice(0, firstIndex)].find(
    (dispute) => !settled.has(dispute),
  );
  if (!next) return undefined;
  const line = getDisputeLine(next);
  return line - [...changes].filter(([number, text]) => text === undefined && number <= line).length;
}
