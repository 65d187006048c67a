import { describe, expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/command';
import {
  convertRelsTo2023,
  PDTB_PIPE,
  PDTB_RAW,
  createRelsFile,
  RS3,
  createTokenFile,
} from '../support/corpus-files';
import { createRs3 } from '../support/rs3-builder';

const WORDS = 'We stayed at home because it was raining .';
const FRENCH =
  'Nous sommes restés à la maison parce que la pluie ne cessait pas , et que personne ne voulait sortir .';
const createPairsFile = (causal: string, condition: string) =>
  createRelsFile(
    ['We stayed at home', 'because it was raining .', '1<2', causal],
    ['If the river rises ,', 'the ferry will stop .', '1>2', condition],
  );

const getLastColumn = (content: string) =>
  content
    .trim()
    .split('\n')
    .map((row) => row.split('\t').at(-1));

describe('predict', () => {
  const runPredict = (name: string, content: string, ...args: string[]) =>
    runCli(['predict', name, '--language', 'en', ...args], { cwd: createTempDirectory({ [name]: content }) });
  const createTaggedFile = (defaultTag: string, tagsByWord: Record<string, string>) =>
    createTokenFile(WORDS.replace(/\S+/g, (word) => `${word}/${tagsByWord[word] ?? defaultTag}`));

  test('tags EDUs, and preserves the rest of the file', () => {
    const expected = createTaggedFile('Seg=O', { We: 'Seg=B-seg', because: 'Seg=B-seg' });
    expect(runPredict('a.tok', createTaggedFile('Seg=B-seg', {}).replaceAll('\n', '\r\n')).stdout).toBe(
      expected.replaceAll('\n', '\r\n'),
    );
  });

  test.each([['a.tok', '--task', 'connectives'], ['eng.pdtb.own_dev.tok']])(
    'tags connectives in %s',
    (name, ...args) => {
      expect(runPredict(name, createTokenFile(WORDS), ...args).stdout).toBe(
        createTaggedFile('Conn=O', { because: 'Conn=B-conn' }),
      );
    },
  );

  test.each(['eng.rst.own.rels', 'eng.pdtb.own.rels'])(
    'labels the pairs of %s, replacing existing labels',
    (name) => {
      const labels = runPredict(name, createPairsFile('query', '_'))
        .stdout.trim()
        .split('\n')
        .map((row) => row.split('\t').at(-1));
      expect(labels).toEqual(['label', 'causal', 'condition']);
    },
  );

  test('finds the question in an argument of several sentences', () => {
    const content = createRelsFile(['Did you like it ? I forget .', 'Yes , I did .', '1<2', '_']);
    const [header, row] = content.split('\n').map((line) => line.split('\t'));
    const twoSentenceRow = row.toSpliced(7, 4, row[1], row[2], row[3], row[4]);
    expect(
      runPredict('eng.pdtb.own.rels', `${header.join('\t')}\n${twoSentenceRow.join('\t')}\n`).stdout,
    ).toMatch(/\tquery\n$/);
  });

  test.each([
    ['a.tok', createTokenFile(FRENCH)],
    ['a.rels', createRelsFile([FRENCH, 'Il pleuvait .', '1<2', '_'])],
  ])('identifies the language of %s with --language auto', (name, content) => {
    expect(runPredict(name, content, '--language', 'auto').stderr).toContain('there is no model for French');
  });

  test('keeps a damaged row without its label, and names its line', () => {
    const content = createPairsFile('frame', 'mode').replace('1>2', 'up');
    const { stderr, stdout, status } = runPredict('a.rels', content);
    expect([stderr, getLastColumn(stdout), status]).toEqual([
      expect.stringContaining('a.rels:3: dir is "up", not 1>2 or 1<2; skipped\n'),
      ['label', 'causal', '_'],
      0,
    ]);
  });

  test.each([
    ['a.tok', { stayed: 'BeginSeg=Yes' }, { We: 'BeginSeg=Yes', because: 'BeginSeg=Yes' }],
    ['eng.pdtb.a.tok', { stayed: 'Seg=B-Conn' }, { because: 'Seg=B-Conn' }],
  ])('writes the tags of 2023 if %s has them', (name, inputTags, expectedTags) => {
    expect(runPredict(name, createTaggedFile('_', inputTags)).stdout).toBe(
      createTaggedFile('_', expectedTags),
    );
  });

  test.each([
    ['eng.rst.a.rels', 'causal', 'contingency'],
    ['eng.pdtb.a.rels', 'contingency.cause', 'contingency.condition'],
  ])("writes the corpus's own labels if %s has the columns of 2023", (name, causal, condition) => {
    const content = convertRelsTo2023(createPairsFile(condition, causal));
    expect(getLastColumn(runPredict(name, content).stdout)).toEqual(['label', causal, condition]);
  });
});

describe('evaluate', () => {
  const runEvaluate = (files: Record<string, string>) => {
    const result = runCli(['evaluate', '.'], { cwd: createTempDirectory(files) });
    return { ...result, stdout: result.stdout.replace(/ +/g, ' ') };
  };

  test('reports each layer in a directory', () => {
    const { stdout, status } = runEvaluate({
      'a.rs3': RS3,
      'ann/a.txt': PDTB_PIPE,
      'raw/a.txt': PDTB_RAW,
      'eng.rst.own.rels': createPairsFile('causal', 'query'),
    });
    expect(status).toBe(0);
    expect(stdout).toContain('## From raw text, 1 document(s)');
    expect(stdout).toContain(
      '| units | 100.0 | 100.0 | 100.0 | 3 |\n| connectives | 100.0 | 100.0 | 100.0 | 1 |',
    );
    expect(stdout).toContain('| Parseval span | 100.0 | 100.0 | 100.0 | 2 |');
    expect(stdout).toContain('## Relations of gold argument pairs\n\nAccuracy 50.0, macro-F1 50.0, of 2.');
    expect(stdout).toMatch(/Calibration error 0\.\d+/);
  });

  test('reports skipped files, and scores the rest', () => {
    const { stdout, stderr, status } = runEvaluate({
      'a.rs3': RS3,
      'b.rs3': '<rst>\n<body></rst>',
      'c.tok': createTokenFile('__/Seg=B-seg ____'),
    });
    expect(stderr).toMatch(/b\.rs3:2: .*\nc\.tok: left out note, whose text is replaced by underscores/);
    expect([stdout.includes('| units |'), status]).toEqual([true, 1]);
  });

  test('reports the labels of a spreadsheet that the model lacks', () => {
    const rows =
      'We stayed at home,because it was raining.,excuse\nIf it rains,we stay.,Contingency-Condition\n';
    expect(
      runEvaluate({ 'a.csv': `text1,text2,label,task\n${rows.replaceAll('\n', ',relations\n')}` }).stderr,
    ).toBe('The model lacks these relations, so they count as errors: excuse.\n');
  });

  test.each([
    [
      'trees',
      'a.rs3',
      createRs3('circumstance:rst', ['1 2 circumstance: When the bell rang,', '2 - -: we left the room.']),
    ],
    [
      'pairs',
      'a.csv',
      'text1,text2,label,task\n"When the bell rang,",we left the room.,Circumstance,relations\n',
    ],
  ])('compares %s that have classic relation names by class, and says so', (layer, name, content) => {
    const { stdout, stderr } = runEvaluate({ [name]: content });
    expect(stdout).toMatch(new RegExp(`^The relation names of the corpus's ${layer} differ .* by class`));
    expect([stderr, stdout]).toEqual(['', expect.stringMatching(/\| temporal +\| +100\.0 \| +100\.0 /)]);
  });

  test('explains why corrections are not scored', () => {
    const { stderr, status } = runEvaluate({
      'a.lens': '# discourse-lens 1\n\n? We stayed\n! because it rained.\n',
    });
    expect([stderr, status]).toEqual([expect.stringContaining('only = and & lines'), 1]);
  });

  test('fails when nothing is annotated', () => {
    expect(runEvaluate({ 'a.txt': WORDS })).toMatchObject({
      status: 1,
      stderr: 'discourse-lens: there is no annotated document to score\n',
    });
  });
});
