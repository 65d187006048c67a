import { expect, test } from 'vitest';
import { POLL_OPTIONS, startPackagedEditor } from '../support/packaged-editor';

const SUBJECTS = ['rain', 'snow', 'wind', 'hail'];

test('a review offers similar boundaries without taking the focus, and continues in the next document', async () => {
  const editor = await startPackagedEditor({ 'discourse.diagnostics.threshold': 1 });
  const { page } = editor;
  const pick = async (title: string | RegExp, text: string) => {
    await page.locator('.quick-input-title').getByText(title).waitFor();
    await page.keyboard.type(text);
    await page.keyboard.press('Enter');
  };
  const countConfirmed = async () => (await editor.getLabels()).filter((label) => label.includes('✓')).length;
  editor.writeFile('b.txt', 'The old bridge was closed because the river had flooded the road.');
  const text = SUBJECTS.map((subject) => `Many families stayed at home because ${subject} was expected.`);
  await editor.open({ openFile: editor.writeFile('a.txt', text.join('\n\n')) });
  await expect.poll(() => editor.getLabels(), POLL_OPTIONS).toHaveLength(7);

  for (const [index, subject] of SUBJECTS.slice(0, 2).entries()) {
    await page.locator('.view-line').getByText(`${subject} was`).click();
    await editor.runCommand('Discourse: Choose Relation');
    await pick('Relation at', 'explanation-evidence');
    await expect.poll(countConfirmed, POLL_OPTIONS).toBe(index + 1);
  }
  const offer = page.getByRole('button', { name: 'Review Similar' });
  await offer.waitFor();
  expect(await page.locator('.monaco-editor.focused').count()).toBe(1);
  await offer.click();
  await pick('1 of 2', 'Change');
  await pick('2 of 2', 'Change');
  await expect.poll(countConfirmed, POLL_OPTIONS).toBe(4);

  await editor.runCommand('Discourse: Review Uncertain Relations');
  for (const count of [3, 2, 1]) await pick(`${count} left`, 'Skip');
  await pick('Another document', 'Continue');
  await pick(/1 left.*old bridge/, 'Accept');
  await page.getByText('Only the relations that you skipped are left.').first().waitFor();
  await expect.poll(() => editor.getLabels(), POLL_OPTIONS).toEqual([expect.stringContaining('✓')]);
});
