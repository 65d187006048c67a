import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  CodeActionTriggerKind,
  type Diagnostic,
} from 'vscode-languageserver';
import { getQuickFixItems } from '../commands/corrections/relation-picker';
import { findEduAt, requireBoundaryAt, type Snapshot } from '../documents/snapshot';
import type { CommandName } from '../../protocol/messages';
import { STALE_CORRECTIONS_CODE } from '../commands/corrections/stale-corrections';
import { UNCERTAIN_RELATION } from './diagnostics';

/** The commands that apply in any EDU. A title that ends in … opens a picker. */
const COMMAND_TITLES: Readonly<Partial<Record<CommandName, string>>> = {
  'discourse.accept': 'Accept the relation',
  'discourse.chooseRelation': 'Choose another relation…',
  'discourse.chooseNuclearity': 'Choose the nuclearity…',
  'discourse.chooseSense': 'Choose the sense…',
  'discourse.split': 'Split the unit here',
  'discourse.merge': 'Merge with the unit before',
};

/**
 * Returns quick fixes for a low-confidence relation. Elsewhere it returns actions only when the user invokes
 * the request, so that no light bulb follows the cursor.
 */
export function getCodeActions(
  snapshot: Snapshot,
  { textDocument: { uri }, range, context }: CodeActionParams,
): CodeAction[] {
  const { document, analysis, analysisId, settings } = snapshot;
  if (analysis.eduCount === 0) return [];
  // The client's diagnostics may be from an earlier version.
  const startsAtEdu = (diagnostic: Diagnostic) => {
    const offset = document.offsetAt(diagnostic.range.start);
    return analysis.getLeadingWordsRange(Math.max(0, analysis.findEduIndex(offset)), 1).start === offset;
  };
  const diagnostic = context.diagnostics.find(
    (candidate) => candidate.code === UNCERTAIN_RELATION && !settings.blind && startsAtEdu(candidate),
  );
  const createAction = (title: string, command: string, commandArguments: object = {}): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: diagnostic && [diagnostic],
    command: { title, command, arguments: [{ uri, range: diagnostic?.range ?? range, ...commandArguments }] },
  });
  const commandActions = Object.entries(COMMAND_TITLES)
    .filter(([command]) => !settings.blind || command !== 'discourse.accept')
    .map(([command, title]) => createAction(title, command));
  if (diagnostic && analysis.eduCount > 1) {
    const items = getQuickFixItems(
      snapshot,
      requireBoundaryAt(snapshot, document.offsetAt(diagnostic.range.start)),
    );
    return [
      ...items.map(({ label, value }) =>
        createAction(label, 'discourse.correct', { correction: value, analysisId }),
      ),
      ...commandActions.filter(({ title }) => title.endsWith('…')),
    ];
  }
  const hasStaleCorrections = context.diagnostics.some(({ code }) => code === STALE_CORRECTIONS_CODE);
  const isInvoked = context.triggerKind !== CodeActionTriggerKind.Automatic;
  const isInEdu = findEduAt(snapshot, document.offsetAt(range.start)) !== undefined;
  return [
    ...(hasStaleCorrections
      ? [createAction('List stale corrections…', 'discourse.listStaleCorrections')]
      : []),
    ...(isInvoked && isInEdu ? commandActions : []),
  ];
}
