import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import type { Annotation } from '../../../annotations/annotation';
import { planEdits } from '../../../annotations/editing';
import { InputError } from '../../../errors/input-error';
import { LINE_MARKS } from '../../../formats/lens/line';
import { collapseWhitespace } from '../../../formats/lines';
import type { ClientUi } from '../../client-ui';
import type { LiveDocument } from '../../documents/live-document';
import { type Snapshot, toLspRange } from '../../documents/snapshot';
import { DIAGNOSTIC_SOURCE } from '../../providers/diagnostics';
import { commitMarkings } from './apply-correction';
import { createReattachmentEdit } from './correction';

export const STALE_CORRECTIONS_CODE = 'stale-corrections';
const MAX_QUOTE_LENGTH = 45;

const formatCount = (count: number) => `${count} stale correction${count === 1 ? '' : 's'}`;

/** One diagnostic on the document's first word, since a stale correction has no position. */
export function getStaleDiagnostics({ document, analysis, findStale }: Snapshot): Diagnostic[] {
  const { length } = findStale();
  if (length === 0) return [];
  return [
    {
      range: toLspRange(
        document,
        analysis.eduCount > 0 ? analysis.getLeadingWordsRange(0, 1) : { start: 0, end: 0 },
      ),
      severity: DiagnosticSeverity.Information,
      source: DIAGNOSTIC_SOURCE,
      code: STALE_CORRECTIONS_CODE,
      message: `${formatCount(length)}: the corrected words were rewritten or removed. Re-attach or delete with “Discourse: List Stale Corrections”.`,
    },
  ];
}

function describeAnnotation({ marking, anchor }: Annotation): { label: string; detail: string } {
  const { mark, label, senses = [] } = marking ?? {};
  const names = [
    ...(label ? [`${label.nuclearity} ${label.relation}`] : []),
    ...senses.map(({ type, sense }) => sense ?? type),
  ];
  const [left, right] = [collapseWhitespace(anchor.left), collapseWhitespace(anchor.right)];
  const before = left.length > MAX_QUOTE_LENGTH ? `…${left.slice(-MAX_QUOTE_LENGTH)}` : left;
  const after = right.length > MAX_QUOTE_LENGTH ? `${right.slice(0, MAX_QUOTE_LENGTH)}…` : right;
  return {
    label: names.join(' · ') || (mark === LINE_MARKS.joined ? 'No boundary' : 'Unit boundary'),
    detail: `${before} | ${after}`,
  };
}

/** Lets the user re-attach a stale correction at `cursorOffset`, or delete one or all. Undo reverts either. */
export async function listStaleCorrections(
  liveDocument: LiveDocument,
  ui: ClientUi,
  cursorOffset: number,
  signal: AbortSignal,
): Promise<void> {
  const { stale, analysisId } = await liveDocument.requireSnapshot(
    (snapshot) => ({
      stale: snapshot.findStale(),
      analysisId: snapshot.analysisId,
    }),
    { near: { start: cursorOffset, end: cursorOffset }, signal },
  );
  if (stale.length === 0) {
    ui.showMessage('This document has no stale corrections.');
    return;
  }
  const items = stale.map((annotation) => {
    const { label, detail } = describeAnnotation(annotation);
    return { label, description: detail, value: [annotation] };
  });
  const deleteAll = { label: 'Delete all', value: stale };
  const selected = await ui.showPicker({
    title: formatCount(stale.length),
    items: stale.length > 1 ? [...items, deleteAll] : items,
  });
  if (!selected) return;
  const actions = [
    { label: 'Re-attach at the cursor', value: 'reattach' },
    { label: 'Delete', value: 'delete' },
  ];
  const action =
    selected === stale
      ? 'delete'
      : await ui.showPicker({ title: describeAnnotation(selected[0]).detail, items: actions });
  if (!action) return;
  await commitMarkings(liveDocument, { analysisId, signal }, (snapshot) => {
    const { marking } = selected[0];
    const edits =
      action === 'reattach' && marking ? [createReattachmentEdit(snapshot, cursorOffset, marking)] : [];
    return (set) => {
      if (!set.annotations.includes(selected[0])) {
        throw new InputError('the corrections changed while the picker was open; list them again');
      }
      const markings = planEdits(set, snapshot.blocks, edits);
      for (const annotation of selected) markings.set(annotation, undefined);
      return markings;
    };
  });
}
