import type { Adaptation } from '../../engines/linear/adaptation';
import type { LinearAnalyzer } from '../../engines/linear/analyzer';
import type { StructureScorer } from '../../engines/linear/rst/paragraph-parser';
import type { BoundaryCandidate } from '../../engines/linear/rst/segmenter';

const OPENING_PUNCTUATION = '([“‘';
/** A clause with one of these dependency relations belongs to the EDU of its head. */
const EDU_INTERNAL_DEPRELS = new Set(['xcomp', 'csubj', 'nsubj', 'obj', 'amod', 'nmod', 'obl']);

/** Selects the scorer for unlabelled text. A model trained from scratch on pairs alone has no segmenter. */
export function selectStructureScorer(
  analyzer: LinearAnalyzer,
  { fromScratch, adjustments }: Adaptation,
): StructureScorer {
  return fromScratch && !adjustments.units ? createClauseScorer(analyzer) : analyzer.structure;
}

/** Creates a rule-based scorer that segments at clauses and parentheses. */
export function createClauseScorer({ structure }: LinearAnalyzer): StructureScorer {
  return {
    lexicon: structure.lexicon,
    shouldReduce: () => true,
    predict: structure.predict,
    predictBoundaryProbability: (candidate) => +isClauseBoundary(candidate),
  };
}

function isClauseBoundary({ tokens, index, before, after }: BoundaryCandidate): boolean {
  const [previous, next] = [tokens[index - 1].lexeme, tokens[index].lexeme];
  if (OPENING_PUNCTUATION.includes(previous.word.text)) return false;
  if (next.isPunctuation && !OPENING_PUNCTUATION.includes(next.word.text)) return false;
  if (next.word.text === '(' || previous.word.text === ')') return true;
  if (!before || !after || before.clause === after.clause) return false;
  const startingClause = after.clause.first === after.head.index ? after.clause : undefined;
  const endingClause = before.clause.last === before.head.index ? before.clause : undefined;
  const clause = startingClause ?? endingClause;
  return !!clause?.parent && !EDU_INTERNAL_DEPRELS.has(clause.head.deprel.text);
}
