import { spawnSync } from 'node:child_process';
import {
  closeSync,
  linkSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI_PATH, createTempDirectory, runCli } from '../support/command';
import { DIS, RS3 } from '../support/corpus-files';
import { createToyCorpus, createToyTexts } from '../support/toy-corpora';

const PROSE = 'We stayed at home because it was raining.';
const CSV = 'text1,text2,label\nWe left,as it rained.,why\n';

function createSandbox(files: Record<string, string>) {
  const cwd = createTempDirectory(files);
  const readFile = (name: string) => readFileSync(join(cwd, name), 'utf8');
  const readAllFiles = () =>
    readdirSync(cwd, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => [
        join(parentPath, name),
        readFileSync(join(parentPath, name), 'latin1'),
      ]);
  const runCommand = (command: string) => runCli(command.split(' '), { cwd });
  /** Asserts that `command` fails with `message`, and creates or changes no file. */
  const expectRejection = (command: string, message: string) => {
    const before = readAllFiles();
    expect(runCommand(command)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message) as string,
    });
    expect(readAllFiles()).toEqual(before);
  };
  return { cwd, readFile, runCommand, expectRejection };
}

test.each([
  ['analyze a.txt b.txt --language en --format rs3 --out .', 'b.rs3'],
  ['analyze a.txt --language en --format lens --out notes.md', 'notes.md'],
  ['convert gold.rs3 --to dis --out notes.md', 'notes.md'],
  ['stats gold.rs3 --out .', 'stats.md'],
  ['agreement gold.rs3 gold.rs3 --out .', 'agreement.md'],
])('%s replaces %s only with --force', (command, existing) => {
  const sandbox = createSandbox({ 'a.txt': PROSE, 'b.txt': PROSE, 'gold.rs3': RS3, [existing]: 'Mine.' });
  sandbox.expectRejection(command, `${existing}: file exists; pass --force`);
  expect(sandbox.runCommand(`${command} --force`).status).toBe(0);
  expect(sandbox.readFile(existing)).not.toBe('Mine.');
});

test('experiment checks its output before it runs', () =>
  createSandbox({ 'a.csv': CSV, 'experiment.md': 'Mine.' }).expectRejection(
    'experiment a.csv --out .',
    'file exists',
  ));

describe('--force never replaces', () => {
  test.each([
    ['analyze a.txt --language en --format rs3 --out a.txt', 'a.txt'],
    ['stats stats.md --out .', 'stats.md'],
    ['stats . --out .', 'stats.md'],
    ['experiment stats.md --text experiment.md --out .', 'experiment.md'],
  ])('an input of %s', (command, input) =>
    createSandbox({ 'a.txt': PROSE, 'stats.md': RS3, 'experiment.md': PROSE }).expectRejection(
      `${command} --force`,
      `${input}: this is an input`,
    ),
  );

  test.each([symlinkSync, linkSync])('an input under another name (%#)', (createLink) => {
    const { cwd, expectRejection } = createSandbox({ 'a.rs3': RS3 });
    createLink(join(cwd, 'a.rs3'), join(cwd, 'link'));
    expectRejection('convert a.rs3 --to dis --out link --force', 'link: this is an input');
  });

  test('the file that standard input is redirected from', () => {
    const { cwd, readFile } = createSandbox({ 'a.txt': PROSE });
    const descriptor = openSync(join(cwd, 'a.txt'), 'r');
    const args = 'analyze - --language en --format rs3 --out a.txt --force'.split(' ');
    const { status } = spawnSync(process.execPath, [CLI_PATH, ...args], { cwd, stdio: [descriptor] });
    closeSync(descriptor);
    expect([status, readFile('a.txt')]).toEqual([1, PROSE]);
  });

  test('a directory', () =>
    createSandbox({ 'a.rs3': RS3, 'out/a.dis/note': '' }).expectRejection(
      'convert a.rs3 --to dis --out out --force',
      'not a regular file',
    ));

  test('a text that only shares the name of a raw text, unless it is that of an earlier export', () => {
    const { cwd, readFile, runCommand, expectRejection } = createSandbox({ 'a.md': PROSE, 'b.txt': 'Mine.' });
    const command = 'analyze a.md --language en --format pdtb --force --out';
    expectRejection(`${command} b.pipe`, 'another text has it');
    runCommand(`${command} c.pipe`);
    writeFileSync(join(cwd, 'a.md'), `${PROSE} Then we slept.`);
    expect([runCommand(`${command} c.pipe`).status, readFile('c.txt')]).toEqual([0, readFile('a.md')]);
  });
});

