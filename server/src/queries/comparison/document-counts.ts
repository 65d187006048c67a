import { rollup } from 'd3-array';
import { getCoarseRelation, truncateSense } from '../../discourse/labels';
import type { AnnotatedDocument } from '../../discourse/types';
import {
  listConnectivesWithoutSense,
  listRelationOccurrences,
  listSenseOccurrences,
} from '../statistics/label-occurrences';

/** The kinds of label that are compared, by the name of their table. */
export const LABEL_KINDS = {
  'coarse-relations': { title: 'Coarse relations', noun: 'coarse relation' },
  relations: { title: 'Relations', noun: 'relation' },
  types: { title: 'Types', noun: 'type' },
  senses: { title: 'Senses at level 2', noun: 'sense' },
  connectives: { title: 'Explicit connectives', noun: 'connective' },
} as const;
export type LabelKind = keyof typeof LABEL_KINDS;

export interface DocumentCounts {
  readonly name: string;
  readonly path: string;
  readonly group: string;
  readonly wordCount: number;
  readonly isTokenised: boolean;
  /** A kind is absent if the document lacks its layer, which is not the same as a count of zero. */
  readonly labels: Readonly<Partial<Record<LabelKind, ReadonlyMap<string, number>>>>;
}

/** A partial `.lens` passage has counts for only some of its words, so it has no rate. */
export function isPartiallyAnnotated({ confirmations, units }: AnnotatedDocument): boolean {
  return !!confirmations && !units;
}

export function countDocumentLabels(document: AnnotatedDocument): DocumentCounts['labels'] {
  const corpus = { documents: [document], pairSets: [] };
  const count = (labels: readonly string[]) => rollup(labels, ({ length }) => length, String);
  const relations = listRelationOccurrences(corpus).map(({ relation }) => relation);
  const senses = listSenseOccurrences(corpus);
  const connectives = [
    ...senses.flatMap(({ connective }) => connective ?? []),
    ...listConnectivesWithoutSense(corpus),
  ];
  const hasSenses = !!document.senses || senses.length > 0;
  return {
    ...((relations.length > 0 || document.predicted) && {
      'coarse-relations': count(relations.map(getCoarseRelation)),
      relations: count(relations),
    }),
    ...(hasSenses && {
      types: count(senses.flatMap(({ type }) => type ?? [])),
      senses: count(senses.flatMap(({ sense }) => (sense ? truncateSense(sense, 2) : []))),
    }),
    ...((hasSenses || document.connectives) && { connectives: count(connectives) }),
  };
}
