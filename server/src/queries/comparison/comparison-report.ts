import { groups } from 'd3-array';
import type { AnnotatedDocument } from '../../discourse/types';
import { InputError } from '../../errors/input-error';
import type { PermutationOptions } from '../../evaluation/rate-statistics';
import type { ResultTable, TableReport } from '../../evaluation/result-table';
import type { OutputFile } from '../../formats/format';
import { removeWhitespace } from '../../text/alignment';
import { countWords } from '../statistics/corpus-statistics';
import { buildComparisonTables, buildDocumentTable } from './comparison-tables';
import {
  countDocumentLabels,
  type DocumentCounts,
  isPartiallyAnnotated,
  LABEL_KINDS,
} from './document-counts';
import { compareGroups, groupDocuments, type KindComparison } from './group-comparison';
import { renderRateChart } from './rate-chart';

export interface GroupedDocument {
  readonly document: AnnotatedDocument;
  readonly path: string;
  readonly group: string | undefined;
  /** The text without markup, if that of `document` has some. */
  readonly prose?: string;
}

export interface ComparisonReport extends TableReport {
  readonly documentTable: ResultTable;
  /** One for each kind of label. */
  readonly charts: readonly OutputFile[];
}

/** Below this size a group's interval is very wide, and a test between two groups cannot reach 0.05. */
const MIN_GROUP_SIZE = 4;

/** `by` is the grouping, for messages. If it is undefined, the documents are in one group. */
export function compareDocuments(
  sources: readonly GroupedDocument[],
  by: string | undefined,
  options: PermutationOptions,
): ComparisonReport {
  const notes: string[] = [];
  const skipDocuments = <Source extends GroupedDocument>(
    list: readonly Source[],
    reason: string,
    isSkipped: (source: Source) => boolean,
  ) => {
    const skipped = list.filter(isSkipped);
    if (skipped.length > 0) {
      notes.push(`Skipped ${skipped.length} document(s) ${reason}, such as ${skipped[0].path}.`);
    }
    return list.filter((source) => !isSkipped(source));
  };
  const matched = skipDocuments(sources, 'that --by does not match', ({ group }) => group === undefined);
  const complete = skipDocuments(matched, 'that are only partly annotated', ({ document }) =>
    isPartiallyAnnotated(document),
  );
  const counted = skipDocuments(
    complete.map((source) => ({ ...source, wordCount: countWords(source.prose ?? source.document.text) })),
    'without words',
    ({ wordCount }) => wordCount === 0,
  );
  const documents = counted.map(({ document, path, group = '', wordCount }): DocumentCounts => ({
    name: document.name,
    path,
    group,
    wordCount,
    isTokenised: !!document.tokenised,
    labels: countDocumentLabels(document),
  }));
  const groupNames = groupDocuments(documents).map(([name]) => name);
  if (groupNames.length < (by === undefined ? 1 : 2)) {
    const outcome = groupNames.length > 0 ? `only "${groupNames[0]}"` : 'none';
    const message =
      by === undefined
        ? 'there is no whole document to count'
        : `--by ${by}: expected at least two groups, got ${outcome}`;
    throw new InputError([...notes, message].join('\n'));
  }
  const comparisons = compareGroups(documents, options);
  return {
    tables: buildComparisonTables(documents, comparisons, options),
    documentTable: buildDocumentTable(documents, comparisons),
    charts: comparisons.map((comparison) => ({
      name: `${comparison.kind}.svg`,
      content: renderRateChart(comparison),
    })),
    notes: [
      ...notes,
      ...(by === undefined
        ? []
        : [...listComparisonWarnings(documents, comparisons), ...describeRepeatedTexts(counted)]),
    ],
  };
}

function listComparisonWarnings(
  documents: readonly DocumentCounts[],
  comparisons: readonly KindComparison[],
): string[] {
  const smallGroups = groupDocuments(documents).filter(([, { length }]) => length < MIN_GROUP_SIZE);
  const tokenisedCount = documents.filter(({ isTokenised }) => isTokenised).length;
  return [
    ...comparisons
      .filter(({ documentCount }) => documentCount < documents.length)
      .map(
        ({ kind, documentCount }) =>
          `${LABEL_KINDS[kind].title} are from the ${documentCount} of ${documents.length} documents that have that layer.`,
      ),
    ...(smallGroups.length > 0
      ? [
          `${smallGroups.length} group(s), such as ${smallGroups[0][0]}, have fewer than ${MIN_GROUP_SIZE} documents, so little can be concluded about them.`,
        ]
      : []),
    ...(tokenisedCount > 0 && tokenisedCount < documents.length
      ? [
          `${tokenisedCount} of ${documents.length} documents are tokenised, so their clitics and the parts of their hyphenated words count as words.`,
        ]
      : []),
  ];
}

function describeRepeatedTexts(sources: readonly GroupedDocument[]): string[] {
  const repeated = groups(sources, ({ document }) => removeWhitespace(document.text)).filter(
    ([, { length }]) => length > 1,
  );
  if (repeated.length === 0) return [];
  const [first, second] = repeated[0][1];
  return [
    `${repeated.length} text(s) occur more than once, such as ${first.path} and ${second.path}, although the tests assume independent documents. The agreement subcommand compares annotations of the same texts.`,
  ];
}
