import { existsSync, readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import type { CodeServer } from '../support/code-server';
import { ENGLISH_EXAMPLE } from '../support/english';
import { POLL_OPTIONS, startPackagedEditor } from '../support/packaged-editor';

const SETTINGS_FILE = '.vscode/settings.json';
/** The same paragraph at several offsets, so that units start close to the end of a wrapped row. */
const SHIFTED_PARAGRAPHS = [0, 1, 2, 3, 4]
  .map((wordCount) => `${'Well, '.repeat(wordCount)}${ENGLISH_EXAMPLE.trim().split('\n').at(-1) ?? ''}`)
  .join('\n\n');

const getLineHeight = (page: Page) =>
  page.$eval('.editor-instance .view-line', (row) => row.getBoundingClientRect().height);

function readSettings(editor: CodeServer): unknown {
  return JSON.parse(readFileSync(editor.getPath(SETTINGS_FILE), 'utf8'));
}

/** Labels are pseudo-elements, whose boxes only the DevTools protocol exposes. */
async function getLabelBoxes(page: Page) {
  const session = await page.context().newCDPSession(page);
  const { root } = await session.send('DOM.getDocument', { depth: -1 });
  const selector = '.editor-instance .view-line span';
  const { nodeIds } = await session.send('DOM.querySelectorAll', { nodeId: root.nodeId, selector });
  const spanIds = new Set(nodeIds);
  const findLabels = (node: typeof root): (typeof root)[] =>
    spanIds.has(node.nodeId) && node.pseudoElements
      ? node.pseudoElements
      : (node.children ?? []).flatMap(findLabels);
  return Promise.all(
    findLabels(root).map(async ({ backendNodeId }) => {
      const [left, top, , , right, bottom] = (await session.send('DOM.getBoxModel', { backendNodeId })).model
        .content;
      return { left, top, right, bottom };
    }),
  );
}

/** Labels that pass the minimap's edge or the top of the editor, or that overlap another. */
async function findClippedLabels(page: Page) {
  const boxes = await getLabelBoxes(page);
  expect(boxes.length).toBeGreaterThan(20);
  const minimap = await page.locator('.editor-instance .minimap').boundingBox();
  if (!minimap) throw new Error('the minimap is not visible');
  // The top 2 px of a label's line box have no ink.
  return boxes.filter(
    (box) =>
      box.right > minimap.x ||
      box.top + 2 < minimap.y ||
      boxes.some(({ left, top }) => top === box.top && left > box.left && left < box.right),
  );
}

test('no label is clipped at 1280 px with the Explorer open, in either layout', async () => {
  const editor = await startPackagedEditor({ 'editor.minimap.enabled': true });
  const { page } = editor;
  await page.setViewportSize({ width: 1280, height: 800 });
  await editor.open({ openFile: editor.writeFile('note.md', SHIFTED_PARAGRAPHS) });
  const acceptButton = page.getByRole('button', { name: 'Use Roomy Layout' });
  await acceptButton.waitFor();
  expect(await page.locator('.explorer-folders-view').isVisible()).toBe(true);
  expect(await getLineHeight(page)).toBe(19);
  await expect.poll(() => findClippedLabels(page), POLL_OPTIONS).toEqual([]);

  await acceptButton.click();
  await expect.poll(() => getLineHeight(page), POLL_OPTIONS).toBe(31);
  await expect.poll(() => findClippedLabels(page), POLL_OPTIONS).toEqual([]);
});

test("the user's line height is kept, and a dismissed prompt writes nothing and does not recur", async () => {
  const editor = await startPackagedEditor({ 'editor.lineHeight': 22 });
  const { page } = editor;
  const openFile = editor.writeFile('note.txt', ENGLISH_EXAMPLE);
  await editor.open({ openFile });
  const declineButton = page.getByRole('button', { name: 'No Thanks' });
  await declineButton.click();
  expect([await getLineHeight(page), existsSync(editor.getPath(SETTINGS_FILE))]).toEqual([22, false]);

  editor.writeFile('other.txt', 'We will stay at home if it rains.');
  await editor.openFile('other.txt');
  await expect.poll(() => editor.getLabels(), POLL_OPTIONS).toEqual([expect.stringContaining('condition')]);
  await editor.open({ openFile });
  await expect.poll(() => editor.getLabels(), POLL_OPTIONS).toContain('← cause · Reason');
  await editor.runCommand('Notifications: Show Notifications');
  await page.locator('.notifications-center').waitFor();
  expect(await declineButton.count()).toBe(0);
});

test('Restore Layout puts back the previous settings, and keeps later edits', async () => {
  const editor = await startPackagedEditor();
  const { page } = editor;
  const originalSettings = { '[plaintext]': { 'editor.lineHeight': 20, 'editor.tabSize': 3 } };
  editor.writeFile(SETTINGS_FILE, JSON.stringify(originalSettings));
  await editor.open({ openFile: editor.writeFile('note.txt', ENGLISH_EXAMPLE) });
  await editor.runCommand('Discourse: Use Roomy Layout');
  const roomy = { 'editor.lineHeight': 2.2, 'editor.wordWrap': 'on' };
  const roomySettings = {
    '[plaintext]': { ...roomy, 'editor.tabSize': 3 },
    '[markdown]': { 'editor.lineHeight': 2.2 },
    '[latex]': roomy,
    '[restructuredtext]': roomy,
  };
  await expect.poll(() => readSettings(editor), POLL_OPTIONS).toEqual(roomySettings);

  // The font size shows when the editor has read the edit.
  const userEdits = { '[markdown]': { 'editor.lineHeight': 3 }, 'editor.fontSize': 20 };
  editor.writeFile(SETTINGS_FILE, JSON.stringify({ ...roomySettings, ...userEdits }));
  await expect.poll(() => getLineHeight(page), POLL_OPTIONS).toBe(44);
  await editor.runCommand('Discourse: Restore Layout');
  await expect.poll(() => readSettings(editor), POLL_OPTIONS).toEqual({ ...originalSettings, ...userEdits });
});

test("a folder's Explorer menu adds it to the training corpora", async () => {
  const editor = await startPackagedEditor();
  const { page } = editor;
  editor.writeFile('gold/a.lens', '');
  await editor.open({});
  await page.getByRole('treeitem', { name: 'gold' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Add to Training Corpora' }).click({ delay: 200 });
  await page.getByRole('button', { name: 'Retrain Model' }).waitFor();
  expect(readSettings(editor)).toEqual({ 'discourse.training.corpora': ['gold'] });
});
