import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startPackagedEditor } from '../support/packaged-editor';

const SAVED_STATE = readFileSync('test/stored/self-training-1/model/self-training/en/state.json', 'utf8');

test('the chart shows the saved run in legible text, and survives a reload', async () => {
  const editor = await startPackagedEditor();
  const { page } = editor;
  editor.writeFile('.discourse/self-training/en/state.json', SAVED_STATE);
  editor.writeFile('note.txt', 'We stayed at home because it was raining.');
  // With a file in its URL, the workbench would not restore its editors on a reload.
  await editor.open({});
  await editor.openFile('note.txt');
  await page.locator('.statusbar-item', { hasText: /Discourse: \w+ · / }).waitFor();
  await editor.runCommand('Discourse: Show Learning Chart');
  const chart = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  await chart.getByText(/^stopped at iteration/).waitFor();

  await Promise.all([page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
  await chart.getByText(/^stopped at iteration/).waitFor();
  const labelBox = await chart.locator('svg text', { hasText: 'iteration' }).first().boundingBox();
  expect(labelBox?.height).toBeGreaterThan(11);
});
