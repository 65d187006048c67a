import type { AnnotationSet } from '../../../annotations/annotation-set';
import { type MarkingUpdates, planDraft, planEdits } from '../../../annotations/editing';
import { InputError } from '../../../errors/input-error';
import type { ClientUi } from '../../client-ui';
import { WINDOW_ID } from '../../documents/document-resources';
import { STALE_ANALYSIS_MESSAGE } from '../../documents/analysis-job';
import type { LiveDocument, SnapshotRequest } from '../../documents/live-document';
import type { Snapshot } from '../../documents/snapshot';
import { type Correction, createCorrectionEdits } from './correction';

type MarkingPlanner = (set: AnnotationSet) => MarkingUpdates;

/** The indices in `correction` refer to `request.analysisId` or, without one, to the current complete analysis. */
export async function applyCorrection(
  live: LiveDocument,
  correction: Correction,
  request: SnapshotRequest,
): Promise<void> {
  await applyCorrections(live, [correction], request);
}

/** Applies `corrections` as one undo entry. Returns the snapshot that their indices refer to. */
export function applyCorrections(
  live: LiveDocument,
  corrections: readonly Correction[],
  request: SnapshotRequest,
): Promise<Snapshot> {
  return commitMarkings(live, request, async (snapshot) => {
    const edits = await Promise.all(
      corrections.map((correction) => createCorrectionEdits(snapshot, correction)),
    );
    return (set) => planEdits(set, snapshot.blocks, edits.flat());
  });
}

/** Writes the complete analysis as draft annotations. Confirmed annotations are kept. Blind mode opens no earlier draft. */
export async function writeDraft(
  live: LiveDocument,
  ui: ClientUi,
  signal: AbortSignal,
  isBlind = false,
): Promise<void> {
  const items = [
    { label: 'Open the draft as it is', value: false },
    { label: 'Draft it again', detail: 'Confirmed labels stay; all others are replaced.', value: true },
  ];
  const hasDraft = live.resources.loadAnnotations()?.set.hasDraft;
  if (hasDraft && !isBlind && !(await ui.showPicker({ title: 'This document has a draft', items }))) return;
  await commitMarkings(live, { signal }, ({ blocks, analysis, engine }) => {
    if (analysis.eduCount === 0) throw new InputError('the document has no prose to annotate');
    return (set) => planDraft(set, { blocks, analysis, language: engine.modelInfo.language.code });
  });
}

/** Reverts this window's last command, and keeps later changes from other sources. */
export function undoCorrection(live: LiveDocument): Promise<void> {
  const { resources } = live;
  return resources.enqueue(async () => {
    const getBlocks = await live.loadBlockSource();
    await resources.copyFromSimilarDocuments(getBlocks);
    let outcome = 'empty';
    if (resources.annotations.load().set.history.length > 0) {
      await resources.annotations.update(getBlocks, (set) => (outcome = set.undo(WINDOW_ID)));
    }
    if (outcome === 'empty') throw new InputError('there is no correction to undo in this document');
    if (outcome === 'conflict') {
      throw new InputError('the correction has been changed since, so it was not undone');
    }
  });
}

/**
 * `prepare` validates the command against the analysis. The planner that it returns runs under the annotation files' lock.
 * Resolves to the snapshot that `prepare` got.
 */
export function commitMarkings(
  live: LiveDocument,
  request: SnapshotRequest,
  prepare: (snapshot: Snapshot) => MarkingPlanner | Promise<MarkingPlanner>,
  options?: { isComplete?: boolean },
): Promise<Snapshot> {
  const { resources, document } = live;
  return resources.enqueue(async () => {
    const { snapshot, version, planMarkings } = await live.requireSnapshot(
      async (snapshot) => ({
        snapshot,
        version: document.version,
        planMarkings: await prepare(snapshot),
      }),
      request,
    );
    const getBlocks = () => {
      if (document.version !== version) throw new InputError(STALE_ANALYSIS_MESSAGE);
      return snapshot.blocks;
    };
    await resources.annotations.update(getBlocks, (set) => set.commit(planMarkings(set), WINDOW_ID, options));
    return snapshot;
  });
}
