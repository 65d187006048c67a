import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import type { FlatAnalysis } from '../../server/src/discourse/types';
import { createTempDirectory, runCli } from '../support/command';
import { createToyCorpus } from '../support/toy-corpora';

const TEXT = 'The nurse stayed at home, because it was raining.';

function analyzeWithModel(cwd: string, input = TEXT): FlatAnalysis {
  return JSON.parse(
    runCli(['analyze', '-', '--model', 'out', '--format', 'json'], { cwd, input }).stdout,
  ) as FlatAnalysis;
}

test.each([['--learner=maxent'], ['--learner=svm'], ['--learner=tree'], ['--from-scratch']])(
  'learns custom labels with %s',
  (option) => {
    const cwd = createTempDirectory(createToyCorpus('en', ['NS why', 'NS despite']));
    const { status, stdout } = runCli(['train', 'corpus', '--out', 'out', option], { cwd });
    expect(status).toBe(0);
    expect(stdout.match(/^## .*/gm)).toEqual(
      expect.arrayContaining(['## Before and after', '## Learning curve']),
    );
    expect(stdout).toMatch(/confusion matrix.*\d despite/s);
    expect(analyzeWithModel(cwd).relations).toMatchObject([
      { relation: 'why', nuclearity: 'NS', class: null },
    ]);
  },
);

test('learns senses, and a connective that the bundled model lacks', () => {
  const files = Object.entries(
    createToyCorpus('en', ['NS causal-cause; Explicit "coz" Slang.Why', 'NS adversative-concession']),
  );
  const cwd = createTempDirectory(
    Object.fromEntries(files.map(([name, text]) => [name, text.replaceAll('because', 'coz')])),
  );
  runCli(['train', 'corpus', '--out', 'out'], { cwd });
  expect(analyzeWithModel(cwd, 'The pilot sang a song, coz the mayor won the race.').senses).toMatchObject([
    { type: 'Explicit', sense: 'Slang.Why' },
  ]);
});

test('trains on a CSV file, with identical weights in two runs', () => {
  const rows = 'Ann Bob Eve Tom Sue Kim Joe Pam Max Liz Ted Amy Dan Meg Sam'
    .split(' ')
    .flatMap((name) => [
      `"${name} stayed at home,";because it rained.;why`,
      `"${name} went out,";although it rained.;despite`,
    ]);
  const cwd = createTempDirectory({ 'pairs.csv': ['First;Second;Label', ...rows].join('\r\n') });
  const weights = ['out', 'again'].map((outputPath) => {
    runCli(['train', 'pairs.csv', '--out', outputPath, '--language', 'en'], { cwd });
    return readdirSync(join(cwd, outputPath)).find((file) => file.startsWith('weights-'));
  });
  expect([weights[0], analyzeWithModel(cwd).relations[0].relation]).toEqual([weights[1], 'why']);
});

test('reports an unreadable file, and trains on the other files', () => {
  const cwd = createTempDirectory({
    ...createToyCorpus('en', ['NS why', 'NS despite'], 8),
    'corpus/bad.lens': '= One\nTwo\n',
  });
  const { stderr } = runCli(['train', 'corpus', '--out', 'out'], { cwd });
  expect([stderr, analyzeWithModel(cwd).relations[0].relation]).toEqual([
    expect.stringMatching(/bad\.lens:2: expected/),
    'why',
  ]);
});

test.each([
  ['drafts', { 'a.lens': '? Nothing here\n? is confirmed. | NS why\n' }, 'nothing annotated'],
  ['underscores', { 'a.lens': '= ___ __ _____ ___ ____\n= __ ______ ___ _ . | NS why\n' }, 'underscores'],
])('rejects a corpus of %s, and writes nothing', (_, files, expectedMessage) => {
  const cwd = createTempDirectory(files);
  const { status, stderr } = runCli(['train', '.', '--out', 'out'], { cwd });
  expect([status, stderr, readdirSync(cwd)]).toEqual([
    1,
    expect.stringContaining(expectedMessage),
    ['a.lens'],
  ]);
});

test('one row with a new label does not replace the bundled label inventory', () => {
  const cwd = createTempDirectory({ 'one.csv': 'text1,text2,label\nWe left,as it rained.,why\n' });
  runCli(['train', 'one.csv', '--out', 'out', '--language', 'en'], { cwd });
  expect(analyzeWithModel(cwd, 'We will stay at home if it rains.').relations[0].relation).toBe(
    'contingency-condition',
  );
});

test('overwrites only model files, and adds the training documents to .gitignore', () => {
  const corpus = createToyCorpus('en', ['NS why', 'NS despite'], 1);
  const cwd = createTempDirectory({
    ...corpus,
    'notes/report.md': 'Mine.',
    'out/.gitignore': 'node_modules\n',
  });
  const exitStatuses = ['notes', 'notes/report.md', 'out', 'out'].map(
    (outputPath) => runCli(['train', 'corpus', '--out', outputPath, '--force'], { cwd }).status,
  );
  const readOutput = (file: string) => readFileSync(join(cwd, file), 'utf8');
  expect([exitStatuses, readOutput('notes/report.md'), readOutput('out/.gitignore')]).toEqual([
    [1, 1, 0, 0],
    'Mine.',
    'documents-*\n/report.md\nnode_modules\n',
  ]);
});

test('predictions exported as .lens are drafts, and are not used as gold data', () => {
  const cwd = createTempDirectory({ 'a.txt': TEXT });
  runCli(['analyze', 'a.txt', '--format', 'lens', '--out', 'a.lens'], { cwd });
  expect(readFileSync(join(cwd, 'a.lens'), 'utf8')).toMatch(
    /^\? because it was raining\. \| 1 NS causal-cause/m,
  );
  expect(runCli(['train', 'a.lens', '--out', 'out'], { cwd }).stderr).toContain('nothing annotated');
});

test('loads a model directory in format 1', () => {
  const readFixture = (file: string) => readFileSync(join('test/stored/1', file), 'utf8');
  const documents = gzipSync(readFixture('documents.json'));
  const checksum = createHash('sha256').update(documents).digest('hex');
  const cwd = createTempDirectory({
    'out/model.json': readFixture('model.json').replace('CHECKSUM', checksum),
    [`out/documents-${checksum.slice(0, 12)}.json.gz`]: documents,
  });
  expect(analyzeWithModel(cwd).relations[0].relation).toBe('why');
});
