import { ascending, groups, rollups, sum } from 'd3-array';
import {
  adjustPValues,
  computePermutationPValues,
  estimateRate,
  type PermutationOptions,
  type RateEstimate,
} from '../../evaluation/rate-statistics';
import { type DocumentCounts, LABEL_KINDS, type LabelKind } from './document-counts';

export interface GroupRate extends RateEstimate {
  readonly group: string;
  readonly count: number;
}

export interface LabelComparison {
  readonly label: string;
  readonly count: number;
  /** For the groups that have the label's layer. */
  readonly rates: readonly GroupRate[];
  /** Undefined if only one group has the layer. */
  readonly pValue: number | undefined;
  /** By Holm's method, over the labels of one kind. */
  readonly adjustedPValue: number | undefined;
}

export interface KindComparison {
  readonly kind: LabelKind;
  /** The documents that have the layer. */
  readonly documentCount: number;
  /** The most frequent first. */
  readonly labels: readonly LabelComparison[];
}

export const RATE_WORD_COUNT = 1000;
export const SIGNIFICANCE_LEVEL = 0.05;
/** The rest are too rare to differ, and each would weaken the adjusted tests. */
export const MAX_COMPARED_CONNECTIVES = 30;

export function groupDocuments(
  documents: readonly DocumentCounts[],
): [group: string, members: DocumentCounts[]][] {
  const collator = new Intl.Collator('en', { numeric: true });
  return groups(documents, ({ group }) => group).sort(([a], [b]) => collator.compare(a, b));
}

export function compareGroups(
  documents: readonly DocumentCounts[],
  options: PermutationOptions,
): KindComparison[] {
  const hasFineRelations = documents.some(({ labels }) =>
    labels.relations?.keys().some((relation) => !labels['coarse-relations']?.has(relation)),
  );
  return (Object.keys(LABEL_KINDS) as LabelKind[])
    .filter((kind) => kind !== 'coarse-relations' || hasFineRelations)
    .map((kind) =>
      compareKind(
        kind,
        documents.filter(({ labels }) => labels[kind]),
        options,
      ),
    )
    .filter(({ labels }) => labels.length > 0);
}

function compareKind(
  kind: LabelKind,
  documents: readonly DocumentCounts[],
  options: PermutationOptions,
): KindComparison {
  const totals = rollups(
    documents.flatMap(({ labels }) => [...(labels[kind] ?? [])]),
    (entries) => sum(entries, ([, count]) => count),
    ([label]) => label,
  )
    .sort((a, b) => b[1] - a[1] || ascending(a[0], b[0]))
    .slice(0, kind === 'connectives' ? MAX_COMPARED_CONNECTIVES : undefined);
  const byGroup = groupDocuments(documents);
  // Sorted, so that the p-values do not depend on the order of the input.
  const sorted = byGroup.flatMap(([, members], groupIndex) =>
    members
      .toSorted((a, b) => ascending(a.name, b.name) || ascending(a.path, b.path))
      .map((document) => ({ document, groupIndex })),
  );
  const getCount = ({ labels }: DocumentCounts, label: string) => labels[kind]?.get(label) ?? 0;
  const pValues =
    byGroup.length < 2
      ? []
      : computePermutationPValues(
          sorted.map(({ document }) => totals.map(([label]) => getCount(document, label))),
          sorted.map(({ document }) => document.wordCount),
          sorted.map(({ groupIndex }) => groupIndex),
          options,
        );
  const adjustedPValues = adjustPValues(pValues);
  const labels = totals.map(([label, count], index) => ({
    label,
    count,
    rates: byGroup.map(([group, members]) => {
      const counts = members.map((document) => getCount(document, label));
      return {
        group,
        count: sum(counts),
        ...estimateRate(
          counts,
          members.map(({ wordCount }) => wordCount),
        ),
      };
    }),
    pValue: pValues.at(index),
    adjustedPValue: adjustedPValues.at(index),
  }));
  return { kind, documentCount: documents.length, labels };
}
