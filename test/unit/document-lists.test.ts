import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { readCorpusFiles } from '../../server/src/storage/corpora/corpus-files';
import { listDocumentClusters } from '../../server/src/storage/corpora/document-clusters';
import { createTempDirectory } from '../support/command';
import { DIS, RS3 } from '../support/corpus-files';

const createDocumentLine = (name: string) =>
  `${JSON.stringify({ name, text: `Text ${name}.`, units: [{ start: 0, end: 4 }] })}\n`;
const FILES = {
  'gold/a.rs3': RS3,
  'gold/copy.dis': DIS,
  'gold/many.json': ['x', 'y', 'z'].map(createDocumentLine).join(''),
  'gold/pairs.csv': 'document,arg1,arg2,relation\nx,We stayed,it rained,cause\nw,We left,it cleared,cause\n',
};

function readLists(lists: Record<string, string>) {
  const directory = createTempDirectory({ ...FILES, ...lists });
  const { documents, pairSets, problems } = readCorpus(
    Object.keys(lists).map((name) => join(directory, name)),
  );
  return {
    names: [
      ...documents.map(({ name }) => name),
      ...pairSets.flatMap(({ rows }) => rows.map(({ document }) => document)),
    ],
    problems: problems.map((problem) => problem.replaceAll(join(directory, '/'), '')),
  };
}

test('a list selects files, documents and pairs, relative to itself', () =>
  expect(
    readLists({
      'split/a.list': '# dev\r\n\r\n../gold/a.rs3\r\n../gold/many.json\ty\r\n../gold/pairs.csv\tw\r\n',
    }),
  ).toEqual({
    names: ['a', 'y', 'w'],
    problems: [],
  }));

test('two lists select the union of their documents', () =>
  expect(readLists({ 'a.list': 'gold/many.json\tx', 'b.list': 'gold/many.json\tz' }).names).toEqual([
    'x',
    'z',
  ]));

test('a missing file or document is reported with its line', () =>
  expect(readLists({ 'a.list': 'gold/gone.rs3\ngold/many.json\tq\ngold/a.rs3' })).toEqual({
    names: ['a'],
    problems: [
      expect.stringMatching(/^a.list:1: gold.gone.rs3: /),
      expect.stringMatching(/^a.list:2: .* no document named "q"/),
    ],
  }));

test('a cluster has every copy of a text, and the pairs of its document', () => {
  const clusters = listDocumentClusters(readCorpusFiles([createTempDirectory(FILES)]).files);
  expect(clusters.map(({ name, references }) => `${name} ${references.length}`)).toEqual([
    'a 2',
    'x 2',
    'y 1',
    'z 1',
    'w 1',
  ]);
});
