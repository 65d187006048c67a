import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { range } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/command';
import { PDTB_PIPE, PDTB_RAW, createPipeRow, RS3 } from '../support/corpus-files';

/** Creates a corpus in which only the negation of Arg2 distinguishes contrasts from conjunctions. */
function createNegationCorpus(): Record<string, string> {
  let text = '';
  const rows = range(48).map((index) => {
    const [isContrast, isExplicit] = [index % 2 === 0, index >= 40];
    const appendText = (words: string) => `${text.length}..${(text += `${words} `).length - 1}`;
    const noun = ['door', 'shop', 'gate', 'road', 'park'][index % 5];
    const arg1 = appendText(`The ${noun} was open.`);
    const connective = isExplicit ? appendText('And') : '';
    const arg2 = appendText(`The office was ${isContrast ? 'not' : 'also'} open.`);
    const sense = isContrast ? 'Comparison.Contrast' : 'Expansion.Conjunction';
    return createPipeRow({
      0: isExplicit ? 'Explicit' : 'Implicit',
      1: connective,
      8: sense,
      14: arg1,
      20: arg2,
    });
  });
  return { 'corpus/a.pipe': rows.join(''), 'corpus/a.txt': text };
}

describe('experiment', () => {
  test('finds the predictive feature, and reports what it skipped', () => {
    const cwd = createTempDirectory({
      ...createNegationCorpus(),
      'text/more.txt.gz': gzipSync('The gate was shut. '.repeat(9)),
    });
    const args = ['corpus', '--seeds', '2', '--language', 'en', '--out', 'tables', '--text', 'text'];
    const { status, stdout } = runCli(['experiment', ...args], { cwd });
    expect(status).toBe(0);
    expect(stdout).toContain('Skipped Temporal: it has 0 implicit');
    expect(stdout).toContain('Skipped the genre feature');
    expect(stdout).toContain('5 word(s) and were induced from the unlabelled text');
    const tableNumbers = readdirSync(join(cwd, 'tables')).flatMap((name) => /5\.\d/.exec(name) ?? []);
    expect(tableNumbers).toEqual(['5.2', '5.4', '5.6', '5.8']);
    const rows = parse<Record<string, string>>(readFileSync(join(cwd, 'tables/experiment-table-5.2.csv')), {
      bom: true,
      columns: true,
    });
    const getAccuracies = (name: string) =>
      rows.flatMap((row) => (row.features === name ? row.accuracy : []));
    expect(getAccuracies('polarity')).toEqual(['1.000', '1.000']);
    expect(getAccuracies('length')).toEqual(['0.500', '0.500']);
    expect(rows.at(-1)).toMatchObject({ learner: 'always yes', F: '0.667' });
  });
});

test('agreement prints Markdown', () => {
  const cwd = createTempDirectory({ 'one/a.rs3': RS3, 'b.rs3': RS3 });
  expect(runCli(['agreement', 'one', 'b.rs3'], { cwd }).stdout).toMatch(
    /Parseval full +\| +2 \| +2 \| +2 \| 1.000/,
  );
});

test('stats prints CSV, and then fails if a file is malformed', () => {
  const cwd = createTempDirectory({ 'a.rs3': RS3.replaceAll('joint-list', '=list'), 'b.rs3': '<rst><body>' });
  const { status, stdout, stderr } = runCli(['stats', '.', '--format', 'csv'], { cwd });
  expect(stdout).toContain("\n'=list,0,1,1,0.500\n");
  expect(stderr).toContain('b.rs3');
  expect(status).toBe(1);
});

test.each([
  ['experiment a.pipe --language en', 'too little data'],
  ['experiment a.rs3 --paper kurfali --language en', 'kurfali needs PDTB-style senses'],
  ['experiment a.pipe --seeds 0', 'Expected an integer'],
  ['experiment a.pipe --language en --text bad.txt.gz', 'bad.txt.gz: invalid gzip data'],
  ['experiment a.pipe --language en --text empty', 'empty: there is no text here'],
  ['agreement a.rs3 a.pipe', 'annotate nothing in common'],
  ['agreement a.rs3 missing', 'missing: no such file'],
  ['stats empty', 'no annotated file'],
])('%s fails with a clear message', (command, message) => {
  const files = {
    'a.pipe': PDTB_PIPE,
    'a.txt': PDTB_RAW,
    'a.rs3': RS3,
    'bad.txt.gz': 'x',
    'empty/.keep': '',
  };
  const { status, stdout, stderr } = runCli(command.split(' '), { cwd: createTempDirectory(files) });
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toContain(message);
});
