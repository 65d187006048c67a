import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/command';
import { DIS, RS3, RSD } from '../support/corpus-files';

const TEXT = 'We stayed at home because it was raining.';
const CORPUS = Object.fromEntries(
  range(10).map((index) => [
    `gold/${index < 5 ? 'news' : 'blog'}/${index}.rs3`,
    RS3.replace('home', `home ${index}`),
  ]),
);

function createRunner(files: Record<string, string>) {
  const cwd = createTempDirectory(files);
  return { cwd, run: (command: string) => runCli(command.split(' '), { cwd }) };
}

describe('search', () => {
  test('prints one JSON line for each hit of a tree and of a raw text, whose labels follow the scheme', () => {
    const scheme = {
      version: 1,
      relations: { why: { nuclearity: ['NS'], class: 'causal', from: ['causal-cause'] } },
    };
    const { run } = createRunner({
      'a.rs3': RS3,
      'b.txt': TEXT,
      'discourse-scheme.json': JSON.stringify(scheme),
    });
    const { stdout, stderr } = run(
      'search a.rs3 b.txt --connective because --language en --engine linear --format json',
    );
    expect(stderr).toBe('');
    expect(
      stdout
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line) as unknown),
    ).toMatchObject([
      { file: 'a.rs3', line: 7, source: 'gold', relation: 'causal-cause', connectives: ['because'] },
      { file: 'b.txt', line: 1, column: 19, source: 'predicted', relation: 'why' },
    ]);
  });

  test('prints nothing for an unknown label', () =>
    expect(createRunner({ 'a.rs3': RS3 }).run('search a.rs3 --relation join-list --format csv')).toEqual({
      status: 1,
      stdout: '',
      stderr: 'discourse-lens: unknown relation "join-list" (did you mean "joint-list"?)\n',
    }));
});

describe('stats --by', () => {
  test('writes tables, charts and the counts by document', () => {
    const { cwd, run } = createRunner(CORPUS);
    expect(run('stats gold --by directory --out out').stdout).toMatch(/\| blog +\| +5 \| +70 \|/);
    expect(readdirSync(join(cwd, 'out'))).toEqual(
      expect.arrayContaining(['stats.md', 'stats-relations.svg']),
    );
    expect(readFileSync(join(cwd, 'out/stats-documents.csv'), 'utf8').trim().split('\n')).toHaveLength(11);
  });

  test('with --predict, counts the prose of raw texts', () => {
    const { run } = createRunner({ 'x_1.txt': TEXT, 'y_1.md': `${TEXT}\n\n\`\`\`\nnot prose\n\`\`\`\n` });
    const { stdout } = run(
      'stats . --predict --language en --engine linear --by ^(.)_ --per-document --format csv',
    );
    expect(stdout).toMatch(/^\ufeffdocument,file,group,words,.*\nx_1,x_1.txt,x,8,1.*\ny_1,y_1.md,y,8,1/);
  });
});

test('split writes disjoint lists, which convert reads', () => {
  const { cwd, run } = createRunner(CORPUS);
  expect(run('split gold --out split --ratio 6:2:2 --by directory').stdout).toMatch(
    /train.list: 6 .*\n.*dev.list: 2 .*\n.*test.list: 2 /,
  );
  const paths = ['train', 'dev', 'test'].flatMap((name) =>
    readFileSync(join(cwd, `split/${name}.list`), 'utf8').match(/gold.*/g),
  );
  expect(paths.sort()).toEqual(Object.keys(CORPUS).sort());
  expect(run('convert split/dev.list --to json').stdout.trimEnd().split('\n')).toHaveLength(2);
});

test('documents with one name in two directories get two names in one .rels file', () => {
  const { run } = createRunner({ 'in/news/a.rs3': RS3, 'in/blog/a.rs3': RS3.replace('home', 'school') });
  const names = run('convert in --to rels').stdout.match(/^\S+/gm);
  expect(new Set(names)).toEqual(new Set(['doc', 'blog_a', 'news_a']));
});

describe('convert with many files', () => {
  const FILES = { 'in/a.rs3': RS3, 'in/A.dis': DIS, 'in/sub/a.rs3': RS3 };

  test('mirrors directories, and gives each output its own name', () => {
    const { cwd, run } = createRunner(FILES);
    expect(run('convert in --to rsd --out out').stderr).toMatch(/wrote in.a.rs3 as a~2.rsd/);
    for (const name of ['A.rsd', 'a~2.rsd', 'sub/a.rsd']) {
      expect(readFileSync(join(cwd, 'out', name), 'utf8')).toBe(RSD);
    }
  });

  test("drops the extension of an annotation file's document, and never replaces that document", () => {
    const lens = '= We go\n= so we run. | 1 NS result; Explicit "so" Contingency\n';
    const { cwd, run } = createRunner({
      '.discourse/annotations/a.txt.lens': lens,
      'a.txt': 'We go so we run.\n\nMore.',
      'a.pipe': '',
      'b.md.lens': lens,
    });
    run('convert b.md.lens --to rs3 --out out/');
    expect(readdirSync(join(cwd, 'out'))).toEqual(['b.rs3']);
    expect(run('convert .discourse/annotations/a.txt.lens --to pdtb --out . --force').stderr).toContain(
      'a.txt: this is an input',
    );
  });

  test('writes nothing if one output exists', () => {
    const { cwd, run } = createRunner({ ...FILES, 'out/sub/a.rsd': 'mine' });
    expect(run('convert in --to rsd --out out').status).toBe(1);
    expect(existsSync(join(cwd, 'out/A.rsd'))).toBe(false);
  });
});
