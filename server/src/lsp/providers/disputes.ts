// What shows the disputes of a `.lens` file: diagnostics, quick fixes, and the view that the VS Code client draws.
import {
  type CodeAction,
  CodeActionKind,
  Command,
  type Diagnostic,
  DiagnosticSeverity,
  Range,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { listOptions } from '../../evaluation/agreement/settlement';
import { describeLinkOption, type Dispute, isLinkKind } from '../../formats/lens/disputes';
import { formatLabels, LINE_MARKS } from '../../formats/lens/line';
import type { DisputeView, DisputeViewMethod, DisputeViewParams } from '../../protocol/dispute-messages';
import type { CommandName } from '../../protocol/messages';
import { formatSpanLines, getDisputeIndex, getDisputeLine } from '../documents/dispute-index';
import type { Session } from '../session';
import { DIAGNOSTIC_SOURCE } from './diagnostics';
import { getLineText } from './lens-code-actions';

const DISPUTE_VIEW_METHOD: DisputeViewMethod = 'discourse/disputes';
const MAX_LISTED_LABELS = 6;
/** One dispute may span a whole book, and each description costs the editor a style rule. */
const OPTION_LINE_RADIUS = 100;
/** By side. */
const TAKE_COMMANDS: readonly CommandName[] = ['discourse.takeFirst', 'discourse.takeSecond'];

/** Returns the labels that `annotator` has in `dispute`, without heights. */
function formatChoice(dispute: Dispute, annotator: string): string {
  const options = listOptions(dispute).filter((option) => option.annotator === annotator);
  if (isLinkKind(dispute.kind)) return describeLinkOption(options[0]);
  const labels = options.map(({ mark, label, senses }) =>
    mark === LINE_MARKS.joined
      ? 'no boundary'
      : formatLabels({ label, senses }) || `no ${dispute.kind === 'sense' ? 'sense' : 'relation'}`,
  );
  const listed = dispute.kind === 'relation' ? [...new Set(labels)] : labels;
  return listed.slice(0, MAX_LISTED_LABELS).join(', ') + (listed.length > MAX_LISTED_LABELS ? ', …' : '');
}

export function getDisputeDiagnostics(document: TextDocument): Diagnostic[] {
  return getDisputeIndex(document).disputes.map((dispute) => {
    const line = getDisputeLine(dispute);
    const lineText = getLineText(document, line);
    const choices = dispute.annotators.map(
      (annotator) => `${annotator} has ${formatChoice(dispute, annotator)}`,
    );
    return {
      range: Range.create(line, lineText.indexOf('>'), line, lineText.indexOf('"') - 1),
      message: `Disputed ${dispute.kind}: ${choices.join('; ')}.`,
      severity: DiagnosticSeverity.Warning,
      source: DIAGNOSTIC_SOURCE,
    };
  });
}

export function getDisputeCodeActions(document: TextDocument, range: Range): CodeAction[] {
  const index = getDisputeIndex(document);
  const disputes = index.findSelectedDisputes(range);
  if (disputes.length === 0) return [];
  const createAction = (title: string, command: CommandName, target = range): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    command: Command.create(title, command, { uri: document.uri, range: target }),
  });
  const annotators = disputes[0].annotators.slice(0, TAKE_COMMANDS.length);
  const createBulkActions = (scope: string, target: Range) =>
    annotators.map((annotator, side) =>
      createAction(`Take ${annotator} in ${scope}`, TAKE_COMMANDS[side], target),
    );
  if (disputes.length > 1) return createBulkActions(`these ${disputes.length} disputes`, range);
  const { length: disputeCount } = index.disputes;
  return [
    ...annotators.map((annotator, side) =>
      createAction(`Take ${annotator}: ${formatChoice(disputes[0], annotator)}`, TAKE_COMMANDS[side]),
    ),
    createAction('Choose another label…', 'discourse.takeOther'),
    ...(disputeCount > 1
      ? createBulkActions(`all ${disputeCount} disputes`, Range.create(0, 0, document.lineCount, 0))
      : []),
  ];
}

export function registerDisputeHandler({ connection, documents }: Session): void {
  connection.onRequest(DISPUTE_VIEW_METHOD, ({ uri, cursor }: DisputeViewParams) => {
    const document = documents.getLensDocument(uri);
    return document ? getDisputeView(document, cursor.line) : null;
  });
}

function getDisputeView(document: TextDocument, cursorLine: number): DisputeView {
  const index = getDisputeIndex(document);
  const summary = { version: document.version, disputeCount: index.disputes.length };
  const dispute = index.findDisputeAt(cursorLine);
  if (!dispute) return { ...summary, options: [], nuclei: [], satellites: [] };
  const options = listOptions(dispute).filter(
    ({ number }) => Math.abs(number - cursorLine) <= OPTION_LINE_RADIUS,
  );
  const cursorOption = options.find(({ number }) => number > cursorLine);
  const spans = cursorOption && index.getSpans(dispute, cursorOption);
  const getTextRanges = (role: string) =>
    spans
      ? [spans.left, spans.right]
          .flatMap((span, side) => (spans.nuclearity[side] === role ? spans.lines.slice(...span) : []))
          .map(({ number, text }) => {
            const start = Math.max(0, getLineText(document, number - 1).indexOf(text, 1));
            return Range.create(number - 1, start, number - 1, start + text.length);
          })
      : [];
  return {
    ...summary,
    options: options.map((option) => ({
      line: option.number - 1,
      side: dispute.annotators.indexOf(option.annotator),
      description: index.describeOption(dispute, option, formatSpanLines),
    })),
    nuclei: getTextRanges('N'),
    satellites: getTextRanges('S'),
  };
}
