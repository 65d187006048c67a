import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startPackagedEditor, waitForLabels } from '../support/packaged-editor';

test('an annotator works blind under their own name, whatever name the workspace sets', async () => {
  const editor = await startPackagedEditor();
  const { page } = editor;
  editor.writeFile(
    '.vscode/settings.json',
    '{ "discourse.blind": true, "discourse.annotator": "workspace" }',
  );
  editor.writeFile('texts/b.txt', 'Nobody came.');
  editor.writeFile('.discourse/annotators/second/texts/b.txt.lens', '# discourse-lens 1\n= Nobody came.\n');
  await editor.open({
    openFile: editor.writeFile('texts/a.txt', 'Many families stayed at home because it was raining.'),
  });
  await waitForLabels(editor, ['(unlabelled)']);
  await editor.runCommand('Discourse: Focus on Progress View');
  await page.getByRole('treeitem', { name: '(no name)' }).waitFor();

  await editor.runCommand('Discourse: Set Annotator Name');
  await page.getByText('Your annotations are kept in a directory').waitFor();
  await page.locator('.quick-input-box input').fill('first');
  await page.keyboard.press('Enter');
  await page.getByRole('treeitem', { name: 'first' }).waitFor();
  await page.locator('.view-line').getByText('ecause').click();
  await editor.runCommand('Discourse: Review Uncertain Relations');
  await page.getByRole('option', { name: 'Skip' }).waitFor();
  await page.locator('.quick-input-box input').fill('causal-cause NS');
  await page.getByRole('option', { name: /^causal-cause NS/ }).click();
  await waitForLabels(editor, ['← cause ✓']);
  await editor.runCommand('Discourse: Mark Document Complete');
  await page.getByText('you · 1 of 2 complete').waitFor();
  expect(existsSync(editor.getPath('.discourse/annotators/first/texts/a.txt.lens'))).toBe(true);
});
