import { getCoarseRelation, truncateSense } from '../discourse/labels';
import type { AnnotatedDocument, PdtbRelation, RstRelation } from '../discourse/types';
import { getCoveringRange, getOverlapLength, type Range } from '../text/range';

export const SENSE_LEVELS = [1, 2, 3] as const;

/** The number of characters that `findWordStart` searches. */
const WORD_SEARCH_LENGTH = 20;

/** Identifies a range by value, for use in a `Set` or `Map`. */
export function getRangeKey({ start, end }: Range): string {
  return `${start}-${end}`;
}

/** Maps the offset of each gold boundary to its coarse relation. */
export function indexGoldRelations({ units = [], relations = [] }: AnnotatedDocument): Map<number, string> {
  return new Map(
    relations.map(({ boundary, relation }) => [units[boundary].start, getCoarseRelation(relation)]),
  );
}

/** The key of each node for each original Parseval measure: identified by its text range, root included. */
export function getParsevalKeys(edus: readonly Range[], relations: readonly RstRelation[]) {
  return relations.map(({ left, right, nuclearity, relation }) => {
    const span = getRangeKey({ start: edus[left[0]].start, end: edus[right[1]].end });
    const coarseRelation = getCoarseRelation(relation);
    return {
      span,
      nuclearity: `${span} ${nuclearity}`,
      relation: `${span} ${coarseRelation}`,
      full: `${span} ${nuclearity} ${coarseRelation}`,
    };
  });
}

/** The `gold` relations that overlap the connective of `predicted` or, if it has none, both of its arguments. */
export function findGoldCounterparts(predicted: PdtbRelation, gold: readonly PdtbRelation[]): PdtbRelation[] {
  const overlaps = (a: readonly Range[], b: readonly Range[]) => getOverlapLength(a, b) > 0;
  if (predicted.connective.length > 0) {
    return gold.filter(({ connective }) => overlaps(connective, predicted.connective));
  }
  const arg2Start = getCoveringRange(predicted.arg2).start;
  return gold.filter(
    ({ arg1, arg2 }) =>
      overlaps(arg1, predicted.arg1) &&
      overlaps(arg2, predicted.arg2) &&
      !arg2.some(({ start, end }) => start < arg2Start && arg2Start < end),
  );
}

/** The level-2 sense, or the relation type if there is no sense. */
export function getSecondLevelSense({ sense, type }: PdtbRelation): string {
  return sense === null ? type : truncateSense(sense, 2);
}

/** The offset of the first letter or digit at or after `offset`. Corpora attach punctuation inconsistently. */
export function findWordStart(text: string, offset: number): number {
  return offset + Math.max(0, text.slice(offset, offset + WORD_SEARCH_LENGTH).search(/[\p{L}\p{N}]/u));
}

/** For each gold PDTB relation, the word start of its later argument, including a connective just before it. */
export function listArgumentBoundaries({
  text,
  senses = [],
}: AnnotatedDocument): { offset: number; sense: PdtbRelation }[] {
  return senses.flatMap((sense) => {
    const { arg1, arg2, connective } = sense;
    if (arg1.length === 0 || arg2.length === 0) return [];
    const laterStart = Math.max(arg1[0].start, arg2[0].start);
    const leadingConnective = connective.find(
      ({ end }) =>
        arg2[0].start === laterStart && end <= laterStart && findWordStart(text, end) >= laterStart,
    );
    return { offset: findWordStart(text, leadingConnective?.start ?? laterStart), sense };
  });
}
