import { least } from 'd3-array';
import { getEnhancedLayers } from '../../annotations/enhanced-layers';
import { addEnhancedLayers } from '../../diagram/enhanced-model';
import { decorateRelation, formatEduSpan, sliceRelations } from '../../diagram/model';
import type { DocumentAnalysis } from '../../discourse/document-analysis';
import { getPlainArcLabel, MIN_WRITER_CONFIDENCE } from '../../discourse/plain-labels';
import { toPredictedRelation } from '../../discourse/rst-tree';
import { collectInSteps, mapInSteps, type Steps } from '../../discourse/time-slices';
import type { EduSpan } from '../../discourse/types';
import { InputError } from '../../errors/input-error';
import { getConfidenceThreshold, type Snapshot } from '../documents/snapshot';
import type { TreeContent, TreeParams } from '../../protocol/structure-messages';
import { collectEduRanges, getDocumentSpan } from './analysis-steps';
import { isWriterMode } from './writer-mode';

/** A paragraph of one EDU, such as a title, has no tree of its own, so this returns the span of its parent node. */
function getParagraphTreeSpan(analysis: DocumentAnalysis, eduIndex: number): EduSpan {
  const span = analysis.getParagraphSpan(eduIndex);
  if (span[0] < span[1]) return span;
  const adjacent = analysis.getRelationNodes(eduIndex, eduIndex + 1).map(toPredictedRelation);
  const parent = least(adjacent, ({ left, right }) => right[1] - left[0]);
  return parent ? [parent.left[0], parent.right[1]] : span;
}

/** Returns the tree of the paragraph at `cursor`, or of the document, depending on `scope`. */
export function* getPredictedTree(snapshot: Snapshot, { scope, cursor }: TreeParams): Steps<TreeContent> {
  const { analysis, analysisId } = snapshot;
  if (analysis.eduCount === 0) throw new InputError('There is no prose here yet.');
  const span =
    scope === 'paragraph'
      ? getParagraphTreeSpan(analysis, Math.max(0, analysis.findEduIndex(cursor)))
      : getDocumentSpan(analysis);
  const usesPlainLabels = isWriterMode(snapshot);
  const threshold = usesPlainLabels ? MIN_WRITER_CONFIDENCE : getConfidenceThreshold(snapshot);
  const ranges = yield* collectEduRanges(analysis, span);
  const units = yield* mapInSteps(ranges, (range) => ({ text: analysis.quoteRanges([range]) }));
  const [first, last] = span;
  const relations = yield* collectInSteps(first + 1, last, (from, to) =>
    sliceRelations(
      analysis.getRelationNodes(from, to).map((located) => ({
        ...decorateRelation(toPredictedRelation(located), threshold),
        ...(usesPlainLabels && { displayName: getPlainArcLabel(located.node.label) }),
      })),
      span,
    ),
  );
  const lowConfidenceCount = relations.filter(({ mark }) => mark === 'doubtful').length;
  return {
    figure: addEnhancedLayers(
      { firstEduIndex: first, units, relations },
      getEnhancedLayers(snapshot),
      ranges,
      (quoted) => analysis.quoteRanges(quoted),
    ),
    ranges,
    analysisId,
    summary: `Units ${formatEduSpan(span)} of ${analysis.eduCount}. ${snapshot.settings.blind ? 'Unlabelled' : 'Uncertain'} relations: ${lowConfidenceCount}.`,
  };
}
