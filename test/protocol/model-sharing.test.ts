import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli } from '../support/command';
import { EditorWindow } from '../support/editor-window';
import { createToyCorpus } from '../support/toy-corpora';

const ENGLISH_TEXT = 'The baker stayed at home, because it was raining.';
const GERMAN_TEXT = 'Der Bäcker ist heute nicht zur Arbeit gekommen, weil seine Schwester das Haus verkauft.';
const ENGLISH_CORPUS = createToyCorpus('en', ['NS why', 'NS despite']);
const SHARED_FILES = [
  expect.stringMatching(/^\.discourse\/shared-models\/\w\w\/model\.json$/),
  expect.stringMatching(/^\.discourse\/shared-models\/\w\w\/weights-\w+\.bin$/),
];

function runGit(directory: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  return execFileSync('git', [...identity, ...args], { cwd: directory, encoding: 'utf8', stdio: 'pipe' });
}

/** Commits whatever `git add -A` stages, and returns the tracked paths below `.discourse`. */
function commitAll(directory: string): string[] {
  runGit(directory, 'add', '-A');
  runGit(directory, 'commit', '--allow-empty', '-m', 'update');
  return runGit(directory, 'ls-files', '.discourse').split('\n').filter(Boolean);
}

async function openWindow(directory: string, text = ENGLISH_TEXT): Promise<EditorWindow> {
  return EditorWindow.startWithFile(directory, 'a.txt', text);
}

/** A repository with a model that was trained on a corpus that git ignores. */
async function createTrainedRepository(
  corpus: Record<string, string>,
  text = ENGLISH_TEXT,
  learner = 'maxent',
) {
  const directory = createTempDirectory({ ...corpus, '.gitignore': '/corpus/\n/home/\n' });
  runGit(directory, 'init');
  const window = await openWindow(directory, text);
  await window.configure({ training: { corpora: ['corpus'], learner } });
  await window.runCommand('discourse.retrain');
  return { directory, window };
}

async function shareModel(window: EditorWindow, button = 'Share'): Promise<void> {
  window.actionToSelect = button;
  await window.runCommand('discourse.shareModel', '', /·/);
}

function cloneRepository(directory: string): string {
  const clone = createTempDirectory({});
  runGit(clone, 'clone', directory, '.');
  return clone;
}

test.each([
  ['maxent', 'en', ENGLISH_TEXT],
  ['tree', 'en', ENGLISH_TEXT],
  ['maxent', 'de', GERMAN_TEXT],
] as const)(
  'a shared %s model for %s predicts the same in a clone and has no corpus text',
  async (learner, language, text) => {
    const corpus = {
      ...createToyCorpus(language, ['NS why', 'NS despite']),
      'corpus/merger.rs3': '<rst>\n<acquisition>',
    };
    const { directory, window } = await createTrainedRepository(corpus, text, learner);
    expect(commitAll(directory)).toEqual([]);
    await shareModel(window);
    expect(window.messages.at(-2)).toMatch(/from your data: “despite”, .*“why”\.$/);
    const trackedPaths = commitAll(directory);
    expect(trackedPaths).toEqual(SHARED_FILES);

    const [manifest, weights] = trackedPaths.map((path) => readFileSync(join(directory, path)));
    const content = `${manifest.toString()} ${gunzipSync(weights).toString()}`.toLowerCase();
    const corpusWords = Object.values(corpus)
      .join('\n')
      .replace(/\|.*|^#.*/gm, '')
      .toLowerCase()
      .match(/\p{L}{5,}/gu);
    const privateWords = [...new Set(corpusWords), 'merger', directory.toLowerCase()];
    expect(privateWords.filter((word) => content.replace('trainedon', '').includes(word))).toEqual([]);

    const colleague = await openWindow(cloneRepository(directory), text);
    expect(await colleague.getModelName()).toMatch(/ shared$/);
    expect((await colleague.getView()).labels).toEqual((await window.getView()).labels);
    expect([await colleague.getLabelAt(language === 'en' ? 'because' : 'weil'), colleague.messages]).toEqual([
      expect.stringContaining('why'),
      [],
    ]);
  },
);

test('a colleague follows updates, can opt out, and falls back when sharing stops', async () => {
  const { directory, window } = await createTrainedRepository(ENGLISH_CORPUS);
  await shareModel(window);
  commitAll(directory);
  const clone = cloneRepository(directory);
  const colleague = await openWindow(clone);
  for (const name of ['bundled', 'shared']) {
    await colleague.runCommand('discourse.chooseModel', '', new RegExp(name));
    expect(await colleague.getModelName()).toBe(`English ${name}`);
    expect(runGit(clone, 'status', '--porcelain', '.discourse')).toBe('');
  }

  for (const [path, content] of Object.entries(createToyCorpus('en', ['NS motive', 'NS despite']))) {
    writeFileSync(join(directory, path), content);
  }
  await window.runCommand('discourse.retrain');
  expect(runGit(directory, 'status', '--porcelain')).toBe('');
  await shareModel(window);
  expect(commitAll(directory)).toEqual(SHARED_FILES);
  runGit(clone, 'pull');
  expect(await colleague.getLabelAt('because')).toContain('motive');

  await window.runCommand('discourse.unshareModel', '', /English/);
  expect([commitAll(directory), await window.getLabelAt('because')]).toEqual([
    [],
    expect.stringContaining('motive'),
  ]);
  runGit(clone, 'pull');
  expect([await colleague.getModelName(), colleague.messages]).toEqual([
    'English bundled',
    ['The shared English model was deleted. The bundled model is used instead.'],
  ]);
});

test('nothing is shared without a model or without confirmation', async () => {
  const untrained = await openWindow(createTempDirectory({}));
  await untrained.runCommand('discourse.shareModel');
  await untrained.runCommand('discourse.unshareModel');
  expect(untrained.messages).toEqual([
    expect.stringContaining('no retrained model'),
    expect.stringContaining('no shared model'),
  ]);

  const { directory, window } = await createTrainedRepository(ENGLISH_CORPUS);
  await shareModel(window, 'Cancel');
  expect(existsSync(join(directory, '.discourse/shared-models'))).toBe(false);
});

test("another release's shared model falls back with a message", async () => {
  const { directory, window } = await createTrainedRepository(ENGLISH_CORPUS);
  await shareModel(window);
  const manifestPath = join(directory, '.discourse/shared-models/en/model.json');
  writeFileSync(manifestPath, readFileSync(manifestPath, 'utf8').replace(/"builtOn": "\d+/, '"builtOn": "0'));
  commitAll(directory);
  const colleague = await openWindow(cloneRepository(directory));
  expect([await colleague.getModelName(), colleague.messages]).toEqual([
    'English bundled',
    [expect.stringMatching(/another release; whoever trained it can share it again/)],
  ]);
});

test('git ignores a model that the train subcommand writes to the history', () => {
  const directory = createTempDirectory(ENGLISH_CORPUS);
  runGit(directory, 'init');
  expect(runCli(['train', 'corpus', '--out', '.discourse/models/own'], { cwd: directory }).status).toBe(0);
  expect(commitAll(directory)).toEqual([]);
});
