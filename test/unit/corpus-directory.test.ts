import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { createTempDirectory } from '../support/command';
import { RS3 } from '../support/corpus-files';

const createLensFile = (subject: string) =>
  `# discourse-lens 1\n\n= ${subject} stayed at home\n= because it rained. | 1 NS causal-cause\n`;
const createTreebank = (text: string) =>
  text
    .split(' ')
    .map((word, index) => `${index + 1}\t${word}${'\t_'.repeat(8)}\n`)
    .join('');

describe('a directory with a storage', () => {
  const createWorkspace = () =>
    createTempDirectory({
      '.discourse/annotations/top.txt.lens': createLensFile('We'),
      '.discourse/annotations/.notes/hidden.txt.lens': createLensFile('You'),
      '.discourse/corpora/tree.rs3': RS3,
      '.discourse/experiments/table.csv': 'first,second,label\nword pairs,cluster pairs,Temporal\n',
      '.discourse/models/en/copy.lens': createLensFile('We'),
      '.cache/ignored.lens': createLensFile('She'),
      'part/.discourse/annotations/nested.txt.lens': createLensFile('They'),
    });

  test.each([
    ['.', ['hidden.txt', 'nested.txt', 'top.txt', 'tree']],
    ['.discourse', ['hidden.txt', 'top.txt', 'tree']],
  ])('yields its annotations and corpora when given as %s', (path, expectedNames) => {
    const { documents, pairSets, problems, warnings } = readCorpus([join(createWorkspace(), path)]);
    expect(documents.map(({ name }) => name).sort()).toEqual(expectedNames);
    expect([pairSets, problems, warnings]).toEqual([[], [], []]);
  });
});

describe('files of other layers', () => {
  test('are skipped in a directory', () => {
    const { documents, problems, warnings } = readCorpus([
      createTempDirectory({
        'tree.rs3': RS3,
        'syntax/all.conll': createTreebank('Nobody annotated this .'),
        'syntax/damaged.conllu': `${createTreebank('Nor this .')}4\tcut\n`,
        'tokens/tree.tok': 'We stayed at home .\n',
        'tokens/empty.tok': '',
      }),
    ]);
    expect([documents.map(({ name }) => name), problems, warnings]).toEqual([['tree'], [], []]);
  });

  test('are read if they are named', () => {
    const directory = createTempDirectory({
      'a.conllu': createTreebank('Some words .'),
      'b.tok': 'Some words .\n',
    });
    const { documents, problems } = readCorpus(['a.conllu', 'b.tok'].map((name) => join(directory, name)));
    expect([documents.length, problems.length]).toEqual([1, 1]);
  });

  test('share one warning if they are spreadsheets', () => {
    const { pairSets, problems, warnings } = readCorpus([
      createTempDirectory({
        'entities.tsv': 'Ana\tPROPN\tB-PER\nbakes\tVERB\tO\n',
        'metadata.csv':
          'id,title,author,kind\n1,A short history of bread,Ana Example,essay\n2,On the care of ovens,Rui Example,essay\n',
      }),
    ]);
    expect([pairSets, problems]).toEqual([[], []]);
    expect(warnings).toEqual([expect.stringMatching(/^skipped 2 spreadsheet.*entities\.tsv/)]);
  });
});
