import { expect, test } from 'vitest';
import type { AnnotatedDocument, SenseType } from '../../server/src/discourse/types';
import { readRs3 } from '../../server/src/formats/rst/rs3-reader';
import { computeCorpusStatistics } from '../../server/src/queries/statistics/corpus-statistics';
import { RS3 } from '../support/corpus-files';
import { getTableRows } from '../support/tables';

const computeTables = (...documents: AnnotatedDocument[]) =>
  computeCorpusStatistics({ documents, pairSets: [] });

/** Creates a document whose whole text is the connective of one relation. */
function createDocument(
  text: string,
  sense: string,
  type: SenseType = 'Explicit',
  language = 'en',
): AnnotatedDocument {
  const connective = [{ start: 0, end: text.length }];
  return { name: text, text, language, senses: [{ type, sense, connective, arg1: [], arg2: [] }] };
}

const SENSE_TABLES = computeTables(
  createDocument('Since', 'Temporal.Asynchronous.Succession'),
  createDocument('since', 'Contingency.Cause.Reason'),
  createDocument('since', 'Contingency.Cause.Reason'),
  createDocument('so', 'Contingency.Cause.Result'),
  createDocument('that is why', 'Contingency.Cause.Result', 'AltLex'),
);

test('senses are counted by level and type', () => {
  expect(getTableRows(SENSE_TABLES, 'senses-level-2')).toEqual([
    ['Contingency.Cause', 3, 1, 4, 0.8],
    ['Temporal.Asynchronous', 1, 0, 1, 0.2],
    ['all', 4, 1, 5, 1],
  ]);
});

test('explicit connectives are classified as ambiguous or unambiguous', () => {
  expect(getTableRows(SENSE_TABLES, 'ambiguous-connectives')).toEqual([
    ['since', 3, 2, 'Contingency.Cause.Reason (2), Temporal.Asynchronous.Succession (1)'],
  ]);
  expect(getTableRows(SENSE_TABLES, 'unambiguous-connectives')).toEqual([
    ['so', 1, 'Contingency.Cause.Result'],
  ]);
  expect(getTableRows(SENSE_TABLES, 'ambiguity-by-class')[0]).toEqual(['Contingency', 1, 3, 0.333]);
});

test('connectives are lower-cased by the rules of their language', () => {
  const tables = computeTables(
    ...['İçin', 'için'].map((word) => createDocument(word, 'Contingency', 'Explicit', 'tr')),
  );
  expect(getTableRows(tables, 'sense-connectives')).toEqual([['Contingency', 2, 'için (2)']]);
});

test('a tree yields relation counts by nuclearity, and no sense tables', () => {
  const tables = computeTables(readRs3(RS3, 'a'));
  expect(tables.map(({ name }) => name)).toEqual(['size', 'coarse-relations', 'relations']);
  expect(getTableRows(tables, 'relations')[0]).toEqual(['causal-cause', 1, 0, 1, 0.5]);
});

test('a partial annotation contributes its confirmed labels', () => {
  const label = { nuclearity: 'SN', relation: 'condition' } as const;
  const confirmations = [{ start: 8, end: 8, startsUnit: true, label }];
  expect(
    getTableRows(computeTables({ name: 'a', text: 'If late, run.', confirmations }), 'relations'),
  ).toEqual([['condition', 1, 1, 1]]);
});
