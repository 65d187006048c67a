import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/command';

const TEXT = 'We stayed at home because it was raining.\n';
const MODEL_OPTIONS = ['--language', 'en', '--engine', 'linear'];

test('a created scheme applies to analyze and its headers, until --scheme overrides it', () => {
  const cwd = createTempDirectory({ 'texts/a.txt': TEXT });
  const analyze = (...options: string[]) =>
    runCli(['analyze', 'texts/a.txt', ...MODEL_OPTIONS, ...options], { cwd });
  const plain = analyze();
  expect(runCli(['scheme', 'create', 'gum', 'pdtb2'], { cwd }).stderr).toContain(
    '32 relations and 33 senses',
  );
  expect(runCli(['scheme', 'create', 'classic'], { cwd }).stderr).toContain('file exists; pass --force');

  const path = join(cwd, 'discourse-scheme.json');
  writeFileSync(path, readFileSync(path, 'utf8').replace('"causal-cause": {', '"Grund": {'));
  const { stdout: rs3 } = analyze('--format', 'rs3');
  expect(rs3).toContain('relname="Grund"');
  expect(rs3.match(/<rel /g)).toHaveLength(32);
  expect(analyze('--scheme', 'none')).toEqual(plain);
  expect(analyze('--scheme', 'clasic').stderr).toContain('did you mean "classic"?');

  writeFileSync(path, '{\n"version": 1\n"senses": {}\n}');
  expect(analyze()).toEqual({
    status: 1,
    stdout: '',
    stderr: `discourse-lens: ${path}:3: invalid JSON: comma expected\n`,
  });
});

test('scheme show lists the mapping, and sources that no model has', () => {
  const scheme = { version: 1, relations: { Grund: { from: ['causal-cause', 'causal-reslt'] } } };
  const cwd = createTempDirectory({ 'discourse-scheme.json': JSON.stringify(scheme) });
  const { stdout, stderr } = runCli(['scheme', 'show', '--language', 'en', '--format', 'csv'], { cwd });
  expect(stdout).toContain('NS causal-cause,NS Grund,from');
  expect(stdout).toContain('NS purpose-goal,,unmapped');
  expect(stderr).toContain('"causal-reslt", which no bundled model has (did you mean "causal-result"?)');
});

test("evaluate and train score the bundled model in the scheme's labels", () => {
  const scheme = {
    version: 1,
    relations: { Grund: { from: ['causal-cause'] }, Zweck: { from: ['purpose-goal'] } },
  };
  const documents = ['it was raining', 'the bridge was closed', 'the ferry had left'].map(
    (reason, index): [string, string] => [
      `gold/${index}.rs3`,
      `<rst><body><segment id="1">We stayed at home</segment><segment id="2" parent="1" relname="grund">because ${reason}.</segment></body></rst>`,
    ],
  );
  const cwd = createTempDirectory({
    'discourse-scheme.json': JSON.stringify(scheme),
    ...Object.fromEntries(documents),
  });
  expect(runCli(['evaluate', 'gold', ...MODEL_OPTIONS], { cwd }).stdout).toMatch(
    /\| Grund +\| +100\.0 \| +100\.0 /,
  );

  runCli(['train', 'gold', '--out', 'model', '--language', 'en'], { cwd });
  const { measures } = JSON.parse(readFileSync(join(cwd, 'model/model.json'), 'utf8')) as {
    measures: { before: number }[];
  };
  expect(new Set(measures.map(({ before }) => before))).toEqual(new Set([1]));
  const { stdout } = runCli(['analyze', '-', '--model', 'model', '--scheme', 'none', '--language', 'en'], {
    cwd,
    input: 'We left early to catch the first boat.',
  });
  expect(stdout).toContain('Zweck');
});

test('.rels output and predict use the class that the scheme declares', () => {
  const cwd = createTempDirectory({
    'discourse-scheme.json': JSON.stringify({
      version: 1,
      relations: { Grund: { from: ['causal-cause'], class: 'explanation' } },
    }),
    'a.lens': '= We stayed at home\n= because it was raining. | NS Grund\n',
  });
  const { stdout: rels, stderr } = runCli(['convert', 'a.lens', '--to', 'rels'], { cwd });
  expect(rels).toMatch(/\tgrund\texplanation\n$/);
  expect(stderr).not.toMatch(/grund/i);
  writeFileSync(join(cwd, 'a.rels'), rels.replace(/explanation\n$/, '_\n'));
  const predict = (...options: string[]) =>
    runCli(['predict', 'a.rels', ...MODEL_OPTIONS, ...options], { cwd }).stdout;
  expect(predict()).toBe(rels);
  expect(predict('--scheme', 'none')).toMatch(/\tcausal\n$/);
});
