import type { Picker } from '../../client-ui';
import type { LiveDocument } from '../../documents/live-document';
import { type Snapshot, toLspRange } from '../../documents/snapshot';
import { findLowConfidenceRelations } from '../../providers/diagnostics';
import type { Session } from '../../session';
import { withBlindRelations } from './blind-pickers';
import type { Correction } from './correction';
import { createRelationPicker, getQuickFixItems, quoteBoundaryContext } from './relation-picker';
import { ReviewQueue } from './review-queue';
import { correctAndOfferSimilar } from './similar-corrections';

type ReviewAnswer = Correction | 'other' | 'skip';

/**
 * Steps through the low-confidence relations of `firstDocument`, then of the workspace's other texts, until the user
 * dismisses a picker. In blind mode it steps through the unlabelled relations of `firstDocument` alone.
 */
export async function reviewRelations(
  session: Session,
  firstDocument: LiveDocument,
  signal: AbortSignal,
): Promise<void> {
  const queue = new ReviewQueue(session, firstDocument.document.uri, async (live, scanSignal) =>
    Boolean(await findReviewStep(live, new Set(), scanSignal)),
  );
  const { blind } = await session.documents.getSettings(firstDocument.document.uri);
  const skippedOffsets = new Set<number>();
  let hasSkipped = false;
  let live: LiveDocument | 'dismissed' | undefined = firstDocument;
  while (live) {
    if (live === 'dismissed' || !(await reviewDocument(session, live, skippedOffsets, signal))) return;
    hasSkipped ||= skippedOffsets.size > 0;
    skippedOffsets.clear();
    live = blind ? undefined : await queue.openNextDocument(signal);
  }
  session.ui.showMessage(
    hasSkipped || queue.hasSkipped
      ? 'Only the relations that you skipped are left.'
      : 'No uncertain relation is left.',
  );
}

/** Adds to `skippedOffsets`. Returns false if the user dismissed the picker. */
async function reviewDocument(
  session: Session,
  live: LiveDocument,
  skippedOffsets: Set<number>,
  signal: AbortSignal,
): Promise<boolean> {
  const { ui } = session;
  for (;;) {
    const step = await findReviewStep(live, skippedOffsets, signal);
    if (!step) return true;
    await ui.showDocument(live.document.uri, step.selection);
    const answer = await ui.showPicker(step.picker);
    if (answer === undefined) return false;
    const correction = answer === 'other' ? await ui.showPicker(step.relationPicker) : answer;
    if (correction === 'skip') skippedOffsets.add(step.offset);
    else if (correction) {
      await correctAndOfferSimilar(session, live, correction, { analysisId: step.analysisId, signal });
      session.refresh();
    }
  }
}

async function findReviewStep(live: LiveDocument, skippedOffsets: ReadonlySet<number>, signal: AbortSignal) {
  const findStep = (snapshot: Snapshot) => getNextReviewStep(snapshot, skippedOffsets);
  // While a long document is being analysed, the viewport is reviewed first.
  return (
    (await live.requireSnapshot(findStep, { near: live.viewport, signal })) ??
    (await live.requireSnapshot(findStep, { signal }))
  );
}

function getNextReviewStep(snapshot: Snapshot, skippedOffsets: ReadonlySet<number>) {
  const { analysis, document, analysisId } = snapshot;
  const remaining = findLowConfidenceRelations(snapshot).filter(
    ({ boundary }) => !skippedOffsets.has(analysis.getEduRange(boundary).start),
  );
  if (remaining.length === 0) return undefined;
  const [{ boundary, node }] = remaining;
  const { start: offset } = analysis.getEduRange(boundary);
  const cursor = { start: offset, end: offset };
  const relationPicker = withBlindRelations(createRelationPicker)(snapshot, cursor);
  const quote = quoteBoundaryContext(snapshot, boundary);
  const skipItem = { label: 'Skip', value: 'skip' } as const;
  const picker: Picker<ReviewAnswer> = snapshot.settings.blind
    ? {
        ...relationPicker,
        title: `${remaining.length} left · ${quote}`,
        items: [skipItem, ...relationPicker.items],
      }
    : {
        title: `${remaining.length} left · ${node.label.relation}? · ${quote}`,
        items: [
          ...getQuickFixItems(snapshot, boundary),
          { label: 'Choose another relation…', value: 'other' },
          skipItem,
        ],
      };
  return {
    offset,
    analysisId,
    picker,
    selection: toLspRange(document, cursor),
    relationPicker,
  };
}
