import { expect, test } from 'vitest';
import { createTempDirectory } from '../support/command';
import { EditorWindow } from '../support/editor-window';

const PORTUGUESE = 'A balsa ficou no porto porque o vento estava forte demais.';
const ENGLISH = 'The ferry stayed in the harbour because the wind was too strong.';

test('an ambiguous note has the usual language of the workspace until its text rules that out', async () => {
  const window = await EditorWindow.start(createTempDirectory({ 'chapter.md': PORTUGUESE }));
  await window.openFile('note.txt', 'Hotel central');
  expect(await window.getModelName()).toMatch(/Portuguese/);
  await window.replaceText('Hotel central', ENGLISH);
  expect(await window.getModelName()).toMatch(/English/);
  await window.replaceText(ENGLISH, 'Hotel central');
  expect(await window.getModelName()).toMatch(/English/);
});
