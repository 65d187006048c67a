// The editor's commands, run with the cursor in an annotated file.
import type { Position } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { InputError } from '../../../errors/input-error';
import { listSignalTokens } from '../../../formats/rst/rs4-reader';
import { findIndexAtOffset } from '../../../text/range';
import { getEduBoundary } from '../../documents/snapshot';
import { getCompleteSourceRanges, loadTreeFile } from '../../documents/tree-file';
import type { FileCommandName } from '../../documents/tree-file-uri';
import type { Session } from '../../session';
import { editTreeFile, type FileAction } from './file-editing';

export async function runFileCommand(
  session: Session,
  command: FileCommandName,
  uri: string,
  cursor: Position,
  signal: AbortSignal,
): Promise<void> {
  const file = loadTreeFile(session, uri);
  const { content, document } = file;
  const sourceRanges = getCompleteSourceRanges(file);
  const textDocument = TextDocument.create(uri, '', 0, content);
  const offset = textDocument.offsetAt(cursor);
  const lineEnd = textDocument.offsetAt({ line: cursor.line + 1, character: 0 });
  const lineStart = offset - cursor.character;
  // In a tag, the cursor stands for the unit on its line.
  const eduIndex = [
    sourceRanges.findIndex(({ start, end }) => start <= offset && offset <= end),
    sourceRanges.findIndex(({ start, end }) => start < lineEnd && lineStart <= end),
  ].find((index) => index >= 0);
  if (eduIndex === undefined) throw new InputError('put the cursor in a unit first');

  const createSplit = (): FileAction => {
    const { start, end } = sourceRanges[eduIndex];
    const wordIndex = findIndexAtOffset(listSignalTokens({ text: content, units: [{ start, end }] }), offset);
    const word = listSignalTokens({
      text: document.text,
      units: document.units?.slice(eduIndex, eduIndex + 1),
    }).at(wordIndex);
    if (wordIndex < 1 || offset >= end || !word) {
      throw new InputError('put the cursor on the first word of the new unit, inside the one to split');
    }
    return { kind: 'splitAt', offset: word.start };
  };
  const createActions: Record<FileCommandName, () => FileAction> = {
    'discourse.chooseRelation': () => ({ kind: 'relation', boundary: getEduBoundary(eduIndex) }),
    'discourse.chooseNuclearity': () => ({ kind: 'nuclearity', boundary: getEduBoundary(eduIndex) }),
    'discourse.merge': () => ({ kind: 'merge', boundary: eduIndex }),
    'discourse.split': createSplit,
  };
  await editTreeFile(session, file, createActions[command](), signal);
}
