import { ascending, greatest, least, sum } from 'd3-array';
import type { PermutationOptions } from '../../evaluation/rate-statistics';
import type { ResultTable, TableCell } from '../../evaluation/result-table';
import { type DocumentCounts, LABEL_KINDS } from './document-counts';
import {
  groupDocuments,
  type GroupRate,
  type KindComparison,
  MAX_COMPARED_CONNECTIVES,
  RATE_WORD_COUNT,
} from './group-comparison';

const createRateCell = (rate: number | undefined): TableCell =>
  rate === undefined ? undefined : { value: RATE_WORD_COUNT * rate, decimalCount: 2 };

/** Returns the sizes of the groups, the tests of each kind of label, and then the rates of each. */
export function buildComparisonTables(
  documents: readonly DocumentCounts[],
  comparisons: readonly KindComparison[],
  options: PermutationOptions,
): ResultTable[] {
  return [
    {
      name: 'groups',
      title: 'Groups',
      columns: ['group', 'documents', 'words'],
      rows: groupDocuments(documents).map(([group, members]) => [
        group,
        members.length,
        sum(members, ({ wordCount }) => wordCount),
      ]),
    },
    ...comparisons
      .filter(({ labels }) => labels[0].pValue !== undefined)
      .map((comparison) => buildTestTable(comparison, options)),
    ...comparisons.map(buildRateTable),
  ];
}

function buildTestTable(
  { kind, labels, documentCount }: KindComparison,
  { permutationCount, seed }: PermutationOptions,
): ResultTable {
  const { title, noun } = LABEL_KINDS[kind];
  const decimalCount = Math.max(3, Math.ceil(Math.log10(permutationCount + 1)));
  const createGroupCells = (rate?: GroupRate) => [rate?.group, createRateCell(rate?.rate)];
  const selection =
    kind === 'connectives' && labels.length === MAX_COMPARED_CONNECTIVES ? 'most frequent ' : '';
  return {
    name: `${kind}-tests`,
    title: `${title}: differences between the groups`,
    caption: `Rates are per 1,000 words. p is from ${permutationCount.toLocaleString('en')} permutations of ${documentCount} documents, with seed ${seed}; adjusted p corrects it for the ${labels.length} ${selection}labels of this table, by Holm's method.`,
    columns: [
      noun,
      'count',
      'lowest group',
      'lowest rate',
      'highest group',
      'highest rate',
      'p',
      'adjusted p',
    ],
    rows: labels
      .toSorted((a, b) => ascending(a.pValue, b.pValue))
      .map(({ label, count, rates, pValue = 1, adjustedPValue = 1 }) => [
        label,
        count,
        ...createGroupCells(least(rates, ({ rate }) => rate)),
        ...createGroupCells(greatest(rates, ({ rate }) => rate)),
        { value: pValue, decimalCount },
        { value: adjustedPValue, decimalCount },
      ]),
  };
}

function buildRateTable({ kind, labels }: KindComparison): ResultTable {
  const { title, noun } = LABEL_KINDS[kind];
  return {
    name: `${kind}-rates`,
    title: `${title} per 1,000 words`,
    caption:
      'Each 95% confidence interval allows for the variation between documents, and is not adjusted for the other rows.',
    columns: [noun, 'group', 'count', 'rate', '95% low', '95% high'],
    rows: labels.flatMap(({ label, rates }) =>
      rates.map(({ group, count, rate, interval }) => [
        label,
        group,
        count,
        ...[rate, interval?.[0], interval?.[1]].map(createRateCell),
      ]),
    ),
  };
}

/** One row for each document, with the count of each compared label. A cell is empty if the document lacks the layer. */
export function buildDocumentTable(
  documents: readonly DocumentCounts[],
  comparisons: readonly KindComparison[],
): ResultTable {
  const columns = comparisons.flatMap(({ kind, labels }) => labels.map(({ label }) => ({ kind, label })));
  return {
    name: 'documents',
    title: 'Counts by document',
    isDataSet: true,
    columns: [
      'document',
      'file',
      'group',
      'words',
      ...columns.map(({ kind, label }) => `${LABEL_KINDS[kind].noun}: ${label}`),
    ],
    rows: documents.map(({ name, path, group, wordCount, labels }) => [
      name,
      path,
      group,
      wordCount,
      ...columns.map(({ kind, label }) => labels[kind] && (labels[kind].get(label) ?? 0)),
    ]),
  };
}
