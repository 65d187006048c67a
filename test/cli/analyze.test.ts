import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import type { FlatAnalysis } from '../../server/src/discourse/types';
import { createTempDirectory, runCli } from '../support/command';

const SENTENCE = 'We stayed at home because it was raining.';

function parseJsonLines(stdout: string) {
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as FlatAnalysis & { file: string });
}

test('prints one EDU per line, with the relation and sense at each boundary', () => {
  const { stdout, stderr, status } = runCli(['analyze', '-'], { input: SENTENCE });
  expect(stdout.replace(/\d+%/g, 'n%').split('\n')).toEqual([
    '1  We stayed at home',
    '     1 ← 2  causal-cause n%',
    '     Explicit “because” Contingency.Cause.Reason n%',
    '2  because it was raining.',
    '',
  ]);
  expect([stderr, status]).toEqual(['', 0]);
});

test('prints the documented JSON fields', () => {
  const confidence = expect.any(Number) as number;
  expect(
    parseJsonLines(
      runCli(['analyze', 'a.txt', '--format', 'json'], { cwd: createTempDirectory({ 'a.txt': SENTENCE }) })
        .stdout,
    ),
  ).toEqual([
    {
      file: 'a.txt',
      language: 'en',
      offsets: 'utf16',
      units: [
        { start: 0, end: 17, text: 'We stayed at home' },
        { start: 18, end: 41, text: 'because it was raining.' },
      ],
      sentences: [{ start: 0, end: 41, units: [0, 1] }],
      paragraphs: [{ start: 0, end: 41, units: [0, 1], kind: 'paragraph', level: 0 }],
      headings: [],
      relations: [
        {
          boundary: 1,
          left: [0, 0],
          right: [1, 1],
          nuclearity: 'NS',
          relation: 'causal-cause',
          class: 'causal',
          confidence,
        },
      ],
      senses: [
        {
          boundary: 1,
          type: 'Explicit',
          sense: 'Contingency.Cause.Reason',
          connective: [{ start: 18, end: 25 }],
          arg1: [{ start: 0, end: 17 }],
          arg2: [{ start: 26, end: 41 }],
          confidence,
        },
      ],
    },
  ]);
});

test('counts offsets after the byte-order mark, whatever the encoding', () => {
  const text = `The café’s owner smiled.\r\n\r\n${SENTENCE}`;
  const files = {
    'a.txt': text,
    'b.txt': `\ufeff${text}`,
    'c.txt': iconv.encode(text, 'utf16'),
    'd.txt': iconv.encode(text, 'win1252'),
  };
  const [first, ...others] = parseJsonLines(
    runCli(['analyze', createTempDirectory(files), '--format', 'json']).stdout,
  );
  expect(first.units.map(({ start }) => start)).toEqual([0, 28, 46]);
  expect(others.map((other) => ({ ...other, file: first.file }))).toEqual([first, first, first]);
});

test('reads markup by extension or --markup, and prints only the prose', () => {
  const files = {
    'a.md': 'We *stayed* at [home](a.md) because it was raining.\n\n```js\nx = 1\n```\n',
    'b.tex': '% A note\nWe \\emph{stayed} at home~\\cite{a} because it was raining.\n',
  };
  const expected = runCli(['analyze', '-'], { input: SENTENCE }).stdout;
  expect(runCli(['analyze', '.'], { cwd: createTempDirectory(files) }).stdout).toBe(
    `==> a.md <==\n${expected}==> b.tex <==\n${expected}`,
  );
  expect(runCli(['analyze', '-', '--markup', 'latex'], { input: files['b.tex'] }).stdout).toBe(expected);
});

