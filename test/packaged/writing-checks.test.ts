import { expect, test } from 'vitest';
import { POLL_OPTIONS, startPackagedEditor } from '../support/packaged-editor';
import { BAKERY_SENTENCES, STRAY_SENTENCE } from '../support/writing-samples';

test('a writer sees the findings in the Problems panel, and a quick fix edits the text', async () => {
  const editor = await startPackagedEditor({ 'discourse.language': 'en', 'discourse.mode': 'writer' });
  const { page } = editor;
  const repeated = 'The oven is old. Also, the oven is small. Also, the bakery has no room for another oven.';
  const paragraph = BAKERY_SENTENCES.toSpliced(4, 0, STRAY_SENTENCE).join(' ');
  await editor.open({ openFile: editor.writeFile('bakery.md', `${repeated}\n\n${paragraph}\n`) });
  await page.locator('.statusbar-item', { hasText: /Discourse: \w+ · / }).waitFor();
  await editor.runCommand('Focus on Problems View');
  await page.getByText('shares no topic word').waitFor();
  await page.getByText('also opens the previous sentence').dblclick();
  await page.locator('.lightBulbWidget').click();
  await page.locator('.action-widget').getByText('Replace with “In addition”').waitFor();
  await page.keyboard.press('Enter');
  await page.locator('.markers-panel').getByText('also opens the previous').waitFor({ state: 'detached' });
  // Only the lines in view are rendered.
  await page.keyboard.press('Control+Home');
  await expect
    .poll(
      async () => (await page.locator('.view-lines').first().innerText()).replace(/\s+/g, ' '),
      POLL_OPTIONS,
    )
    .toContain('In addition, the bakery');
});
