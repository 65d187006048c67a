import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTrainingCorpus } from '../../server/src/storage/corpora/training-corpus';
import { createStratifiedSplit } from '../../server/src/training/self-training/split';
import { createTempDirectory } from '../support/command';

const FERRY = '= The ferry stayed in the harbour,\n= because the wind was rising. | 1 NS cause\n';
const BAKERY = '= The bakery opens before sunrise,\n= so that the bread is ready. | 1 NS purpose\n';
const [A, B] = ['intro @ a/intro.lens', 'intro @ b/intro.lens'];

function readNames(files: Record<string, string>): string[] {
  const directory = createTempDirectory(files);
  const paths = Object.keys(files).map((path) => join(directory, path));
  const { documents, pairSets } = readTrainingCorpus({ paths, language: 'en' }).data;
  return [
    ...documents.map(({ name }) => name),
    ...pairSets.flatMap(({ rows }) => rows.map(({ document }) => document)),
  ];
}

const createSensePair = (arg1: string) =>
  `document,arg1,arg2,sense\nintro,${arg1},We ate,Contingency.Cause\n`;

test('different texts with one name get different names, and a pair follows its text', () =>
  expect(
    readNames({
      'a/intro.lens': FERRY,
      'b/intro.lens': BAKERY,
      'pairs.csv': createSensePair('The bakery opens before sunrise'),
    }),
  ).toEqual([A, B, B]));

test('two versions of a text keep one name', () =>
  expect(
    readNames({ 'a/intro.lens': FERRY, 'b/intro.lens': FERRY.replace('the wind was rising', 'it snowed') }),
  ).toEqual(['intro', 'intro']));

test('the corrected passages of one file keep one name', () =>
  expect(
    readNames({
      'a/intro.lens':
        '? The ferry stayed\n= since it snowed. | NS cause\n\n---\n\n? We ate\n= as we waited. | NS circumstance\n',
      'b/intro.lens': BAKERY,
    }),
  ).toEqual([A, A, B]));

test('a pair that matches neither text keeps both together', () =>
  expect(
    readNames({ 'a/intro.lens': FERRY, 'b/intro.lens': BAKERY, 'pairs.csv': createSensePair('It snowed') }),
  ).toEqual(['intro', 'intro', 'intro']));

test('a resumed self-training run keeps the partition of a name that is now qualified', () =>
  expect(new Map(createStratifiedSplit([A, B], () => 0, 1, [['intro', 'test']]))).toEqual(
    new Map([
      [A, 'test'],
      [B, 'test'],
    ]),
  ));
