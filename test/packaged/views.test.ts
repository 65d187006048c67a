import { readFileSync } from 'node:fs';
import type { Locator } from 'playwright-core';
import { beforeEach, expect, test, vi } from 'vitest';
import type { CodeServer } from '../support/code-server';
import { ENGLISH_EXAMPLE } from '../support/english';
import { POLL_OPTIONS, startPackagedEditor } from '../support/packaged-editor';

const BRIEFLY = { timeout: 5000 };
const SENTENCE = 'We stayed at home because it was raining.';
let editor: CodeServer;

beforeEach(async () => {
  editor = await startPackagedEditor({ 'files.autoSave': 'onFocusChange' });
});

const getTreeFrame = () => editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
const getButton = (label: string) => getTreeFrame().getByRole('button', { name: label, exact: true });
const pollTexts = (locator: Locator) => expect.poll(() => locator.allTextContents(), POLL_OPTIONS);
const pollFooter = () => expect.poll(() => getTreeFrame().locator('footer').innerText(), POLL_OPTIONS);
const pollSelection = () =>
  expect.poll(() => editor.page.locator('#status\\.editor\\.selection').innerText(), POLL_OPTIONS);
/** The element that receives clicks on the EDU that contains `text`. */
const getHitArea = (text: string) =>
  getTreeFrame().locator('.body', { hasText: text }).locator('.area').first();

async function selectOption(option: string): Promise<void> {
  await editor.page.getByRole('option', { name: option }).first().click();
}

const runCommand = (command: string) => editor.runCommand(command);

async function pressKeys(...keys: string[]): Promise<void> {
  for (const key of keys) await editor.page.keyboard.press(key);
}

async function openDocument(file: string, content: string): Promise<string> {
  const path = editor.writeFile(file, content);
  await editor.open({ openFile: path });
  await editor.page.locator('.statusbar-item', { hasText: /Discourse: \w+ · / }).waitFor();
  await editor.page.locator('.view-lines').click({ position: { x: 2, y: 10 } });
  return path;
}

test('the tree follows typing and the cursor, escapes HTML, and a click selects', async () => {
  await openDocument('typed.txt', SENTENCE);
  await runCommand('Discourse: Show Tree');
  await pollTexts(getTreeFrame().locator('.label')).toEqual(['causal-cause']);
  await getHitArea('raining').click();
  await runCommand('View: Focus First Editor Group');
  await pollSelection().toContain('Col 19 (23 selected)');

  await editor.page.locator('.view-lines').click();
  await pressKeys('ControlOrMeta+End');
  await editor.page.keyboard.insertText('\n\nThey typed <b>this</b> to annoy us.');
  await pollTexts(getTreeFrame().locator('.words')).toContainEqual(expect.stringContaining('<b>'));
  await pressKeys('ControlOrMeta+Home');
  await pollTexts(getTreeFrame().locator('.cursor .number')).toEqual(['1']);
});

test('by keyboard alone a span is reached, folded, corrected and attached elsewhere', async () => {
  await openDocument('keys.txt', 'It rained all day. We stayed inside. The cat slept on the sofa.');
  await runCommand('Discourse: Show Tree');
  await pollFooter().toContain('Units 1–3 of 3');
  await pressKeys('ArrowRight', 'ArrowUp', 'ArrowUp', 'Space');
  await pollFooter().toContain('Folded span 1–3');
  await pressKeys('Space', 'Escape', 'ArrowRight');
  await pollFooter().toContain('Unit 1,');

  const wasPaired = (await getTreeFrame().locator('.number').allTextContents()).includes('1–2');
  await pressKeys('ArrowRight', ...(wasPaired ? [] : ['Escape', 'ArrowRight']), 't', 'ArrowRight');
  if (!wasPaired) await pressKeys('ArrowDown');
  await pressKeys('Enter');
  await pollTexts(getTreeFrame().locator('.number')).toContain(wasPaired ? '2–3' : '1–2');

  await pressKeys('r');
  await editor.page.locator('.quick-input-title', { hasText: 'Relation at' }).waitFor();
  await editor.page.keyboard.type('mode-means');
  await pressKeys('Enter');
  await pollTexts(getTreeFrame().locator('.confirmed .label')).toContainEqual(
    expect.stringContaining('means ✓'),
  );
  // VS Code can fail to hand the focus back to a webview from a list that was open for under 250 ms.
  await vi.waitFor(async () => {
    await getTreeFrame().getByRole('application').press('z');
    await expect.poll(() => getTreeFrame().locator('.label', { hasText: 'means' }).count(), BRIEFLY).toBe(0);
  }, POLL_OPTIONS);
});

