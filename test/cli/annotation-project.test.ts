import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/command';
import { createRs3 } from '../support/rs3-builder';

const TEXT = 'The ferry stays because cyclists use it. It is slow.\n';
const createLens = (...lines: string[]) => ['# discourse-lens 1', ...lines, ''].join('\n');
const createCompleteLens = (relation: string) =>
  createLens(
    '# status: complete',
    '= The ferry stays',
    `= because cyclists use it. | 1 NS ${relation}`,
    '= It is slow. | 2 NN list',
  );
const SCHEME = JSON.stringify({
  version: 1,
  relations: { cause: {}, reason: {}, list: { nuclearity: ['NN'] } },
});
const PROJECT = {
  'discourse-scheme.json': SCHEME,
  'texts/a.txt': TEXT,
  'texts/b.txt': 'Nobody came.\n',
  '.discourse/annotators/first/texts/a.txt.lens': createCompleteLens('cause'),
  '.discourse/annotators/second/texts/a.txt.lens': createCompleteLens('reason'),
};

const splitLines = (output: string) => output.trimEnd().split('\n');

test('status lists every document for every annotator, and names an unreadable file', () => {
  const cwd = createTempDirectory({
    ...PROJECT,
    '.discourse/annotators/second/texts/b.txt.lens': createLens('<<<<<<< HEAD'),
    '.discourse/annotators/first/texts/deleted.txt.lens': createLens('= Gone.'),
  });
  const { status, stdout, stderr } = runCli(['status', '--format', 'json'], { cwd });
  const rows = splitLines(stdout).map((line) =>
    Object.values(JSON.parse(line) as object)
      .slice(0, 5)
      .join(' '),
  );
  expect(rows).toEqual([
    'texts/a.txt first complete 3 2',
    'texts/a.txt second complete 3 2',
    'texts/b.txt first not started 0 0',
    'texts/b.txt second unreadable 0 0',
    'texts/deleted.txt first no document 1 0',
  ]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('b.txt.lens:2: unresolved merge conflict')]);
  expect(splitLines(runCli(['status', 'texts', '--annotator', 'first'], { cwd }).stdout).at(-1)).toBe(
    'first: 1 of 2 complete',
  );
  expect(runCli(['status', '--annotator', 'third'], { cwd }).stderr).toContain(
    'the annotators are first, second',
  );
});

test("the annotators' directories are corpora, and analyze applies one annotator's corrections", () => {
  const cwd = createTempDirectory(PROJECT);
  const directories = ['first', 'second'].map((name) => `.discourse/annotators/${name}`);
  expect(runCli(['validate', ...directories], { cwd })).toMatchObject({ status: 0, stdout: '' });
  expect(runCli(['agreement', ...directories], { cwd }).status).toBe(0);
  expect(runCli(['convert', directories[1], '--to', 'rs3'], { cwd }).stdout).toContain('relname="reason"');
  const { stdout } = runCli(['analyze', 'texts/a.txt', '--annotator', 'second', '--format', 'json'], { cwd });
  expect((JSON.parse(stdout) as { relations: object[] }).relations[0]).toMatchObject({
    relation: 'reason',
    confirmed: true,
  });
});

test('validate fails with the file and line of each draft, gap in a tree and unknown label', () => {
  const cwd = createTempDirectory({
    ...PROJECT,
    'texts/a.txt': `${TEXT}\nNobody minds.\n`,
    '.discourse/annotators/second/texts/b.txt.lens': createLens('= Nobody came, sadly.'),
    'corpus/a.lens': createLens(
      '= One,',
      '= two, | 1 NS casue',
      '= three, | NN list',
      '? four,',
      '? five, | 2 NN list',
      '= six, | 2 NS list',
      '= seven. | 3',
      '> 1 relation "first": NS cause',
      '> 1 relation "second": NS reason',
    ),
    'corpus/b.lens': createLens('= One,', 'two.'),
    'corpus/c.rs3': createRs3('purpose:rst', [
      '1 - -: The purpose is clear',
      '2 1 purpose: to win.',
      '3 - -: We lost.',
    ]).replaceAll('<segment', '\n<segment'),
    'corpus/d.rs3': '<rst>\n<body>',
  });
  const { status, stdout } = runCli(['validate', '.'], { cwd });
  expect(status).toBe(1);
  expect(splitLines(stdout)).toEqual(
    [
      'first/texts/a.txt.lens:3: the file has 1 paragraph(s) and its document 2',
      'second/texts/a.txt.lens:3: the file has 1 paragraph(s) and its document 2',
      'second/texts/b.txt.lens:2: the document no longer has this paragraph',
      'a.lens:3: relation "casue" is not in the label scheme (did you mean "cause"?)',
      'a.lens:4: the tree is not connected: this boundary has no height',
      'a.lens:5: draft: the line is marked ? (also up to line 6)',
      'a.lens:7: the label scheme allows "list" as NN, not as NS',
      'a.lens:8: unresolved relation dispute between first and second',
      'b.lens:3: expected =',
      'c.rs3:3: relation "purpose" is not in the label scheme',
      'c.rs3:4: the tree of c is not connected',
      'd.rs3:2: ',
    ].map((message): unknown => expect.stringContaining(message)),
  );
  expect(JSON.parse(runCli(['validate', 'corpus/b.lens', '--format', 'json'], { cwd }).stdout)).toMatchObject(
    {
      file: 'corpus/b.lens',
      line: 3,
      kind: 'format',
    },
  );
  expect(runCli(['validate', 'texts'], { cwd })).toMatchObject({ status: 1, stdout: '' });
});