test('reads Quarto, R Markdown and MDX files in a directory', () => {
  const chunk = '```{r}\nplot(x)\n```\n';
  const files = {
    'a.qmd': `---\ntitle: Rain\n---\n\n${SENTENCE}\n\n${chunk}`,
    'b.Rmd': `${chunk}\n${SENTENCE}\n`,
    'c.mdx': `import A from './a';\n\n<A b={1}>\n    ${SENTENCE}\n</A>\n`,
  };
  const expected = runCli(['analyze', '-'], { input: SENTENCE }).stdout;
  expect(runCli(['analyze', '.'], { cwd: createTempDirectory(files) }).stdout).toBe(
    Object.keys(files)
      .map((name) => `==> ${name} <==\n${expected}`)
      .join(''),
  );
});

test('reads the macros of an included preamble, and included chapters with --follow-includes', () => {
  const cwd = createTempDirectory({
    'book/macros.tex': '\\newcommand{\\be}{\\begin{equation}}\\newcommand{\\ee}{\\end{equation}}\n',
    'book/main.tex':
      '\\input{macros}\n\\begin{document}\nIt rained.\n\\be a b \\ee\n\\include{parts/one}\n\\input{two}\n\\end{document}\n',
    'book/parts/one.tex': 'We left.\n\\be c d \\ee\n',
  });
  const mainOutput = '1  It rained.\n';
  expect(runCli(['analyze', 'book/main.tex'], { cwd }).stdout).toBe(mainOutput);
  const { stdout, stderr, status } = runCli(
    ['analyze', 'book/main.tex', './book/parts/one.tex', '--follow-includes'],
    { cwd },
  );
  expect(stdout).toBe(`==> book/main.tex <==\n${mainOutput}==> book/parts/one.tex <==\n1  We left.\n`);
  expect([stderr, status]).toEqual([expect.stringContaining('cannot read the included file two.tex'), 0]);
});

test('reads the Markdown cells of a notebook', () => {
  const cells = [
    { cell_type: 'markdown', source: ['It *rained*\n', 'all day.'] },
    { cell_type: 'code', source: ['print("We left.")'] },
    { cell_type: 'markdown', source: 'We stayed at home.' },
  ];
  const cwd = createTempDirectory({ 'a.ipynb': JSON.stringify({ cells }), 'b.ipynb': '{"worksheets": []}' });
  const { stdout, stderr } = runCli(['analyze', 'a.ipynb', 'b.ipynb'], { cwd });
  expect(stdout.match(/^\d+ .*/gm)).toEqual(['1  It rained all day.', '2  We stayed at home.']);
  expect(stderr).toContain('b.ipynb: expected a Jupyter notebook of format 4: invalid `cells`');
});

test('reads the notebooks of a directory, but not their checkpoints', () => {
  const createNotebook = (cellType: string) =>
    JSON.stringify({ cells: [{ cell_type: cellType, source: 'We left.' }] });
  const cwd = createTempDirectory({
    'notes/a.ipynb': createNotebook('markdown'),
    'notes/code.ipynb': createNotebook('code'),
    'notes/.ipynb_checkpoints/a-checkpoint.ipynb': createNotebook('markdown'),
  });
  const { stdout, stderr, status } = runCli(['analyze', 'notes'], { cwd });
  expect(stdout.match(/^\d+ .*|\w+\.ipynb/gm)).toEqual(['a.ipynb', '1  We left.', 'code.ipynb']);
  expect([stderr, status]).toEqual(['', 0]);
});

test('refuses data by its extension or content, unless --markup is given', () => {
  const record = `${JSON.stringify({ text: SENTENCE })}\n`;
  const dataFiles = {
    'a.json': record,
    'b.RS3': `<rst><body><segment id="1">${SENTENCE}</segment></body></rst>`,
    'c.txt': record,
    'd.dat': '1 2 3\n4 5 6\n7 8 9\n',
  };
  const cwd = createTempDirectory({ ...dataFiles, 'e.draft': SENTENCE });
  const { stdout, stderr, status } = runCli(['analyze', ...Object.keys(dataFiles), 'e.draft'], { cwd });
  expect(stderr.match(/\S+: expected prose, got [^;]+/g)).toEqual([
    'a.json: expected prose, got a .json file',
    'b.RS3: expected prose, got a .RS3 file',
    'c.txt: expected prose, got JSON',
    'd.dat: expected prose, got data or code',
  ]);
  expect([stdout.match(/==> .*/g), status]).toEqual([['==> e.draft <=='], 1]);
  expect(runCli(['analyze', 'a.json', '--markup', 'plain', '--language', 'en'], { cwd }).stdout).toContain(
    'raining',
  );
});

