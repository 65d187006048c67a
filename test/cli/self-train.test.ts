import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { FlatAnalysis } from '../../server/src/discourse/types';
import type { ModelManifest } from '../../server/src/storage/models/manifest';
import { CLI_PATH, createTempDirectory, runCli } from '../support/command';
import { createArticleHtml, createRssFeed, startLoopbackServer } from '../support/loopback';
import { createToyCorpus, createToyText, createToyTexts } from '../support/toy-corpora';

const CORPUS = createToyCorpus('en', [
  'NS why; Explicit "because" Contingency.Cause.Reason',
  'NS despite; Explicit "although" Comparison.Concession.Arg1-as-denier',
]);
const PATTERNS = {
  'patterns.txt': 'since | right | start | why | NS\nthough | right | start | despite | NS',
};
const SELF_TRAIN_ARGS = [
  'self-train',
  '--corpus',
  'corpus',
  '--out',
  'out',
  '--from-scratch',
  '--batch-size',
  '3',
];
const DIRECTORY_SOURCE_ARGS = [...SELF_TRAIN_ARGS, '--text', 'text'];

const readManifest = (cwd: string) =>
  JSON.parse(readFileSync(join(cwd, 'out/model.json'), 'utf8')) as ModelManifest;

function predictRelations(cwd: string): string[] {
  const input =
    'The nurse left early, since the cook won the race. The nurse left early, though the cook won the race.';
  const { stdout } = runCli(['analyze', '-', '--model', 'out', '--format', 'json'], { cwd, input });
  return (JSON.parse(stdout) as FlatAnalysis).relations.map(({ relation }) => relation);
}

function spawnCli(cwd: string, args: readonly string[]) {
  const child = spawn(process.execPath, [CLI_PATH, ...args], { cwd });
  onTestFinished(() => void child.kill('SIGKILL'));
  let stderr = '';
  child.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
  const waitForStderr = (pattern: string | RegExp) =>
    vi.waitFor(() => expect(stderr).toMatch(pattern), { timeout: 50_000 });
  return { child, waitForStderr, exited: once(child, 'exit') };
}

test('learns markers that are absent from the gold data, and another release rebuilds the same model', () => {
  const cwd = createTempDirectory({ ...CORPUS, ...PATTERNS, ...createToyTexts(9) });
  const args = [...DIRECTORY_SOURCE_ARGS, '--patterns', 'patterns.txt', '--iterations', '9'];
  const { status, stdout, stderr } = runCli(args, { cwd });
  expect([status, stderr]).toEqual([
    0,
    expect.stringMatching(/iteration 3, 9 documents; relations F .*; explicit senses F /),
  ]);
  expect(stdout).toMatch(/## Test scores.*## Pseudo-labelled examples/s);
  expect(readFileSync(join(cwd, 'out/chart.svg'), 'utf8')).toMatch(/^<svg.*<title>3: [\d.]+, kept/);
  expect(predictRelations(cwd)).toEqual(['why', 'joint-list', 'despite']);

  const manifest = readManifest(cwd);
  expect(manifest.selfLabelled).toBeGreaterThanOrEqual(36);
  writeFileSync(join(cwd, 'out/model.json'), JSON.stringify({ ...manifest, builtOn: 'another release' }));
  predictRelations(cwd);
  expect(readManifest(cwd)).toMatchObject({ builtOn: manifest.builtOn, weights: manifest.weights });
});

test('resumes after a kill, and writes the model when it is stopped', async () => {
  const cwd = createTempDirectory({ ...CORPUS, ...createToyTexts(7) });
  const killed = spawnCli(cwd, DIRECTORY_SOURCE_ARGS);
  await killed.waitForStderr('waiting for text, with 1 of 3');
  killed.child.kill('SIGKILL');
  expect(await killed.exited).toEqual([null, 'SIGKILL']);

  const resumed = spawnCli(cwd, DIRECTORY_SOURCE_ARGS);
  await resumed.waitForStderr(/iteration 2, 6 documents.*with 1 of 3/);
  for (const [name, text] of Object.entries(createToyTexts(2, 7))) writeFileSync(join(cwd, name), text);
  await resumed.waitForStderr(/iteration 3, 9 documents.*with 0 of 3/);
  resumed.child.kill('SIGINT');
  expect([await resumed.exited, readManifest(cwd).language]).toEqual([[0, null], 'en']);
});

test('reads a feed although another source is malformed', async () => {
  const { url } = await startLoopbackServer({
    '/feed': createRssFeed('/a', '/b'),
    '/a': createArticleHtml(createToyText(1)),
    '/b': createArticleHtml(createToyText(2)),
    '/bad': (_, response) => response.end(Buffer.from([0, 1, 2, 0, 255, 0, 3])),
  });
  const { waitForStderr, exited } = spawnCli(createTempDirectory(CORPUS), [
    ...SELF_TRAIN_ARGS,
    '--iterations',
    '5',
    '--text',
    url('/bad').href,
    url('/feed').href,
  ]);
  await waitForStderr(/\/bad: .*iteration 1, 2 documents.*Wrote out/s);
  expect(await exited).toEqual([0, null]);
});

test.each([
  [['--text', 'absent'], 'absent: no such file'],
  [['--text', 'ftp://news.example/'], 'not an http or https address'],
  [['--patterns', 'bad.txt'], 'bad.txt:2: "middle" is not one of start, end'],
  [['--confidence', '70'], 'from 0 to 1'],
  [[], 'in several documents'],
])('%j fails with a clear message', (options, message) => {
  const cwd = createTempDirectory({
    ...createToyCorpus('en', ['NS why', 'NS despite'], 1),
    ...createToyTexts(1),
    'bad.txt': '# Mine\nsince | right | middle | why | NS',
  });
  const { status, stderr } = runCli([...DIRECTORY_SOURCE_ARGS, '--iterations', '1', ...options], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});
