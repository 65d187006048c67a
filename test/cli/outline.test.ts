import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/command';
import { createRs3 } from '../support/rs3-builder';

const ESSAY = '# Rain\n\nWe stayed at **home** because it was raining.\n\nHowever, the children went out.';
const TREE = createRs3('causal-cause:rst', [
  '1 - -: We stayed at home.',
  '2 1 causal-cause: It was raining.',
]);

test('prints the outline of a text, and with --format json its ranges', () => {
  const cwd = createTempDirectory({ 'essay.md': ESSAY });
  expect(runCli(['outline', 'essay.md'], { cwd }).stdout).toMatch(
    /^# Rain\n {2}- We stayed at home because it was raining\.\n {2}- \[contrast\??\] However, the children went out\.\n$/,
  );
  const { outline } = JSON.parse(runCli(['outline', 'essay.md', '--format', 'json'], { cwd }).stdout) as {
    outline: object[];
  };
  expect(outline[2]).toMatchObject({
    kind: 'paragraph',
    level: 1,
    ranges: [{ start: ESSAY.indexOf('However'), end: ESSAY.length }],
    link: { label: 'contrast', paragraphCount: 1 },
  });
});

test('outlines an annotated file to --depth, and reports a missing file', () => {
  const cwd = createTempDirectory({ 'a.rs3': TREE });
  const { status, stdout, stderr } = runCli(['outline', 'a.rs3', 'missing.txt', '--depth', '1'], { cwd });
  expect(stdout).toContain('- We stayed at home.\n  - [reason] It was raining.\n');
  expect([status, stderr]).toEqual([1, expect.stringContaining('missing.txt')]);
});
