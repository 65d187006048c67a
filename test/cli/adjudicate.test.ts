import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/command';

const createLensFile = (subject: string, label: string) =>
  `# discourse-lens 1\n= ${subject} stayed at home\n= because it rained. | 1 ${label}\n`;

function createProject(files: Record<string, string> = {}) {
  const cwd = createTempDirectory({
    'ann1/news/a.txt.lens': createLensFile('We', 'NS cause'),
    'ann1/blogs/a.txt.lens': createLensFile('All our neighbours and their dogs', 'NS cause'),
    'ann2/1.lens': createLensFile('We', 'NS reason'),
    'ann2/2.lens': createLensFile('All our neighbours and their dogs', 'SN result'),
    ...files,
  });
  return {
    cwd,
    run: (command: string) => runCli(command.split(' '), { cwd }),
    readFile: (path: string) => readFileSync(join(cwd, path), 'utf8'),
    writeFile: (path: string, content: string) => writeFileSync(join(cwd, path), content),
  };
}

test('agreement --list adds scores by document and label, and each disagreement', () => {
  const { stdout } = createProject().run('agreement ann1/news ann2 --list --format csv');
  expect(stdout).toContain('a.txt,1.000,1.000,1.000,0.000,0.000,1');
  expect(stdout).toContain('relation at shared boundaries,cause,1,0,0,0.000,reason');
  expect(stdout).toContain(
    'a.txt,3,2,relation,"NS cause (1, 2)","NS reason (1, 2)",We stayed at home ‖ because it rained.',
  );
});

test('agreement --format json prints one line for each disagreement, of documents and of pairs', () => {
  const { run } = createProject({
    'a.csv': 'text1,text2,label\nWe left,as it rained,cause\nWe ran,to be early,purpose\n',
    'b.csv': 'text1,text2,label\nWe left,as it rained,reason\nWe ran,to be early,Purpose\n',
  });
  const parseLines = (command: string) =>
    run(command)
      .stdout.trimEnd()
      .split('\n')
      .map((line): unknown => JSON.parse(line));
  expect(parseLines('agreement ann1 ann2 --format json')).toMatchObject([
    {
      kind: 'nuclearity',
      first: { file: join('ann1', 'blogs', 'a.txt.lens'), line: 3 },
      second: { relation: 'result' },
    },
    { kind: 'relation', offset: 18, before: 'We stayed at home', after: 'because it rained.' },
  ]);
  expect(parseLines('agreement a.csv b.csv --format json')).toMatchObject([
    { kind: 'relation', before: 'We left', first: { relation: 'cause' }, second: { relation: 'reason' } },
  ]);
});

test("adjudicate mirrors the first annotation's directories, and names what it skips", () => {
  const { run, readFile } = createProject({ 'ann2/3.lens': '= Something else entirely.\n' });
  const { status, stdout, stderr } = run('adjudicate ann1 ann2 --out gold');
  expect([status, stdout]).toEqual([
    0,
    'Wrote 2 file(s) to gold.\n2 dispute(s) left in 2 file(s): 2 relation.\n',
  ]);
  expect(stderr).toContain('3.lens: ann1 has not annotated this text; skipped');
  expect(readFile('gold/news/a.txt.lens')).toContain('> 1 relation "ann2": NS reason');
  expect(readFile('gold/blogs/a.txt.lens')).toContain('> 1 relation "ann2": SN result');
});

test('a second run updates untouched files, and keeps edited ones', () => {
  const { run, readFile, writeFile } = createProject();
  run('adjudicate ann1 ann2 --out gold');
  const edited = `${readFile('gold/news/a.txt.lens')}# Ask the second annotator.\n`;
  writeFile('gold/news/a.txt.lens', edited);
  expect(run('adjudicate ann1 ann2 --out gold')).toMatchObject({ status: 0, stderr: '' });

  writeFile('ann2/1.lens', createLensFile('We', 'NS means'));
  writeFile('ann2/2.lens', createLensFile('All our neighbours and their dogs', 'NS means'));
  const { stdout, stderr } = run('adjudicate ann1 ann2 --out gold');
  expect(stdout).toContain('Wrote 1 file(s) to gold, and kept 1.');
  expect(stderr).toContain('a.txt.lens: the annotations have changed since it was edited');
  expect(readFile('gold/news/a.txt.lens')).toBe(edited);
  expect(readFile('gold/blogs/a.txt.lens')).toContain('NS means');
});

test('a file that adjudicate did not write is never replaced, nor is an input directory written to', () => {
  const { cwd, run, readFile } = createProject({ 'gold/news/a.txt.lens': '= Mine.\n' });
  expect(run('adjudicate ann1 ann2 --out gold').status).toBe(1);
  expect(run('adjudicate ann1 ann2 --out gold --force').stderr).toContain("unknown option '--force'");
  expect(readFile('gold/news/a.txt.lens')).toBe('= Mine.\n');
  expect(run('adjudicate ann1 ann2 --out ann2/gold').stderr).toContain('--out ann2/gold is in ann2');
  expect(existsSync(join(cwd, 'ann2/gold'))).toBe(false);
});
