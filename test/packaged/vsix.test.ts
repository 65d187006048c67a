import { expect, test } from 'vitest';
import { ENGLISH_EXAMPLE } from '../support/english';
import { POLL_OPTIONS, startPackagedEditor } from '../support/packaged-editor';

test('the status bar sets the language of one document', async () => {
  const editor = await startPackagedEditor();
  const { page } = editor;
  const french =
    'Nous sommes restés à la maison parce que la pluie ne cessait pas, et que personne ne voulait sortir.';
  await editor.open({ openFile: editor.writeFile('french.md', french) });
  const status = page.locator('.statusbar-item', { hasText: 'Discourse:' });
  const waitForStatus = (text: string) =>
    expect.poll(() => status.allInnerTexts(), POLL_OPTIONS).toEqual([expect.stringContaining(text)]);
  await waitForStatus('no model for French');
  for (const [choice, expected] of [
    ['English', 'English'],
    ['Identify automatically', 'no model for French'],
  ]) {
    await status.click();
    await page.getByRole('option', { name: choice }).click();
    await waitForStatus(expected);
  }
});

test('typing shows a label, a hover and a problem, and the status bar switches them off', async () => {
  const editor = await startPackagedEditor();
  const { page } = editor;
  await editor.open({ openFile: editor.writeFile('note.txt', '') });
  const status = page.locator('.statusbar-item', { hasText: 'Discourse:' });
  await expect.poll(() => status.allInnerTexts(), POLL_OPTIONS).toEqual([expect.stringContaining('English')]);

  await page.locator('.view-lines').click();
  await page.keyboard.type('We stayed at home because it was raining.');
  await expect.poll(() => editor.getLabels(), POLL_OPTIONS).toEqual(['← cause · Reason']);

  await page.locator('.view-line').getByText('ecause').hover();
  await expect
    .poll(() => page.locator('.monaco-hover:visible').allInnerTexts(), POLL_OPTIONS)
    .toEqual([
      expect.stringMatching(/^causal-cause.*Contingency\.Cause\.Reason.*Nucleus: We stayed at home/s),
    ]);

  await page.keyboard.insertText(`\n\n${ENGLISH_EXAMPLE}`);
  await page.keyboard.press('ControlOrMeta+Shift+M');
  await expect
    .poll(() => page.locator('.markers-panel').innerText(), POLL_OPTIONS)
    .toContain('Uncertain relation');

  await status.click();
  await page.getByRole('option', { name: 'Switch annotations off' }).click();
  await expect.poll(() => status.innerText(), POLL_OPTIONS).toContain('off');
  await expect.poll(() => editor.getLabels(), POLL_OPTIONS).toEqual([]);
  await expect.poll(() => page.locator('.markers-panel').innerText(), POLL_OPTIONS).toContain('No problems');
});

test('an inline label is laid out in the line', async () => {
  const editor = await startPackagedEditor({ 'discourse.labels.position': 'inline' });
  await editor.open({ openFile: editor.writeFile('note.txt', 'We stayed at home because it was raining.') });
  const getLabelPositions = () =>
    editor.page.$$eval('.view-line span', (spans) =>
      spans
        .map((span) => getComputedStyle(span, '::before'))
        .flatMap(({ content, position }) => (content.includes('cause') ? position : [])),
    );
  await expect.poll(getLabelPositions, POLL_OPTIONS).toEqual(['static']);
});
