import { test } from 'vitest';
import { startPackagedEditor, waitForLabels } from '../support/packaged-editor';

test('a correction survives an edit in its sentence, a rename and a reload, and can then be undone', async () => {
  const editor = await startPackagedEditor({
    'discourse.labels.show': 'relation',
    'discourse.diagnostics.threshold': 0,
  });
  const { page } = editor;
  await editor.open({
    openFile: editor.writeFile('note.txt', 'Many families stayed at home because it was raining.'),
  });
  await waitForLabels(editor, ['← cause']);
  await page.locator('.view-line').getByText('ecause').click();
  await editor.runCommand('Discourse: Accept Relation');
  await waitForLabels(editor, ['← cause ✓']);
  await page.getByText('Corrections are local until you share them').first().waitFor();

  await page.locator('.view-line').getByText('ecause').click();
  for (const key of ['Home', 'ControlOrMeta+ArrowRight']) await page.keyboard.press(key);
  await page.keyboard.type(' poor');
  await page
    .locator('.view-line')
    .getByText(/poor\sfamilies/)
    .waitFor();
  await page.keyboard.press('ControlOrMeta+S');
  await waitForLabels(editor, ['← cause ✓']);

  await page.getByRole('treeitem', { name: 'note.txt' }).click();
  await page.keyboard.press('F2');
  await page.locator('.explorer-item input').fill('renamed.txt');
  await page.keyboard.press('Enter');
  await page.getByRole('tab', { name: 'renamed.txt' }).waitFor();
  await waitForLabels(editor, ['← cause ✓']);

  await editor.open({});
  await editor.openFile('renamed.txt');
  await waitForLabels(editor, ['← cause ✓']);
  await editor.runCommand('Discourse: Undo Correction');
  await waitForLabels(editor, ['← cause']);

  await page.locator('.view-line').getByText('ecause').click();
  await editor.runCommand('Discourse: Accept Relation');
  await waitForLabels(editor, ['← cause ✓']);
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText('Nobody went out while the roads were flooded.');
  await page.locator('.squiggly-info').waitFor();
  await editor.runCommand('Discourse: List Stale Corrections');
  await page.getByRole('option', { name: /causal-cause/ }).waitFor();
  await page.keyboard.press('Enter');
  await page.getByRole('option', { name: 'Re-attach at the cursor' }).click();
  await waitForLabels(editor, ['← cause ✓']);
});
