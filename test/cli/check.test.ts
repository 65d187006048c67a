import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/command';

const REPEATED = '# Lunch\r\n\r\nWe were hungry. And we ate the soup. And we left the bread.\r\n';
const CLEAN = 'We stayed at home because it was raining.';

test('check prints the position of each finding, continues after a bad file, and fails', () => {
  const cwd = createTempDirectory({ 'docs/a.md': REPEATED, 'docs/b.txt': CLEAN });
  const { status, stdout, stderr } = runCli(['check', 'missing.md', 'docs'], { cwd });
  expect(stdout.replaceAll('\\', '/')).toBe(
    'docs/a.md:3:38: “And” also opens the previous sentence. [repeated-connective]\n',
  );
  expect(stderr).toMatch(/missing\.md[^]*1 finding\(s\) in 1 of 2 file\(s\)/);
  expect(status).toBe(1);
});

test('--format json prints the fixes', () => {
  const cwd = createTempDirectory({ 'a.md': REPEATED });
  expect(JSON.parse(runCli(['check', 'a.md', '--format', 'json'], { cwd }).stdout)).toEqual({
    file: 'a.md',
    line: 3,
    column: 38,
    endLine: 3,
    endColumn: 41,
    check: 'repeated-connective',
    message: '“And” also opens the previous sentence.',
    text: 'And',
    fixes: [{ title: 'Remove “And”', line: 3, column: 38, endLine: 3, endColumn: 44, newText: 'We' }],
  });
});

test('--checks selects checks, and rejects an unknown name', () => {
  const cwd = createTempDirectory({ 'a.md': REPEATED });
  expect(runCli(['check', 'a.md', '--checks', 'unlinked-sentence'], { cwd })).toEqual({
    status: 0,
    stdout: '',
    stderr: 'No finding in 1 file(s).\n',
  });
  const { status, stderr } = runCli(['check', 'a.md', '--checks', 'spelling'], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringContaining('got "spelling"')]);
});
