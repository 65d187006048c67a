import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { createTempDirectory } from '../support/command';
import { EditorWindow } from '../support/editor-window';
import { createToyCorpus } from '../support/toy-corpora';

const TEXT = 'The baker stayed at home, because it was raining.';
const CUSTOM_LABEL_CORPUS = createToyCorpus('en', ['NS why', 'NS despite']);
const POLL_OPTIONS = { timeout: 30_000 };

async function openWorkspace(files: Record<string, string>, text = TEXT) {
  const directory = createTempDirectory(files);
  const window = await EditorWindow.startWithFile(directory, 'a.txt', text);
  await window.configure({
    labels: { show: 'relation' },
    training: { corpora: Object.keys(files).length > 0 ? ['corpus'] : [] },
  });
  const modelsDirectory = join(directory, '.discourse/models');
  const getModelDirectory = () =>
    join(modelsDirectory, readFileSync(join(modelsDirectory, 'in-use/en'), 'utf8').trim());
  return { folder: directory, window, models: modelsDirectory, modelFolder: getModelDirectory };
}

test('a better model is activated in every window, and the bundled model can be selected again', async () => {
  const { folder: directory, window } = await openWorkspace({
    ...CUSTOM_LABEL_CORPUS,
    'corpus/bad.rs3': '<rst>\n<body>',
  });
  await window.runCommand('discourse.retrain');
  expect(await window.getLabelAt('because')).toBe('← why');
  expect(window.messages).toEqual([
    expect.stringMatching(/skipped .*bad\.rs3:2: /),
    expect.stringMatching(/^Trained on 12 documents in English\..*is better.*now in use.* → /),
  ]);

  const otherWindow = await EditorWindow.startWithFile(directory, 'a.txt', TEXT);
  expect(await otherWindow.getModelName()).toMatch(/^English \d{4}-/);
  expect(
    await (await EditorWindow.startWithFile(directory, 'a.txt', TEXT, { untrusted: true })).getModelName(),
  ).toBe('English bundled');
  await otherWindow.runCommand('discourse.chooseModel', '', /bundled/);
  expect(otherWindow.pickRequests[0].options[0]).toMatchObject({
    description: 'maxent, in use',
    detail: expect.stringContaining('unit F1') as string,
  });
  expect(await window.getLabelAt('because')).toBe('← cause');
});

test('with too little data for a comparison, the model is activated and "Go Back" reverts that', async () => {
  const { window } = await openWorkspace({});
  await window.runCommand('discourse.retrain');
  expect(window.messages.pop()).toContain('No training data');
  await window.runCommand('discourse.chooseRelation', 'because', /result/);
  await window.runCommand('discourse.retrain');
  const firstModelName = await window.getModelName();
  expect([firstModelName, window.messages]).toEqual([
    expect.stringMatching(/\d/),
    [expect.stringContaining('too little data')],
  ]);
  window.actionToSelect = 'Go Back';
  await window.runCommand('discourse.retrain');
  await vi.waitFor(async () => expect(await window.getModelName()).toBe(firstModelName), POLL_OPTIONS);
});

test('a worse model is activated only on request', async () => {
  // Each document has a connective of its own, which only the bundled model knows when it is held out.
  const documents = Object.entries({
    because: 'causal-cause',
    although: 'adversative-concession',
    if: 'contingency-condition',
  }).map(([connective, relation]): [string, string] => [
    `corpus/${connective}.lens`,
    Object.values(createToyCorpus('en', [`NS ${relation}`, `NS ${relation}`], 4))
      .join('\n')
      .replace(/because|although/g, connective),
  ]);
  const { window } = await openWorkspace(Object.fromEntries(documents));
  await window.configure({ training: { corpora: ['corpus'], fromScratch: true } });
  await window.runCommand('discourse.retrain');
  const bundledModelName = 'English bundled';
  expect([window.messages, await window.getModelName()]).toEqual([
    [expect.stringMatching(/is worse.*stays in use/)],
    bundledModelName,
  ]);
  window.actionToSelect = 'Use It Anyway';
  await window.runCommand('discourse.retrain');
  await vi.waitFor(async () => expect(await window.getModelName()).not.toBe(bundledModelName), POLL_OPTIONS);
});

