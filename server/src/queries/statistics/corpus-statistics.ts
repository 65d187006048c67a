import { group, sum } from 'd3-array';
import { getCoarseRelation, truncateSense } from '../../discourse/labels';
import { NUCLEARITIES, SENSE_TYPES } from '../../discourse/types';
import { countFrequencies } from '../../evaluation/frequencies';
import { SENSE_LEVELS } from '../../evaluation/gold-matching';
import { omitEmptyTables, type ResultTable } from '../../evaluation/result-table';
import type { CorpusContent } from '../../formats/format';
import { buildConnectiveTables } from './connective-tables';
import {
  listConnectivesWithoutSense,
  listRelationOccurrences,
  listSenseOccurrences,
  type RelationOccurrence,
  type SenseOccurrence,
} from './label-occurrences';

const MISSING_CATEGORY = 'not given';

/** A word is a whitespace-separated token with a letter or a digit. */
export function countWords(text: string): number {
  return text.match(/[\p{L}\p{N}]\S*/gu)?.length ?? 0;
}

/** Returns the frequency tables for the annotation layers that `corpus` has. Give `wordCount` if its texts have markup. */
export function computeCorpusStatistics(
  corpus: CorpusContent,
  wordCount = sum(corpus.documents, ({ text }) => countWords(text)),
): ResultTable[] {
  const relations = listRelationOccurrences(corpus);
  const senses = listSenseOccurrences(corpus);
  return omitEmptyTables([
    buildSizeTable(corpus, wordCount, relations.length, senses.length),
    ...buildRelationTables(relations),
    ...buildSenseTables(senses),
    ...buildConnectiveTables(senses),
    {
      name: 'connectives',
      title: 'Connectives annotated without a sense',
      columns: ['connective', 'count'],
      rows: countFrequencies(listConnectivesWithoutSense(corpus)),
    },
  ]);
}

function buildSizeTable(
  { documents, pairSets }: CorpusContent,
  wordCount: number,
  relationCount: number,
  senseCount: number,
): ResultTable {
  const counts = {
    texts: documents.length,
    words: wordCount,
    units: sum(documents, ({ units }) => units?.length),
    'labelled pairs': sum(pairSets, ({ rows }) => rows.length),
    'RST relations': relationCount,
    'PDTB-style labels': senseCount,
  };
  const rows = Object.entries(counts).filter(([, count]) => count > 0);
  return { name: 'size', title: 'Size', columns: ['item', 'count'], rows };
}

function buildRelationTables(occurrences: readonly RelationOccurrence[]): ResultTable[] {
  const buildTable = (name: string, title: string, getLabel: (relation: string) => string) => ({
    name,
    title,
    caption: 'Trees are binarised: a list of three members counts as two relations.',
    ...buildContingencyTable(
      'relation',
      NUCLEARITIES,
      occurrences.map(({ relation, nuclearity }) => [getLabel(relation), nuclearity]),
    ),
  });
  const hasFineRelations = occurrences.some(({ relation }) => getCoarseRelation(relation) !== relation);
  return [
    ...(hasFineRelations ? [buildTable('coarse-relations', 'Coarse relations', getCoarseRelation)] : []),
    buildTable('relations', 'Relations', String),
  ];
}

function buildSenseTables(occurrences: readonly SenseOccurrence[]): ResultTable[] {
  const maxLevel = occurrences.reduce((max, { sense }) => Math.max(max, sense?.split('.').length ?? 0), 0);
  return [
    {
      name: 'types',
      title: 'Types',
      caption: 'A relation with two senses counts twice, in this and the following tables.',
      ...buildContingencyTable(
        'type',
        [],
        occurrences.map(({ type }) => [type ?? MISSING_CATEGORY, undefined]),
      ),
    },
    ...SENSE_LEVELS.filter((level) => level <= maxLevel).map((level) => ({
      name: `senses-level-${level}`,
      title: `Senses at level ${level}`,
      ...buildContingencyTable(
        'sense',
        SENSE_TYPES,
        occurrences.flatMap(({ sense, type }) =>
          sense ? [[truncateSense(sense, level), type] as const] : [],
        ),
      ),
    })),
  ];
}

/** Counts `items` with one row per label, and one column for each of the `categories` that occurs. */
function buildContingencyTable(
  labelHeader: string,
  categories: readonly string[],
  items: readonly (readonly [label: string, category: string | undefined])[],
): Pick<ResultTable, 'columns' | 'rows'> {
  const presentCategories = new Set(items.map(([, category]) => category ?? MISSING_CATEGORY));
  const columns = categories.some((category) => presentCategories.has(category))
    ? [...categories, MISSING_CATEGORY].filter((category) => presentCategories.has(category))
    : [];
  const itemsByLabel = group(items, ([label]) => label);
  const buildRow = (label: string, rowItems: typeof items = []) => [
    label,
    ...columns.map(
      (column) => rowItems.filter(([, category = MISSING_CATEGORY]) => category === column).length,
    ),
    rowItems.length,
    { value: rowItems.length / items.length },
  ];
  const rows = countFrequencies(items.map(([label]) => label)).map(([label]) =>
    buildRow(label, itemsByLabel.get(label)),
  );
  return {
    columns: [labelHeader, ...columns, 'count', 'share'],
    rows: rows.length > 1 ? [...rows, buildRow('all', items)] : rows,
  };
}
