import { expect, test } from 'vitest';
import { POLL_OPTIONS, startPackagedEditor } from '../support/packaged-editor';

test('Search Relations lists the hits of a folder, and a click opens one', async () => {
  const editor = await startPackagedEditor({ 'discourse.language': 'en' });
  const { page } = editor;
  editor.writeFile('shop.md', '# Notice\n\nThe shop was shut because the owner was ill. We went home.\n');
  await editor.open({ openFile: editor.writeFile('home.txt', 'We stayed at home because it was raining.') });
  await page.locator('.statusbar-item', { hasText: /Discourse: \w+ · / }).waitFor();
  await editor.runCommand('Search Relations');
  await page.getByRole('option', { name: 'All texts' }).click();
  await page.getByPlaceholder('query').fill('connective:because');
  await page.getByRole('option', { name: 'connective:because' }).click();
  await page.getByText('2 hit(s) for connective:because').waitFor();
  await page.locator('.monaco-list-row', { hasText: 'because the owner' }).click();
  await expect
    .poll(() => page.locator('#status\\.editor\\.selection').innerText(), POLL_OPTIONS)
    .toContain('Ln 3, Col 19');
});