test('a symbolic link stays, and --force writes its target', () => {
  const { cwd, readFile, runCommand, expectRejection } = createSandbox({ 'a.rs3': RS3, 'old.dis': 'Mine.' });
  symlinkSync('old.dis', join(cwd, 'link'));
  symlinkSync('absent', join(cwd, 'dangling'));
  expectRejection('convert a.rs3 --to dis --out link', 'link: file exists');
  expectRejection('convert a.rs3 --to dis --out dangling --force', 'dangling: symbolic link');
  runCommand('convert a.rs3 --to dis --out link --force');
  expect([readlinkSync(join(cwd, 'link')), readFile('old.dis')]).toEqual(['old.dis', DIS]);
});

describe('a model', () => {
  const TRAIN = 'train corpus --out out --from-scratch';
  const SELF_TRAIN = 'self-train --corpus corpus --text text --out out --from-scratch --iterations 1';
  const FILES = { ...createToyCorpus('en', ['NS why', 'NS despite'], 6), ...createToyTexts(1) };

  test('is replaced only with --force, or by resuming the self-training that wrote it', () => {
    const { runCommand, expectRejection } = createSandbox(FILES);
    expect([runCommand(SELF_TRAIN).status, runCommand(SELF_TRAIN).status]).toEqual([0, 0]);
    expectRejection(TRAIN, 'pass --force');
    expect(runCommand(`${TRAIN} --force`).status).toBe(0);
    expectRejection(SELF_TRAIN, 'pass --force');
    expect(runCommand(`${SELF_TRAIN} --force`).status).toBe(0);
    expectRejection(
      'analyze text/0.txt --model out --format rs3 --out out/model.json --force',
      'is an input',
    );
  });

  test('in another language is not resumed', () => {
    const { cwd, readFile, runCommand, expectRejection } = createSandbox(FILES);
    runCommand(SELF_TRAIN);
    writeFileSync(join(cwd, 'out/model.json'), readFile('out/model.json').replace('"en"', '"pt"'));
    expectRejection(SELF_TRAIN, 'pass --force');
  });

  test("does not replace the user's own chart", () =>
    createSandbox({ ...FILES, 'out/chart.svg': 'Mine.' }).expectRejection(
      SELF_TRAIN,
      'chart.svg: file exists',
    ));
});

describe('.lens output', () => {
  test('has one named file for each document of a batch', () => {
    const { cwd, readFile, runCommand } = createSandbox({
      'a.txt': PROSE,
      'b.md': 'Bees hum.',
      'c/a.txt': 'Go.',
    });
    runCommand('analyze . --language en --format lens --out out');
    expect(readdirSync(join(cwd, 'out')).sort()).toEqual(['a.lens', 'a~2.lens', 'b.lens']);
    expect(readFile('out/b.lens')).toMatch(/^# discourse-lens [^]*\n\? Bees hum\.\n$/);
  });

  test('keeps the passages of one .lens file together', () =>
    expect(
      createSandbox({ 'a.lens': '= Go.\n\n---\n\n= Stop.\n' }).runCommand('convert a.lens --to lens').stdout,
    ).toMatch(/= Go\.\s+---\s+= Stop\./));
});
