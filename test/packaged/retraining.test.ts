import { readFileSync, rmSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import type { CodeServer } from '../support/code-server';
import { POLL_OPTIONS, startPackagedEditor, waitForLabels } from '../support/packaged-editor';
import { createToyCorpus, createToyTexts } from '../support/toy-corpora';

const SENTENCES = ['We stayed at home', 'They stayed at home'].map(
  (start) => `${start} because it was raining.`,
);
let editor: CodeServer;

beforeEach(async () => {
  editor = await startPackagedEditor({
    'discourse.diagnostics.threshold': 1,
    'discourse.labels.show': 'relation',
    'discourse.selfTraining.sources': ['text'],
    'discourse.selfTraining.batchSize': 3,
  });
  editor.writeFile('other.txt', SENTENCES[1]);
  await editor.open({ openFile: editor.writeFile('note.txt', SENTENCES[0]) });
  await waitForLabels(editor, ['← cause?']);
});

test('a diagnostic, a quick fix, retraining, a changed label in another document, and reverting to the bundled model', async () => {
  const { page } = editor;
  await page.locator('.squiggly-info').first().waitFor();

  await page.locator('.view-line').getByText('ecause').click();
  await page.keyboard.press('ControlOrMeta+.');
  await page
    .getByRole('option', { name: /^Change to/ })
    .first()
    .waitFor();
  await page.keyboard.press('Enter');
  await expect.poll(() => editor.getLabels(), POLL_OPTIONS).toEqual([expect.stringMatching(/ ✓$/)]);
  await page.locator('.squiggly-info').waitFor({ state: 'detached' });
  const [confirmed] = await editor.getLabels();

  await editor.openFile('other.txt');
  await waitForLabels(editor, ['← cause?']);
  await editor.runCommand('Discourse: Retrain Model');
  await waitForLabels(editor, [confirmed.replace(' ✓', '?')]);

  await editor.runCommand('Discourse: Choose Model');
  await page.getByRole('option', { name: 'English · bundled' }).click();
  await waitForLabels(editor, ['← cause?']);
});

test('deleting the directory of the active model falls back with a message', async () => {
  const { page } = editor;
  const status = page.locator('.statusbar-item', { hasText: 'Discourse:' });
  await editor.runCommand('Discourse: Accept Relation');
  await waitForLabels(editor, ['← cause ✓']);
  await editor.runCommand('Discourse: Retrain Model');
  await expect.poll(() => status.innerText(), POLL_OPTIONS).toMatch(/English · \d/);
  const name = readFileSync(editor.getPath('.discourse/models/in-use/en'), 'utf8').trim();
  rmSync(editor.getPath(`.discourse/models/${name}`), { recursive: true });
  await expect.poll(() => status.innerText(), POLL_OPTIONS).toContain('bundled');
  await editor.runCommand('Notifications: Show Notifications');
  await expect
    .poll(() => page.locator('.notifications-center').innerText(), POLL_OPTIONS)
    .toContain(`The English model ${name} was deleted.`);
});

test('a killed server is restarted', async () => {
  const [pid] = editor.getLanguageServerPids();
  process.kill(pid, 'SIGKILL');
  await expect
    .poll(() => editor.getLanguageServerPids(), POLL_OPTIONS)
    .toEqual([expect.not.toBeOneOf([pid])]);
  await editor.page.locator('.view-lines').click();
  await editor.page.keyboard.press('ControlOrMeta+A');
  await editor.page.keyboard.insertText('We will stay at home if it rains.');
  await waitForLabels(editor, ['← condition?']);
});

test('never-ending learning draws its chart, and its model enters the history', async () => {
  const { page } = editor;
  const corpus = Object.entries(createToyCorpus('en', ['NS causal-cause', 'NS adversative-concession']));
  for (const [file, content] of corpus) {
    editor.writeFile(file.replace('corpus', '.discourse/corpora'), content);
  }
  for (const [file, content] of Object.entries(createToyTexts(9))) editor.writeFile(file, content);
  await editor.runCommand('Discourse: Start Never-Ending Learning');
  const chart = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  await chart
    .locator('svg title', { hasText: /^3: .*kept/ })
    .first()
    .waitFor({ state: 'attached', ...POLL_OPTIONS });
  await editor.runCommand('Discourse: Stop Never-Ending Learning');
  await page.getByRole('button', { name: 'Use It' }).click(POLL_OPTIONS);
  await editor.runCommand('Discourse: Choose Model');
  await expect
    .poll(() => page.getByRole('option').first().innerText(), POLL_OPTIONS)
    .toMatch(/English · \d.*in use/s);
});