test('cancelling keeps the active model and leaves no files', async () => {
  const { folder: directory, window } = await openWorkspace(CUSTOM_LABEL_CORPUS);
  window.cancelsProgress = true;
  await window.runCommand('discourse.retrain');
  expect([await window.getModelName(), window.messages]).toEqual(['English bundled', []]);
  expect(readdirSync(join(directory, '.discourse'))).toEqual(['.gitignore']);
});

test('a decision tree shows its path in the hover', async () => {
  const { window } = await openWorkspace(CUSTOM_LABEL_CORPUS);
  await window.configure({ training: { corpora: ['corpus'], learner: 'tree' } });
  await window.runCommand('discourse.retrain');
  expect(await window.getHover(0, 30)).toMatch(/\*\*why\*\*.*\*Decision path:\* .+\? (yes|no)/s);
});

test('retraining adds a language that has no bundled model', async () => {
  const text = 'Der Bäcker ist heute nicht zur Arbeit gekommen, weil seine Schwester das Haus verkauft.';
  const { window } = await openWorkspace(createToyCorpus('de', ['NS grund', 'NS trotz']), text);
  expect(await window.getModelName()).toBe('no model for German');
  await window.runCommand('discourse.retrain');
  expect([await window.getModelName(), await window.getLabelAt('weil')]).toEqual([
    expect.stringMatching(/^German /),
    '← grund',
  ]);
});

test('a corrupt model is reported, and the bundled model is used', async () => {
  const {
    folder: directory,
    window,
    modelFolder: getModelDirectory,
  } = await openWorkspace(CUSTOM_LABEL_CORPUS);
  await window.runCommand('discourse.retrain');
  truncateSync(
    join(
      getModelDirectory(),
      readdirSync(getModelDirectory()).find((file) => file.startsWith('weights')) ?? '',
    ),
    100,
  );
  const restartedWindow = await EditorWindow.startWithFile(directory, 'a.txt', TEXT);
  expect([await restartedWindow.getModelName(), restartedWindow.messages]).toEqual([
    'English bundled',
    [expect.stringMatching(/weights-.*damaged/)],
  ]);
});

