import type { AnnotationSet } from '../../../annotations/annotation-set';
import { planCompletion } from '../../../annotations/editing';
import { isHiddenLabel } from '../../../discourse/blind-engine';
import { DocumentAnalysis } from '../../../discourse/document-analysis';
import { isConfirmedRelation } from '../../../discourse/rst-tree';
import { InputError } from '../../../errors/input-error';
import type { ClientUi } from '../../client-ui';
import type { LiveDocument } from '../../documents/live-document';
import { type Snapshot, toLspRange } from '../../documents/snapshot';
import { commitMarkings } from './apply-correction';

const formatCount = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Confirms all that the editor shows for the document, as one undo entry. A hidden prediction is never confirmed. */
export async function markComplete(live: LiveDocument, ui: ClientUi, signal: AbortSignal): Promise<void> {
  let message = '';
  const prepare = (snapshot: Snapshot) => {
    const { blocks, engine, document } = snapshot;
    const analysis = getShownAnalysis(snapshot);
    if (analysis.eduCount === 0) throw new InputError('the document has no prose to annotate');
    const unconfirmed = analysis.getRelationNodes().filter(({ node }) => !isConfirmedRelation(node));
    const hidden = unconfirmed.filter(({ node }) => isHiddenLabel(node.label));
    if (hidden.length > 0) {
      void ui.showDocument(document.uri, toLspRange(document, analysis.getEduRange(hidden[0].boundary)));
      throw new InputError(
        `blind mode confirms none of the model's labels: choose the remaining ${formatCount(hidden.length, 'relation')} first, with “Discourse: Review Uncertain Relations”`,
      );
    }
    const senseCount = analysis.getSenses().filter(({ sense }) => !sense.confirmed).length;
    const accepted =
      unconfirmed.length + senseCount > 0
        ? `, with ${formatCount(unconfirmed.length, 'relation')} and ${formatCount(senseCount, 'sense')} accepted from the model`
        : '';
    message = `Marked complete${accepted}. “Discourse: Undo Correction” reverts this.`;
    const language = engine.modelInfo.language.code;
    return (set: AnnotationSet) => planCompletion(set, { blocks, analysis, language });
  };
  await commitMarkings(live, { signal }, prepare, { isComplete: true });
  ui.showMessage(message);
}

/** A user who shows only relations is not annotating senses. */
function getShownAnalysis({ analysis, settings }: Snapshot): DocumentAnalysis {
  if (settings.labels.show !== 'relation') return analysis;
  const paragraphs = analysis.data.paragraphs.map((paragraph) => ({
    ...paragraph,
    senses: paragraph.senses.filter(({ isConfirmed }) => isConfirmed),
  }));
  return new DocumentAnalysis(analysis.text, { ...analysis.data, paragraphs });
}
