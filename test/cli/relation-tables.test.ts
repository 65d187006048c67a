import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/command';
import { createToyCorpus, createToyTexts } from '../support/toy-corpora';

const CORPUS = createToyCorpus('en', ['NS causal-cause', 'SN adversative-concession'], 15);

test('the relation tables compare the models with the baselines under both protocols', () => {
  const cwd = createTempDirectory({
    ...CORPUS,
    ...createToyTexts(20),
    'patterns.txt': 'although | right | start | causal-cause | NS',
  });
  const options = ['--seeds', '2', '--text', 'text', '--patterns', 'patterns.txt', '--out', 'tables'];
  const { stdout } = runCli(['experiment', 'corpus', '--paper', 'maziero', ...options], { cwd });
  const readTable = (name: string) =>
    parse<Record<string, string>>(readFileSync(join(cwd, `tables/experiment-maziero-${name}.csv`)), {
      bom: true,
      columns: true,
    });

  expect(stdout).toContain('60 pairs of adjacent units from 15 documents, in 2 classes');
  expect(readTable('2').map((row) => row['honest, initial'])).toEqual(['0.333', '0.333', '1.000', '1.000']);
  expect(Number(readTable('2')[3]['self-labelled instances'])).toBeGreaterThan(0);
  expect(readTable('3').map(({ initial, iterations }) => `${initial} ${iterations}`)).toEqual([
    '0.500 ',
    '0.500 ',
    '1.000 2',
    '1.000 2',
  ]);
  expect(readTable('nuclearity')).toMatchObject([{ 'on the test part': '1.000' }]);
});

test('without unlabelled text, a note reports that self-training was skipped', () => {
  const { stdout } = runCli(['experiment', 'corpus', '--seeds', '1'], { cwd: createTempDirectory(CORPUS) });
  expect(stdout).toMatch(/decision tree +\| +1.000 \| +– \|.*self-training was skipped/s);
});
