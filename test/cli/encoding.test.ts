import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/command';

const SENTENCE = 'Não saímos porque a estação não abriu.';
const WITH_INVALID_BYTE = Buffer.concat([
  Buffer.from(`${SENTENCE}\n\nDias 1`),
  Buffer.of(0x96),
  Buffer.from('3.'),
]);
const WARNING = ':3: invalid UTF-8 byte sequence, read as U+FFFD\n';

test.each([
  ['a.txt', 'a.txt'],
  ['a.txt b.txt --jobs 2', 'a.txt'],
  ['-', 'standard input'],
])('analyze %s names the line of an invalid byte, and keeps the other characters', (args, source) => {
  const cwd = createTempDirectory({ 'a.txt': WITH_INVALID_BYTE, 'b.txt': SENTENCE });
  const command = `analyze --language pt ${args}`.split(' ');
  const { status, stdout, stderr } = runCli(command, {
    cwd,
    ...(args === '-' && { input: WITH_INVALID_BYTE }),
  });
  expect([status, stderr]).toEqual([0, `discourse-lens: warning: ${source}${WARNING}`]);
  expect(stdout).toMatch(/Não saímos[^]*1\ufffd3/);
});

test.each(['analyze a.txt --language pt', 'convert a.csv --to json', 'stats a.csv'])(
  '%s reads Mac Roman with --encoding',
  (command) => {
    const cwd = createTempDirectory({
      'a.txt': iconv.encode(SENTENCE, 'macintosh'),
      'a.csv': iconv.encode('text1,text2,label\nSaímos,porque choveu.,estação\n', 'macintosh'),
    });
    expect(runCli([...command.split(' '), '--encoding', 'macintosh'], { cwd }).stdout).toContain('estação');
  },
);

test('an unknown --encoding is named', () =>
  expect(runCli(['stats', '.', '--encoding', 'utf-9'], { cwd: createTempDirectory({}) })).toMatchObject({
    status: 1,
    stderr: 'discourse-lens: --encoding: expected a name such as utf-8 or windows-1252, got "utf-9"\n',
  }));

test('train decodes by --encoding, and names two files that conflict', () => {
  const createTree = (relation: string) =>
    iconv.encode(
      `<rst><body><segment id="1">Não saímos</segment><segment id="2" parent="1" relname="${relation}">porque choveu.</segment></body></rst>`,
      'macintosh',
    );
  const cwd = createTempDirectory({ 'a.rs3': createTree('razão'), 'b.rs3': createTree('causa') });
  const command = 'train a.rs3 b.rs3 --out out --language pt --from-scratch --encoding macintosh';
  expect(runCli(command.split(' '), { cwd }).stderr).toMatch(
    /a\.rs3 and b\.rs3 annotate .* of b\.rs3 are left out/,
  );
  const input = 'Não saímos porque choveu.';
  expect(runCli(['analyze', '-', '--model', 'out'], { cwd, input }).stdout).toContain('razão');
});
