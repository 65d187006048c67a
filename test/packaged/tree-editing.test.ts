import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { POLL_OPTIONS, startPackagedEditor } from '../support/packaged-editor';
import { createRs3 } from '../support/rs3-builder';

const TREE_FILE = createRs3('cause:rst reason:rst list:multinuc', [
  '1 4 span: We stayed at home',
  '2 1 cause: because it was raining .',
  '3 4 reason: The roads were shut .',
  '4 5 span span',
  '5 - - span',
]).replaceAll('><', '>\n<');

test('an .rs4 file is edited, undone and saved in the tree view, which survives a reload', async () => {
  const editor = await startPackagedEditor({ 'files.autoSave': 'off' });
  const { page } = editor;
  const frame = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const pollTexts = (selector: string) =>
    expect.poll(() => frame.locator(selector).allTextContents(), POLL_OPTIONS);
  const clickButton = (name: string) => frame.getByRole('button', { name, exact: true }).click();
  const clickEdu = (text: string) =>
    frame.locator('.body', { hasText: text }).locator('.area').first().click();
  const selectOption = (name: string) => page.getByRole('option', { name }).first().click();
  const path = editor.writeFile('gold.rs4', TREE_FILE);
  // With a file in its URL, the workbench would not restore its editors on a reload.
  await editor.open({});
  await editor.openFile('gold.rs4');
  await page.locator('.view-lines', { hasText: 'segment' }).waitFor();
  await editor.runCommand('Discourse: Show Tree');

  await clickEdu('raining');
  await page.keyboard.press('s');
  await selectOption('Add dm “because”');
  await pollTexts('.signal.connective').toEqual(['because']);

  await clickEdu('roads');
  await clickButton('Edge…');
  await clickEdu('raining');
  await selectOption('cause');
  await pollTexts('.edge .label').toEqual(['cause']);

  await clickEdu('stayed');
  await page.keyboard.press('x');
  await frame.getByRole('button', { name: 'stayed', exact: true }).press('ArrowRight');
  await page.keyboard.press('Enter');
  await selectOption('list');
  await pollTexts('.words').toContain('at home');
  await clickButton('Undo');
  await pollTexts('.link .label').toEqual(['cause', 'reason']);
  expect(readFileSync(path, 'utf8')).toBe(TREE_FILE);
  await clickButton('Save');
  await expect.poll(() => readFileSync(path, 'utf8'), POLL_OPTIONS).toContain('<secedge id="3-2"');

  await clickEdu('stayed');
  await page.keyboard.press('ArrowUp');
  await clickButton('Zoom in');
  await page.keyboard.press('Space');
  await pollTexts('footer').toEqual([expect.stringContaining('Folded span 1–2')]);

  await editor.runCommand('Developer: Reload Window');
  await pollTexts('footer').toEqual(['3 units, 1 signal(s) and 1 secondary edge(s), as annotated.']);
});
