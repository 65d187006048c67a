import type { AnnotatedDocument, LocatedConstraint } from '../../server/src/discourse/types';
import type { LinearAnalyzer } from '../../server/src/engines/linear/analyzer';

/** Returns the corrections that match `gold` at the `count` least confident boundaries. */
export function simulateReview(
  gold: AnnotatedDocument,
  analyzer: LinearAnalyzer,
  count: number,
): AnnotatedDocument {
  const { name, text, units = [], relations = [] } = gold;
  const goldByOffset = new Map(relations.map((relation) => [units[relation.boundary].start, relation]));
  const analysis = analyzer.analyze(text);
  const confirmations = analysis
    .getRelationNodes()
    .sort((a, b) => a.node.confidence - b.node.confidence)
    .flatMap(({ boundary }): LocatedConstraint | [] => {
      const { start } = analysis.getEduRange(boundary);
      const label = goldByOffset.get(start);
      const mayMerge = analysis.getParagraphSpan(boundary)[0] < boundary;
      return label || mayMerge ? { start, end: start, startsUnit: !!label, label } : [];
    })
    .slice(0, count)
    .sort((a, b) => a.start - b.start);
  return { name, text, language: analyzer.language.code, confirmations };
}
