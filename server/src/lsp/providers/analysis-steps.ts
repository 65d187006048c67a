// The parts of `DocumentAnalysis.flatten` as steps, because it takes about 100 ms for a book.
import type { DocumentAnalysis } from '../../discourse/document-analysis';
import { toPredictedRelation } from '../../discourse/rst-tree';
import { collectInSteps, type Steps } from '../../discourse/time-slices';
import type { EduSpan, PredictedRelation, PredictedSense } from '../../discourse/types';
import type { Range } from '../../text/range';

export const getDocumentSpan = ({ eduCount }: DocumentAnalysis): EduSpan => [0, eduCount - 1];

export function collectEduRanges(
  analysis: DocumentAnalysis,
  [first, last] = getDocumentSpan(analysis),
): Steps<Range[]> {
  return collectInSteps(first, last, (from, to) => analysis.getEduRanges(from, to));
}

export function collectRelations(analysis: DocumentAnalysis): Steps<PredictedRelation[]> {
  return collectInSteps(1, analysis.eduCount - 1, (from, to) =>
    analysis.getRelationNodes(from, to).map(toPredictedRelation),
  );
}

export function collectSenses(analysis: DocumentAnalysis): Steps<PredictedSense[]> {
  return collectInSteps(1, analysis.eduCount - 1, (from, to) =>
    analysis.getSenses(from, to).map(({ sense }) => sense),
  );
}
