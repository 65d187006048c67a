import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { createTempDirectory } from '../support/command';
import { EditorWindow } from '../support/editor-window';

const RAIN_CELL = 'Many *families* stayed at home because it was raining.';
const FERRY_CELL = 'The ferry will keep running because cyclists depend on it.';

function openCell(window: EditorWindow, handle: number, text: string) {
  return window.openFile(`vscode-notebook-cell:/notes.ipynb#W${handle}`, text, 'markdown');
}

test('each cell keeps its corrections when the notebook is reopened with its cells reordered', async () => {
  const directory = createTempDirectory({});
  const window = await EditorWindow.start(directory);
  await openCell(window, 0, RAIN_CELL);
  await window.runCommand('discourse.chooseRelation', 'because', 'first');
  await openCell(window, 1, FERRY_CELL);
  await window.runCommand('discourse.chooseRelation', 'because', 'second');

  const reopenedWindow = await EditorWindow.start(directory);
  for (const [handle, text, relation] of [
    [0, FERRY_CELL, 'second'],
    [1, RAIN_CELL, 'first'],
  ] as const) {
    await openCell(reopenedWindow, handle, text);
    expect(await reopenedWindow.getLabelAt('because')).toContain(`${relation} ✓`);
    expect((await reopenedWindow.getDiagnostics()).map(({ code }) => code)).not.toContain(
      'stale-corrections',
    );
  }
  expect(reopenedWindow.messages).toEqual([]);

  await reopenedWindow.runCommand('discourse.chooseRelation', 'because', 'third');
  const trainedRelations = readCorpus([join(directory, '.discourse')]).documents.flatMap(
    ({ confirmations = [] }) => confirmations.map(({ label }) => label?.relation),
  );
  expect(trainedRelations.toSorted()).toEqual(['second', 'third']);
});
