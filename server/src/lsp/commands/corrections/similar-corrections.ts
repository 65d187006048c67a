// Offers to repeat a correction at similar boundaries.
import { URI, Utils } from 'vscode-uri';
import {
  type BoundaryDecision,
  CorrectionHistory,
  type CorrectionRule,
  findSimilarBoundaries,
  formatRuleKey,
} from '../../../annotations/similar-boundaries';
import type { LiveDocument, SnapshotRequest } from '../../documents/live-document';
import { type Snapshot, toLspRange } from '../../documents/snapshot';
import type { Session } from '../../session';
import { applyCorrections } from './apply-correction';
import type { Correction } from './correction';
import { formatLabelWithArrow } from './label-pickers';
import { createRelationCorrection, quoteBoundaryContext } from './relation-picker';

const HISTORIES = new WeakMap<Session, CorrectionHistory>();
/** A rule is offered once while its document is open. */
const OFFERED_RULE_KEYS = new WeakMap<LiveDocument, Set<string>>();

const formatBoundaryCount = (count: number) => `${count} similar ${count === 1 ? 'boundary' : 'boundaries'}`;

/** Resolves once `correction` is stored. The offer is a notification, which nothing waits for. */
export async function correctAndOfferSimilar(
  session: Session,
  live: LiveDocument,
  correction: Correction,
  request: SnapshotRequest,
): Promise<void> {
  const rule = (await applyAndRecord(session, live, [correction], request)).at(0);
  // In other editors than VS Code, a message with actions is usually modal.
  if (rule && session.ui.hasPicker) void session.runAndReportErrors(() => suggestRule(session, live, rule));
}

async function applyAndRecord(
  session: Session,
  live: LiveDocument,
  corrections: readonly Correction[],
  request: SnapshotRequest,
): Promise<CorrectionRule[]> {
  const { analysis, settings } = await applyCorrections(live, corrections, request);
  if (settings.blind) return [];
  const history = HISTORIES.get(session) ?? new CorrectionHistory();
  HISTORIES.set(session, history);
  return corrections.flatMap((correction) => {
    if (correction.kind !== 'merge' && correction.kind !== 'relation') return [];
    const decision: BoundaryDecision =
      correction.kind === 'merge'
        ? 'merge'
        : { nuclearity: correction.nuclearity, relation: correction.relation };
    return history.recordDecision(live.document.uri, analysis, correction.boundary, decision) ?? [];
  });
}

async function suggestRule(session: Session, live: LiveDocument, rule: CorrectionRule): Promise<void> {
  const offeredKeys = OFFERED_RULE_KEYS.get(live) ?? new Set<string>();
  OFFERED_RULE_KEYS.set(live, offeredKeys);
  const key = formatRuleKey(rule);
  if (offeredKeys.has(key)) return;
  offeredKeys.add(key);
  const count = await live.readSnapshot(
    (snapshot) => listBoundaries(snapshot, rule).length,
    () => 0,
  );
  if (count === 0) return;
  const { pattern, decision } = rule;
  const oldLabel = formatLabelWithArrow(pattern.label);
  const change =
    decision === 'merge'
      ? `merged the units of ${oldLabel}`
      : `changed ${oldLabel} to ${formatLabelWithArrow(decision)}`;
  const documentName = Utils.basename(URI.parse(live.document.uri));
  await session.ui.showMessageWithActions(
    `Before “${pattern.firstToken}”, you ${change}. ${documentName} has ${formatBoundaryCount(count)}.`,
    {
      'Review Similar': async () => {
        if (!(await reviewSimilarBoundaries(session, live, rule))) offeredKeys.delete(key);
      },
    },
  );
}

/** The setting may have changed since the offer. */
function listBoundaries({ analysis, settings }: Snapshot, rule: CorrectionRule): number[] {
  return settings.blind ? [] : findSimilarBoundaries(analysis, rule);
}

/** Shows each boundary in its text, then applies the accepted changes as one undo entry. Returns whether all were answered. */
async function reviewSimilarBoundaries(
  session: Session,
  live: LiveDocument,
  rule: CorrectionRule,
): Promise<boolean> {
  const { ui } = session;
  const { analysisId, steps } = await live.requireSnapshot((snapshot) => ({
    analysisId: snapshot.analysisId,
    steps: listBoundaries(snapshot, rule).map((boundary) => createStep(snapshot, boundary, rule)),
  }));
  if (steps.length === 0) ui.showMessage('No similar boundary is left.');
  const accepted: Correction[] = [];
  let answerCount = 0;
  for (const { selection, title, items } of steps) {
    await ui.showDocument(live.document.uri, selection);
    const answer = await ui.showPicker({ title: `${answerCount + 1} of ${steps.length} · ${title}`, items });
    if (!answer) break;
    accepted.push(...answer);
    answerCount++;
  }
  if (accepted.length > 0) {
    await applyAndRecord(session, live, accepted, { analysisId });
    session.refresh();
    ui.showMessage(
      `Corrected ${formatBoundaryCount(accepted.length)}. One “Discourse: Undo Correction” reverts this.`,
    );
  }
  return answerCount === steps.length;
}

function createStep(snapshot: Snapshot, boundary: number, { pattern, decision }: CorrectionRule) {
  const { start } = snapshot.analysis.getEduRange(boundary);
  const [label, correction]: [string, Correction] =
    decision === 'merge'
      ? ['Merge with the unit before', { kind: 'merge', boundary }]
      : [`Change to ${formatLabelWithArrow(decision)}`, createRelationCorrection(boundary, decision)];
  return {
    selection: toLspRange(snapshot.document, { start, end: start }),
    title: `${pattern.label.relation}? · ${quoteBoundaryContext(snapshot, boundary)}`,
    items: [
      { label, value: [correction] },
      { label: 'Skip', value: [] },
    ],
  };
}