test('reads the prose files of a directory in order, and continues after an invalid file', () => {
  const binary = Buffer.from(Array.from({ length: 600 }, (_, index) => (index * 37) % 256));
  const cwd = createTempDirectory({
    'in/z.txt': '',
    'in/b/a.TXT': 'Hello',
    'in/bad.txt': binary,
    'in/CMakeLists.txt': 'project(x)',
    'in/a.png': binary,
  });
  const { stdout, stderr, status } = runCli(['analyze', 'missing.txt', 'in', '--format', 'json'], { cwd });
  expect(parseJsonLines(stdout).map(({ file, units }) => [file, units.length])).toEqual([
    ['in/b/a.TXT', 1],
    ['in/z.txt', 0],
  ]);
  expect(stderr).toBe(
    'discourse-lens: missing.txt: no such file or directory\ndiscourse-lens: in/bad.txt: this is not a text file\n',
  );
  expect(status).toBe(1);
});

test.each(
  [
    [
      [],
      'Wir sind zu Hause geblieben, weil es den ganzen Tag geregnet hat und niemand von uns einen Schirm finden konnte.',
      'no model for German',
    ],
    [['--language', 'xx'], SENTENCE, 'no model for "xx"'],
    [['--model', 'nowhere'], SENTENCE, 'nowhere: no such file or directory'],
    [['--model', '.'], SENTENCE, '.: no model found'],
    [['--format', 'pdf'], SENTENCE, 'Allowed choices are text, json'],
    [[], 'word '.repeat(2_500_000), 'longer than 12,000,000 characters'],
    [[], 'a@'.repeat(2_000_000), 'longer than 2,500,000 tokens'],
    [[], 'Word\n\n'.repeat(200_001), 'longer than 200,000 paragraphs'],
  ].map(([args, input, message]) => ({
    args: args as string[],
    input: input as string,
    message: message as string,
  })),
)('fails with: $message', ({ args, input, message }) => {
  const { stdout, stderr, status } = runCli(['analyze', '-', ...args], { input });
  expect([stdout, status]).toEqual(['', 1]);
  expect(stderr).toContain(message);
});

test('replaces control characters in the output', () => {
  const { stdout } = runCli(['analyze', '-'], { input: `${`${SENTENCE} `.repeat(5)}\u001b[2J` });
  expect([stdout.includes('\u001b'), stdout.includes('\ufffd')]).toEqual([false, true]);
});

test('several threads give the same output in the same order, and continue after an invalid file', () => {
  const texts = Array.from({ length: 40 }, (_, index): [string, string] => [
    `${index + 10}.txt`,
    `${SENTENCE} `.repeat(index % 7 ? 1 : 60),
  ]);
  const cwd = createTempDirectory({
    ...Object.fromEntries(texts),
    '15b.txt': Buffer.from([0, 1, 2, 0, 255, 0, 0, 7, 0, 0, 3]),
  });
  const [sequential, parallel] = ['1', '2'].map((jobs) =>
    runCli(['analyze', '.', '--format', 'json', '--jobs', jobs], { cwd }),
  );
  expect(parallel).toEqual(sequential);
  expect([sequential.status, sequential.stderr, sequential.stdout.split('\n').length]).toEqual([
    1,
    expect.stringContaining('15b.txt'),
    41,
  ]);
});
