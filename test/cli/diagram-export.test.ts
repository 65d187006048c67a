import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findElements, readXml } from '../../server/src/formats/xml';
import { createTempDirectory, runCli } from '../support/command';
import { RS3 } from '../support/corpus-files';

const NOTE = 'We stayed at *home* because it was raining.';
const CORRECTIONS = '# discourse-lens 1\n\n? We stayed at home\n! because it was raining. | NS excuse\n';

const getSvgTexts = (svg: string, className: string) =>
  findElements(readXml(svg), 'text').flatMap(({ attributes, text }) =>
    attributes.class === className ? text : [],
  );

function runAnalyze(corrections: string, ...options: string[]) {
  const root = createTempDirectory({
    'notes/a.md': NOTE,
    '.discourse/annotations/notes/a.md.lens': corrections,
  });
  return runCli(['analyze', 'a.md', '--language', 'en', ...options], { cwd: join(root, 'notes') });
}

test('analyze draws the prose with its corrections, unless --no-corrections is given', () => {
  const { stdout } = runAnalyze(CORRECTIONS, '--format', 'svg');
  expect(getSvgTexts(stdout, 'words').join(' ')).toBe('We stayed at home because it was raining.');
  expect(getSvgTexts(stdout, 'label')).toEqual(['excuse ✓']);
  const uncorrected = runAnalyze(CORRECTIONS, '--format', 'svg', '--no-corrections');
  expect(getSvgTexts(uncorrected.stdout, 'label')).toEqual(['causal-cause']);
});

test.each(['text', 'json', 'rs3', 'csv', 'html'])('corrections are in the %s output', (format) => {
  expect(runAnalyze(CORRECTIONS, '--format', format).stdout).toContain('excuse');
});

test('corrections apply to a saved copy and a renamed file, but to no other text, and are not moved', () => {
  const annotationPath = '.discourse/annotations/old.md.lens';
  const cwd = createTempDirectory({
    'old.md': NOTE,
    'new.md': NOTE,
    'other.md': 'We left because it was late.',
    [annotationPath]: CORRECTIONS,
  });
  const findCorrectedFiles = () =>
    ['new.md', 'other.md'].filter((file) => runCli(['analyze', file], { cwd }).stdout.includes('excuse'));
  expect(findCorrectedFiles()).toEqual(['new.md']);
  rmSync(join(cwd, 'old.md'));
  expect(findCorrectedFiles()).toEqual(['new.md']);
  expect(readFileSync(join(cwd, annotationPath), 'utf8')).toBe(CORRECTIONS);
});

test('an invalid annotation file is an error', () => {
  const { status, stdout, stderr } = runAnalyze(`${CORRECTIONS}<<<<<<< HEAD\n`);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/a\.md\.lens.*merge conflict.*--no-corrections/);
});

test('convert draws an annotated file', () => {
  const { stdout } = runCli(['convert', 'gold.rs3', '--to', 'svg'], {
    cwd: createTempDirectory({ 'gold.rs3': RS3 }),
  });
  const labels = getSvgTexts(stdout, 'label');
  expect(labels.length).toBeGreaterThan(0);
  for (const label of labels) expect(RS3).toContain(label);
});
