import {
  type CodeAction,
  CodeActionKind,
  type Range,
  TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import { confirmLine, formatLensLine, LINE_MARKS } from '../../formats/lens/line';
import { parseLens } from '../../formats/lens/parser';
import { createViolationFixes, findLensViolations } from './lens-scheme';

export function getLineText(document: TextDocument, line: number): string {
  return document
    .getText({ start: { line, character: 0 }, end: { line: line + 1, character: 0 } })
    .replace(/\r?\n$/, '');
}

function createConfirmationEdits(document: TextDocument, { start, end }: Range): TextEdit[] {
  // A selection of whole lines ends at the start of the next.
  const lastLine = end.line - +(end.character === 0 && end.line > start.line);
  return parseLens(document.getText())
    .passages.flatMap(({ lines }) => lines)
    .filter(({ number }) => number > start.line && number <= lastLine + 1)
    .filter(({ mark, suggested }) => mark !== LINE_MARKS.joined && (mark !== LINE_MARKS.whole || suggested))
    .map((lensLine) => {
      const line = lensLine.number - 1;
      const range = {
        start: { line, character: 0 },
        end: { line, character: getLineText(document, line).length },
      };
      return TextEdit.replace(range, formatLensLine(confirmLine(lensLine)));
    });
}

/** Confirms each line of an annotation file in `range` as a whole unit with its labels. */
export function createConfirmLinesEdit(document: TextDocument, range: Range): WorkspaceEdit {
  return { changes: { [document.uri]: createConfirmationEdits(document, range) } };
}

export function getLensCodeActions(document: TextDocument, range: Range, scheme?: LabelScheme): CodeAction[] {
  const violations = scheme ? findLensViolations(document, parseLens(document.getText()), scheme) : [];
  const { length } = createConfirmationEdits(document, range);
  const title = length === 1 ? 'Confirm this line' : `Confirm these ${length} lines`;
  return [
    ...createViolationFixes(document, violations, range),
    ...(length === 0
      ? []
      : [{ title, kind: CodeActionKind.QuickFix, edit: createConfirmLinesEdit(document, range) }]),
  ];
}
