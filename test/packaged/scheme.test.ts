import { test } from 'vitest';
import { startPackagedEditor, waitForLabels } from '../support/packaged-editor';

test('a label scheme is created from the palette, checked by its JSON schema, and applied when it changes', async () => {
  const editor = await startPackagedEditor({
    'discourse.engine': 'linear',
    'discourse.labels.show': 'relation',
    'discourse.diagnostics.threshold': 0,
  });
  const { page } = editor;
  await editor.open({
    openFile: editor.writeFile('note.txt', 'Many families stayed at home because it was raining.'),
  });
  await waitForLabels(editor, ['← cause']);

  await editor.runCommand('Discourse: Create Label Scheme');
  for (const item of ['Classic RST', 'PDTB 3']) {
    await page.locator('.quick-input-list').getByText(item).waitFor();
    await page.keyboard.type(item);
    await page.locator('.quick-input-list .focused').getByText(item).waitFor();
    await page.keyboard.press('Enter');
  }
  await page.getByRole('tab', { name: 'discourse-scheme.json' }).waitFor();
  await waitForLabels(editor, ['← non-volitional-cause']);

  const writeScheme = (relation: object) =>
    editor.writeFile(
      'discourse-scheme.json',
      JSON.stringify({ version: 1, relations: { Grund: relation } }, undefined, 2),
    );
  writeScheme({ from: ['causal-cause'] });
  await waitForLabels(editor, ['← Grund']);

  writeScheme({ nuclearity: ['N'] });
  await page.getByText('its last valid version is used').first().waitFor();
  await page.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
  await waitForLabels(editor, ['← Grund']);
});
