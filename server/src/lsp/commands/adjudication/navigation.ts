import { dirname, resolve } from 'node:path';
import { Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { catchInputError, InputError } from '../../../errors/input-error';
import { listLensFiles } from '../../../storage/annotations/annotation-paths';
import { readTextFile } from '../../../storage/files/read-files';
import { DisputeIndex, getDisputeIndex, getDisputeLine } from '../../documents/dispute-index';
import type { Session } from '../../session';

export interface DisputeArgument {
  readonly uri?: string;
  readonly range: Range;
}

export function requireLensDocument({ documents }: Session, { uri }: DisputeArgument): TextDocument {
  const document = documents.getLensDocument(uri);
  if (!document) throw new InputError('open a .lens file that adjudicate has written first');
  return document;
}

export function showLine({ ui }: Session, uri: string, line: number): Promise<void> {
  return ui.showDocument(uri, Range.create(line, 0, line, 0));
}

/** Wraps around within the file. From a file without disputes, it goes to the nearest file that has one. */
export async function goToDispute(
  session: Session,
  argument: DisputeArgument,
  direction: 1 | -1,
): Promise<void> {
  const document = requireLensDocument(session, argument);
  const index = getDisputeIndex(document);
  if (index.disputes.length === 0) return goToDisputedFile(session, document.uri, direction);
  const current = index.findDisputeAt(argument.range.start.line);
  const line = current ? getDisputeLine(current) : argument.range.start.line;
  const ordered = direction > 0 ? index.disputes : index.disputes.toReversed();
  const target = ordered.find((dispute) => direction * (getDisputeLine(dispute) - line) > 0) ?? ordered[0];
  await showLine(session, document.uri, getDisputeLine(target));
}

async function goToDisputedFile(session: Session, uri: string, direction: 1 | -1): Promise<void> {
  const { scheme, fsPath } = URI.parse(uri);
  const canReadFiles = scheme === 'file' && session.storages.isTrusted;
  const paths = canReadFiles
    ? listLensFiles(dirname(fsPath))
        .map((path) => resolve(path))
        .sort()
    : [];
  if (direction < 0) paths.reverse();
  const position = paths.indexOf(fsPath);
  for (const path of [...paths.slice(position + 1), ...paths.slice(0, Math.max(0, position))]) {
    const fileUri = URI.file(path).toString();
    const content =
      session.documents.getLensDocument(fileUri)?.getText() ?? catchInputError(() => readTextFile(path));
    const dispute =
      typeof content === 'string' && new DisputeIndex(content).disputes.at(direction > 0 ? 0 : -1);
    if (dispute) return showLine(session, fileUri, getDisputeLine(dispute));
  }
  session.ui.showMessage(`No dispute is left in this ${canReadFiles ? 'directory' : 'file'}.`);
}
