// Finds the labels of an annotation file that break the label scheme, and their quick fixes.
import escapeStringRegexp from 'escape-string-regexp';
import { groups } from 'd3-array';
import { type CodeAction, CodeActionKind, type Range, TextEdit } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { formatRstLabel } from '../../discourse/labels';
import { checkRelation, checkRelationName, checkSense } from '../../discourse/scheme/label-check';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import { LINE_MARKS, type LineLabels } from '../../formats/lens/line';
import type { LensFile, LocatedLensLine } from '../../formats/lens/parser';

const EDGE_LINE_PATTERN = /^\s*\+\s*(\S+)\s+edge\s/i;

export interface LensViolation {
  readonly range: Range;
  readonly message: string;
  /** The label is not gold yet. */
  readonly isDraft: boolean;
  /** The label as it is written, and a valid one to write at `range`. */
  readonly fix?: { readonly original: string; readonly replacement: string };
}

interface InvalidLabel {
  readonly original: string;
  readonly message: string;
  readonly replacement: string | undefined;
  readonly isDraft: boolean;
}

export function findLensViolations(
  document: TextDocument,
  file: LensFile,
  scheme: LabelScheme,
): LensViolation[] {
  const lineTexts = document.getText().split(/\r\n?|\n/);
  const locate = (number: number, labels: readonly InvalidLabel[]) =>
    labels.length > 0 ? locateLabels(lineTexts[number - 1], number - 1, labels) : [];
  const listEdgeViolations = ({ number, links = [], options = [] }: LocatedLensLine) =>
    links.flatMap((link) => {
      const violation = link.kind === 'edge' && checkRelationName(scheme, link.relation);
      if (!violation) return [];
      const { message, suggestion } = violation;
      const replacement = suggestion?.includes(' ') ? JSON.stringify(suggestion) : suggestion;
      // A link has no line number, but stands among the few lines under its text line.
      const detailLines = lineTexts.slice(number, number + 2 * (links.length + options.length));
      const index = detailLines.findIndex((text) => EDGE_LINE_PATTERN.exec(text)?.[1] === link.id);
      return locate(number + 1 + index, [{ original: link.relation, message, replacement, isDraft: false }]);
    });
  return file.passages
    .flatMap(({ lines }) => lines)
    .flatMap((line) => [
      ...locate(line.number, [
        ...listInvalidLabels(scheme, line, line.mark === LINE_MARKS.draft),
        ...listInvalidLabels(scheme, line.suggested ?? {}, true),
      ]),
      ...(line.options ?? []).flatMap((option) =>
        locate(option.number, listInvalidLabels(scheme, option, true)),
      ),
      ...listEdgeViolations(line),
    ]);
}

function listInvalidLabels(
  scheme: LabelScheme,
  { label, senses = [] }: LineLabels,
  isDraft: boolean,
): InvalidLabel[] {
  const violation = label && checkRelation(scheme, label);
  const relationLabels = violation
    ? [
        {
          original: formatRstLabel(label),
          message: violation.message,
          replacement: violation.suggestion && formatRstLabel(violation.suggestion),
        },
      ]
    : [];
  const senseLabels = senses.flatMap((sense) => {
    const { message, suggestion } = checkSense(scheme, sense) ?? {};
    return message ? { original: sense.sense ?? sense.type, message, replacement: suggestion } : [];
  });
  return [...relationLabels, ...senseLabels].map((invalid) => ({ ...invalid, isDraft }));
}

/** A label that the parser normalised beyond case and spacing gets the range of its line, and no fix. */
function locateLabels(text: string, line: number, labels: readonly InvalidLabel[]): LensViolation[] {
  const takenStarts = new Set<number>();
  const createRange = (start: number, end: number) => ({
    start: { line, character: start },
    end: { line, character: end },
  });
  return labels.map(({ original, replacement, ...violation }) => {
    const words = original.split(' ').map(escapeStringRegexp);
    // A label ends its item, and no `|` follows it, which excludes the unit's text and a quoted connective.
    const pattern = new RegExp(
      String.raw`(?<=^|[\s|;:"”])${words.join(String.raw`\s+`)}(?=\s*(?:$|[;?][^|]*$))`,
      'giu',
    );
    const match = text.matchAll(pattern).find(({ index }) => !takenStarts.has(index));
    if (!match) return { ...violation, range: createRange(0, text.length) };
    takenStarts.add(match.index);
    return {
      ...violation,
      range: createRange(match.index, match.index + match[0].length),
      fix: replacement === undefined ? undefined : { original, replacement },
    };
  });
}

/** Offers to replace each invalid label on the lines of `range`, and all of its occurrences in the file. */
export function createViolationFixes(
  document: TextDocument,
  violations: readonly LensViolation[],
  { start, end }: Range,
): CodeAction[] {
  const fixable = violations.flatMap(({ range, fix }) => (fix ? { range, ...fix } : []));
  const createAction = (title: string, members: typeof fixable): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    edit: {
      changes: {
        [document.uri]: members.map(({ range, replacement }) => TextEdit.replace(range, replacement)),
      },
    },
  });
  return groups(fixable, ({ original }) => original).flatMap(([original, members]) => {
    const selected = members.filter(
      ({ range }) => range.start.line >= start.line && range.start.line <= end.line,
    );
    if (selected.length === 0) return [];
    const [{ replacement }] = members;
    return [
      { ...createAction(`Change “${original}” to “${replacement}”`, selected), isPreferred: true },
      ...(members.length > selected.length
        ? [
            createAction(
              `Change all ${members.length} “${original}” in this file to “${replacement}”`,
              members,
            ),
          ]
        : []),
    ];
  });
}
