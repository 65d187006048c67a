import { groups } from 'd3-array';
import type { SenseModel } from '../engines/linear/senses/sense-parser';
import { findMostFrequent } from '../evaluation/frequencies';

/** One occurrence of a connective that could be inserted to express `sense`. */
export interface ConnectiveInsertion {
  readonly sense: string;
  readonly connective: string;
  readonly betweenClauses: boolean;
  /** True if the connective is in the text, false if an annotator inserted it. */
  readonly isExplicit: boolean;
}

/** Selects a connective for each sense, separately for clause pairs and sentence pairs. */
export function selectImplicitConnectives(
  insertions: readonly ConnectiveInsertion[],
): SenseModel['implicitConnectives'] {
  const insertionsBySense = groups(
    insertions,
    ({ sense }) => sense,
    ({ betweenClauses }) => (betweenClauses ? 'clauses' : 'sentences'),
  );
  return Object.fromEntries(
    insertionsBySense.map(([sense, contexts]) => [
      sense,
      Object.fromEntries(contexts.map(([context, group]) => [context, selectConnective(group)])),
    ]),
  );
}

/** The most frequent inserted connective or, if there is none, the most frequent explicit one. */
function selectConnective(insertions: readonly ConnectiveInsertion[]): string {
  const implicit = insertions.filter(({ isExplicit }) => !isExplicit);
  return findMostFrequent((implicit.length > 0 ? implicit : insertions).map(({ connective }) => connective));
}