test('a long text starts folded, and only what is near the window is drawn', async () => {
  await openDocument('long.txt', Array<string>(80).fill(ENGLISH_EXAMPLE).join('\n'));
  await runCommand('Discourse: Show Tree');
  await getButton('Document').click();
  await getTreeFrame().locator('.folded').first().waitFor();
  await getButton('Expand').click();
  await pollTexts(getTreeFrame().locator('.folded')).toEqual([]);
  expect(await getTreeFrame().locator('[data-box]').count()).toBeLessThan(400);
  await editor.page.locator('.view-lines').click({ position: { x: 2, y: 10 } });
  await pressKeys('ControlOrMeta+End');
  await pollTexts(getTreeFrame().locator('.cursor')).toEqual([expect.stringContaining('ferryman.')]);
});

test('an annotated file is drawn, and compared with the model', async () => {
  const gold = `<rst><header/><body><segment id="1">We stayed at home</segment>
    <segment id="2" parent="1" relname="purpose">because it was raining.</segment></body></rst>`;
  editor.writeFile('gold.rs3', gold);
  await openDocument('first.txt', SENTENCE);
  await editor.openFile('gold.rs3');
  await editor.page.locator('.view-lines', { hasText: 'segment' }).waitFor();
  await runCommand('Discourse: Show Tree');
  await pollTexts(getTreeFrame().locator('.label')).toEqual(['purpose']);
  await getButton('Compare with model').click();
  await pollTexts(getTreeFrame().locator('.disputed .label')).toEqual(['purpose', '≠ ← cause']);
  await pollFooter().toContain('agrees with 0 of 1');
});

test('the outline selects, the profile steps, and the gist dims', async () => {
  const { page } = editor;
  await openDocument(
    'views.txt',
    `${SENTENCE}\n\nThey left early because the road was closed. It was shut for repairs.`,
  );
  await runCommand('Discourse: Show Outline');
  await page.getByRole('treeitem', { name: 'because the road was closed' }).click();
  await pollSelection().toContain('Ln 3, Col 1 (44 selected)');
  await page.getByRole('treeitem', { name: 'causal-cause: 2' }).click();
  await pollSelection().toContain('Ln 3, Col 17');
  await runCommand('Discourse: Next Occurrence');
  await pollSelection().toContain('Ln 1, Col 19');

  const getDimmedText = () =>
    page.$$eval('.view-line span span', (spans) =>
      spans.flatMap((span) => (getComputedStyle(span).opacity === '1' ? [] : span.textContent)).join(''),
    );
  await runCommand('Discourse: Show Gist');
  await selectOption('The key sentences alone');
  await expect.poll(getDimmedText, POLL_OPTIONS).toMatch(/^It\swas\sshut\sfor\srepairs\.$/);
  await runCommand('Discourse: Hide Gist');
  await expect.poll(getDimmedText, POLL_OPTIONS).toBe('');
});

test('the palette exports beside the document, even from the tree', async () => {
  const path = await openDocument('exported.txt', SENTENCE);
  await runCommand('Discourse: Show Tree');
  await pollFooter().toContain('Units');
  await runCommand('Discourse: Export…');
  await selectOption('RS3');
  await editor.page.locator('.notification-toast', { hasText: 'Wrote exported.rs3' }).waitFor();
  expect(readFileSync(path.replace(/txt$/, 'rs3'), 'utf8')).toContain('relname="causal-cause"');
});
