// The tree view's edits of a prose document, which are stored as corrections.
import { getEnhancedLayers } from '../../../annotations/enhanced-layers';
import { DEFAULT_SIGNAL_TYPES } from '../../../discourse/enhanced-rst';
import { toPredictedRelation } from '../../../discourse/rst-tree';
import { getLanguage } from '../../../languages';
import type { TreeAction, TreeEditParams } from '../../../protocol/structure-messages';
import { maskMarkersAndEmoji } from '../../../text/masking';
import { findOverlapping } from '../../../text/range';
import { mapToSourceRange } from '../../../text/source-map';
import { tokenize } from '../../../text/tokenizer';
import type { LiveDocument } from '../../documents/live-document';
import type { Snapshot } from '../../documents/snapshot';
import type { Session } from '../../session';
import { showLocalStorageNotice } from '../annotation-sharing';
import { applyCorrection } from '../corrections/apply-correction';
import { assertRelationChosen, withBlindOrder, withBlindRelations } from '../corrections/blind-pickers';
import { type Correction, requireValidCorrection } from '../corrections/correction';
import { createNuclearityPicker, createRelationPicker } from '../corrections/relation-picker';
import { type EditableTree, listConnectives, requireActionInRange } from './editable-tree';
import { pickEdgeCorrection, pickSignalsCorrection } from './enhanced-pickers';
import { pickSplitOffset } from './word-picker';

function createProseTree(snapshot: Snapshot): EditableTree {
  const { analysis, engine } = snapshot;
  const getEduRange = (eduIndex: number) => analysis.getEduRange(eduIndex);
  return {
    eduCount: analysis.eduCount,
    layers: getEnhancedLayers(snapshot),
    labels: analysis.data.tree?.relationNode?.distribution.labels ?? [],
    scheme: engine.modelInfo.scheme,
    signalTypes: DEFAULT_SIGNAL_TYPES,
    getEduRange,
    getRelation: (boundary) => analysis.getRelationNodes(boundary, boundary).map(toPredictedRelation).at(0),
    quoteRanges: (ranges) => analysis.quoteRanges(ranges),
    listWords: (eduIndex) => {
      const { block, range } = analysis.locateEdu(eduIndex);
      const tokens = tokenize(maskMarkersAndEmoji(block), getLanguage(engine.modelInfo.language.code));
      return findOverlapping(tokens, range).map((token) => mapToSourceRange(block, token));
    },
    detectConnectives: (eduIndex) => {
      const senses = analysis.getSenses(eduIndex, eduIndex + 1).map(({ sense }) => sense);
      return Promise.resolve(listConnectives(senses, getEduRange));
    },
  };
}

async function pickCorrection(
  session: Session,
  snapshot: Snapshot,
  action: TreeAction,
): Promise<Correction | undefined> {
  const tree = createProseTree(snapshot);
  requireActionInRange(action, tree.eduCount);
  switch (action.kind) {
    case 'relation':
      return session.ui.showPicker(
        withBlindRelations(createRelationPicker)(snapshot, tree.getEduRange(action.boundary)),
      );
    case 'nuclearity':
      assertRelationChosen(snapshot, tree.getEduRange(action.boundary));
      return session.ui.showPicker(
        withBlindOrder(createNuclearityPicker)(snapshot, tree.getEduRange(action.boundary)),
      );
    case 'attach':
      return { ...action, kind: 'attach' };
    case 'merge':
      return { ...action, kind: 'merge' };
    case 'split': {
      const offset = await pickSplitOffset(session.connection, tree, action.eduIndex);
      return offset === undefined ? undefined : { kind: 'split', offset };
    }
    case 'signals':
      return pickSignalsCorrection(session, tree, action.boundary);
    case 'edge':
      return pickEdgeCorrection(session, tree, action.span, action.to);
  }
}

export async function editProseTree(
  session: Session,
  live: LiveDocument,
  { uri, action, analysisId }: TreeEditParams,
  signal: AbortSignal,
): Promise<void> {
  session.storages.requireStorage(uri);
  const snapshot = await live.requireSnapshot((current) => current, { analysisId, signal });
  const correction = await pickCorrection(session, snapshot, action);
  if (!correction) return;
  await applyCorrection(live, requireValidCorrection(correction), {
    analysisId: snapshot.analysisId,
    signal,
  });
  showLocalStorageNotice(session, uri);
}
