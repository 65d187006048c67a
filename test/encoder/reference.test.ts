// Holds the transformer engine to the recipe's reference analysis, on a tiny model with random weights.
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createUncalibratedManifest } from '../../scripts/models/transformer-manifest';
import type { FlatAnalysis } from '../../server/src/discourse/types';
import { TRANSFORMER_MANIFEST_FILE } from '../../server/src/storage/models/transformer-files';
import { createTempDirectory, runCli } from '../support/command';

interface Reference {
  edus: { start: number; end: number }[];
  relations: { first: number; boundary: number; end: number; label: string; coarseProbability: number }[];
  connectives: { start: number; end: number; type: string; sense: string }[];
}

const model = mkdtempSync(join(tmpdir(), 'discourse-model-'));

function runRecipe(...args: string[]): string {
  return execFileSync('python', ['-m', 'discourse_encoder', ...args], {
    cwd: 'scripts/encoder',
    encoding: 'utf8',
  });
}

beforeAll(() => {
  runRecipe('test-model', model);
  writeFileSync(join(model, TRANSFORMER_MANIFEST_FILE), JSON.stringify(createUncalibratedManifest(model)));
});
afterAll(() => rmSync(model, { recursive: true }));

/** Each word is one subword, since the engine starts no EDU inside a word and a random model would. */
function createText(paragraphLengths: readonly number[]): string {
  const words = 'the a of to in it was is we and but because when although so o de que e mas porque'.split(
    ' ',
  );
  const createParagraph = (length: number) =>
    Array.from({ length }, (_, index) => words[(index * index + length * (index >> 2)) % words.length]).join(
      ' ',
    );
  return paragraphLengths.map((length) => `${createParagraph(length)}.`).join('\n\n');
}

test.each([
  ['one paragraph', 'en', 'gum', [120]],
  ['several paragraphs', 'pt', 'cstn', [40, 75, 21, 90]],
  ['a paragraph of three windows', 'pt', 'cstn', [30, 600]],
])('the port equals the reference on %s', (_, language, scheme, paragraphLengths) => {
  const file = join(createTempDirectory({ 'a.txt': createText(paragraphLengths) }), 'a.txt');
  const expected = JSON.parse(
    runRecipe('reference', '--model', model, '--scheme', scheme, file),
  ) as Reference;
  const { stdout, stderr } = runCli([
    'analyze',
    file,
    '--model',
    model,
    '--language',
    language,
    '--format',
    'json',
  ]);
  expect(stderr).toBe('');
  const { units, relations, senses } = JSON.parse(stdout) as FlatAnalysis;

  expect(units.length).toBeGreaterThan(4);
  expect(units).toMatchObject(expected.edus.map(({ start, end }) => ({ start, end })));
  expect(
    relations.map(({ left, boundary, right, nuclearity, relation }) => [
      left[0],
      boundary,
      right[1] + 1,
      `${nuclearity}:${relation}`,
    ]),
  ).toEqual(expected.relations.map(({ first, boundary, end, label }) => [first, boundary, end, label]));
  const connectives = senses.flatMap(({ connective, type, sense }) =>
    connective.map((range) => ({ ...range, type, sense })),
  );
  expect(connectives.sort((a, b) => a.start - b.start)).toEqual(
    expected.connectives.map(({ start, end, type, sense }) => ({ start, end, type, sense })),
  );
});

test('several files are analysed in one thread, whatever --jobs says', () => {
  const directory = createTempDirectory({ 'a.txt': createText([30]), 'b.txt': createText([50]) });
  const { status, stdout } = runCli([
    'analyze',
    directory,
    '--model',
    model,
    '--language',
    'en',
    '--format',
    'json',
    '--jobs',
    '2',
  ]);
  expect([status, stdout.trim().split('\n').length]).toEqual([0, 2]);
});

test('a damaged graph is refused by name', () => {
  const directory = createTempDirectory({});
  cpSync(model, directory, { recursive: true });
  appendFileSync(join(directory, 'context.onnx'), 'x');
  const { status, stderr } = runCli(['analyze', '-', '--model', directory, '--language', 'en'], {
    input: createText([30]),
  });
  expect(status).toBe(1);
  expect(stderr).toContain('context.onnx: the model is truncated');
});
