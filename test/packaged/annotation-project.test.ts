import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { runCli } from '../support/command';
import { POLL_OPTIONS, startPackagedEditor, waitForLabels } from '../support/packaged-editor';

const TEXT =
  'Many families stayed at home because it was raining. The market was empty. The traders left early.\n';
const GOLD_PATH = '.discourse/annotators/gold/note.txt.lens';

test('two annotators label a text blind under a scheme, and it is adjudicated and exported', async () => {
  const editor = await startPackagedEditor({
    'discourse.labels.show': 'relation',
    'discourse.blind': true,
    'editor.wordWrap': 'on',
  });
  const { page } = editor;
  const runInWorkspace = (command: string) => runCli(command.split(' '), { cwd: editor.getPath('') });
  const readFile = (name: string) =>
    existsSync(editor.getPath(name)) ? readFileSync(editor.getPath(name), 'utf8') : '';
  const pressChord = async (key: string) => {
    await page.keyboard.press('Alt+D');
    await page.keyboard.press(key);
  };
  const pick = async (title: string | RegExp, filter: string) => {
    await page.locator('.quick-input-title').getByText(title).waitFor();
    await page.locator('.quick-input-box input').fill(filter);
    await page
      .getByRole('option', { name: new RegExp(`^${filter}`) })
      .first()
      .click();
  };
  const setAnnotator = async (name: string) => {
    await editor.runCommand('Discourse: Set Annotator Name');
    await page.getByText('Your annotations are kept in a directory').waitFor();
    await page.locator('.quick-input-box input').fill(name);
    await page.keyboard.press('Enter');
    await page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
  };
  const annotate = async (annotator: string, labels: string[]) => {
    await waitForLabels(
      editor,
      labels.map(() => '(unlabelled)'),
    );
    await editor.runCommand('Discourse: Review Uncertain Relations');
    for (const [index, label] of labels.entries()) await pick(`${labels.length - index} left`, label);
    await expect
      .poll(() => editor.getLabels(), POLL_OPTIONS)
      .toEqual(labels.map((): unknown => expect.stringContaining('✓')));
    await editor.runCommand('Discourse: Mark Document Complete');
    await expect
      .poll(() => readFile(`.discourse/annotators/${annotator}/note.txt.lens`), POLL_OPTIONS)
      .toContain('# status: complete');
  };
  const waitForDisputeCount = (text: string) => page.locator('.statusbar-item').getByText(text).waitFor();

  await editor.open({ openFile: editor.writeFile('note.txt', TEXT) });
  await waitForLabels(editor, ['(unlabelled)', '(unlabelled)', '(unlabelled)']);
  await setAnnotator('ann1');
  await editor.runCommand('Discourse: Create Label Scheme');
  await pick('RST relations of the label scheme', 'Classic RST');
  await pick('PDTB senses of the label scheme', "The model's senses");
  await page.getByRole('tab', { name: 'discourse-scheme.json' }).waitFor();
  await editor.runCommand('View: Close All Editors');
  await editor.openFile('note.txt');

  await annotate('ann1', ['volitional-cause NS', 'elaboration NS', 'sequence NN']);
  await setAnnotator('ann2');
  await annotate('ann2', ['justify NS', 'evidence NS', 'sequence NN']);
  const annotations = '.discourse/annotators/ann1 .discourse/annotators/ann2';
  expect(runInWorkspace(`adjudicate ${annotations} --out .discourse/annotators/gold`).stdout).toContain(
    '2 dispute(s)',
  );

  await editor.open({ openFile: editor.getPath(GOLD_PATH) });
  await waitForDisputeCount('2 disputes left');
  await page.locator('.view-line').getByText('Many').last().click();
  // No key waits for the result of the previous one.
  await pressChord('.');
  await pressChord('2');
  await pressChord('3');
  await waitForDisputeCount('1 dispute left');
  await pick(/^Relation/, 'interpretation');
  await page.getByText('No dispute is left in this file').first().waitFor();
  await page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => readFile(GOLD_PATH), POLL_OPTIONS).toContain('interpretation');
  expect(runInWorkspace('validate .discourse/annotators/gold')).toMatchObject({ status: 0 });

  await setAnnotator('gold');
  // Quick Open would put the open `note.txt.lens` first.
  await page.getByRole('treeitem', { name: 'note.txt', exact: true }).click();
  await waitForLabels(editor, ['← justify ✓', '← interpretation ✓', '↔ sequence ✓']);
  await editor.runCommand('Discourse: Export');
  await pick('Export note.txt', 'RS3');
  await page.getByText('Wrote note.rs3').first().waitFor();
  const [{ relations = [] }] = readCorpus([editor.getPath('note.rs3')]).documents;
  expect(relations.map(({ nuclearity, relation }) => `${nuclearity} ${relation}`)).toEqual([
    'NS justify',
    'NS interpretation',
    'NN sequence',
  ]);
  // The header declares the scheme's unused relations too.
  expect(readFile('note.rs3')).toContain('<rel name="antithesis" type="rst"/>');
});