test("another release's model is rebuilt from its documents", async () => {
  const {
    folder: directory,
    window,
    modelFolder: getModelDirectory,
  } = await openWorkspace(CUSTOM_LABEL_CORPUS);
  await window.runCommand('discourse.retrain');
  const manifestPath = join(getModelDirectory(), 'model.json');
  writeFileSync(manifestPath, readFileSync(manifestPath, 'utf8').replace(/"builtOn": "\d+/, '"builtOn": "0'));
  const restartedWindow = await EditorWindow.startWithFile(directory, 'a.txt', TEXT);
  expect(await restartedWindow.getModelName()).toBe('English bundled');
  await vi.waitFor(
    async () => expect(await restartedWindow.getLabelAt('because')).toContain('why'),
    POLL_OPTIONS,
  );
});

test('an experiment from the palette writes its tables and shows them', async () => {
  const { folder: directory, window } = await openWorkspace(
    createToyCorpus('en', ['NS causal-cause', 'NS adversative-concession'], 20),
  );
  await window.runCommand('discourse.experiment');
  const [runName] = readdirSync(join(directory, '.discourse/experiments'));
  const reportPath = `.discourse/experiments/${runName}/experiment.md`;
  expect([window.shownUris, window.messages]).toEqual([[window.getUri(reportPath)], []]);
  expect(readFileSync(join(directory, reportPath), 'utf8')).toMatch(/^## .*Table 2/m);
});

describe('data in several languages', () => {
  const GERMAN_FILES = Object.entries(createToyCorpus('de', ['NS grund', 'NS trotz'], 3)).map(
    ([path, content]): [string, string] => [path.replace('corpus', 'corpus/de'), content],
  );
  const FILES = { ...CUSTOM_LABEL_CORPUS, ...Object.fromEntries(GERMAN_FILES) };
  const listSelections = (modelsDirectory: string) => readdirSync(join(modelsDirectory, 'in-use')).sort();

  test('the user chooses one, and the message names the rest', async () => {
    const { window, models: modelsDirectory } = await openWorkspace(FILES);
    await window.runCommand('discourse.retrain', '', /German/);
    expect(
      window.pickRequests[0].options.map(({ label, description }) => `${label}: ${description}`),
    ).toEqual(['English: 12 documents', 'German: 3 documents', 'All languages: one model each']);
    expect(window.messages).toEqual([
      expect.stringMatching(/^Trained on 3 documents in German\. Excluded 12 documents in English\./),
    ]);
    expect(listSelections(modelsDirectory)).toEqual(['de']);
  });

  test('"All languages" trains one model for each', async () => {
    const { window, models: modelsDirectory } = await openWorkspace(FILES);
    await window.runCommand('discourse.retrain', '', /All/);
    expect(window.messages).toEqual([
      expect.stringMatching(/^Trained on 12 documents in English\. The/),
      expect.stringMatching(/^Trained on 3 documents in German\. This/),
    ]);
    expect(listSelections(modelsDirectory)).toEqual(['de', 'en']);
  });

  test('dismissing the picker trains nothing', async () => {
    const { window, models: modelsDirectory } = await openWorkspace(FILES);
    await window.runCommand('discourse.retrain');
    expect([window.pickRequests.length, window.messages, existsSync(modelsDirectory)]).toEqual([
      1,
      [],
      false,
    ]);
  });

  test('discourse.training.language skips the picker', async () => {
    const { window } = await openWorkspace(FILES);
    await window.configure({ training: { corpora: ['corpus'], language: 'en' } });
    await window.runCommand('discourse.retrain');
    expect([window.pickRequests, window.messages]).toEqual([
      [],
      [expect.stringContaining('Excluded 3 documents in German.')],
    ]);
  });

  test('short texts that declare no language are not counted as the declared one', async () => {
    const undeclaredFiles = Object.entries(CUSTOM_LABEL_CORPUS).map(([path, content]): [string, string] => [
      path,
      content.replace('# language: en\n', ''),
    ]);
    const { window } = await openWorkspace(Object.fromEntries([...undeclaredFiles, ...GERMAN_FILES]));
    await window.runCommand('discourse.retrain');
    expect(window.pickRequests[0].options.slice(0, 2)).toMatchObject([
      { label: 'English', description: '12 documents' },
      { label: 'German', description: '3 documents' },
    ]);
  });
});

describe('deleting the active model', () => {
  const DELETION_MESSAGE = /^The English model \S+ was deleted\. The bundled model is used instead\.$/;

  test.each(['model', 'history'])('with its %s directory falls back with one message', async (scope) => {
    const {
      window,
      models: modelsDirectory,
      modelFolder: getModelDirectory,
    } = await openWorkspace(CUSTOM_LABEL_CORPUS);
    await window.runCommand('discourse.retrain');
    expect(await window.getLabelAt('because')).toBe('← why');
    rmSync(scope === 'model' ? getModelDirectory() : modelsDirectory, { recursive: true });
    expect([await window.getLabelAt('because'), await window.getModelName()]).toEqual([
      '← cause',
      'English bundled',
    ]);
    expect(window.messages.slice(1)).toEqual([expect.stringMatching(DELETION_MESSAGE)]);
  });

  test('between sessions is reported in the next session only', async () => {
    const {
      folder: directory,
      window,
      modelFolder: getModelDirectory,
    } = await openWorkspace(CUSTOM_LABEL_CORPUS);
    await window.runCommand('discourse.retrain');
    rmSync(getModelDirectory(), { recursive: true });
    for (const expectedMessages of [[expect.stringMatching(DELETION_MESSAGE)], []]) {
      const restartedWindow = await EditorWindow.startWithFile(directory, 'a.txt', TEXT);
      expect([await restartedWindow.getModelName(), restartedWindow.messages]).toEqual([
        'English bundled',
        expectedMessages,
      ]);
    }
  });
});
