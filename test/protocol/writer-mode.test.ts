import { expect, test } from 'vitest';
import { getPlainArcLabel } from '../../server/src/discourse/plain-labels';
import type { TreeContent } from '../../server/src/protocol/structure-messages';
import { createTempDirectory } from '../support/command';
import { EditorWindow } from '../support/editor-window';

/** The fake engine is confident at "because", and uncertain between the sentences. */
const TEXT = 'We stayed at home because it was raining. The cat slept.';

async function openAsWriter(settings: object = {}): Promise<EditorWindow> {
  const window = await EditorWindow.startWithFile(createTempDirectory({ 'a.txt': TEXT }), 'a.txt', TEXT);
  await window.configure({ mode: 'writer', ...settings });
  return window;
}

const countUncertainRelations = async (window: EditorWindow) =>
  (await window.getDiagnostics()).filter(({ code }) => code === 'uncertain-relation').length;

test('only a confident relation has a label and a hover, in plain words', async () => {
  const window = await openAsWriter();
  expect((await window.getView()).labels.map(({ text }) => text)).toEqual(['reason']);
  expect(await window.getHover(0, 20)).toMatch(/^\*\*reason\*\* — “because it was .*” says why\.$/);
  expect(await window.getHover(0, TEXT.indexOf('cat'))).toBeUndefined();
});

test('uncertain relations are reported to an annotator only', async () => {
  const window = await openAsWriter();
  expect(await countUncertainRelations(window)).toBe(0);
  await window.configure({ mode: 'annotator' });
  expect(await countUncertainRelations(window)).toBe(1);
  expect(await window.getLabelAt('because')).toBe('← cause · Reason');
});

test('a confirmed relation is shown', async () => {
  const window = await openAsWriter();
  await window.runCommand('discourse.accept', 'The cat');
  expect(await window.getLabelAt('The cat')).toBe('addition');
});

test('the profile counts the labels that are shown', async () => {
  const { connection, uri } = await openAsWriter();
  expect(await connection.sendRequest('discourse/profile', { uri })).toMatchObject({
    content: [{ title: 'Labels', frequencies: [{ label: 'reason', summary: '1 · 100%' }] }],
  });
});

test('the tree has plain labels, and marks the uncertain ones', async () => {
  const { connection, uri } = await openAsWriter();
  const params = { uri, scope: 'document', cursor: 0 };
  const { content } = await connection.sendRequest<{ content: TreeContent }>('discourse/tree', params);
  expect(content.figure.relations.map(({ displayName, mark }) => [displayName, mark])).toEqual([
    ['reason', undefined],
    ['addition', 'doubtful'],
  ]);
  expect(content.summary).toContain('Uncertain relations: 1.');
});

test('an arc names the role of its satellite, also if that comes first', () =>
  expect(getPlainArcLabel({ relation: 'causal-cause', nuclearity: 'SN' })).toBe('reason'));

test('blind mode takes precedence', async () => {
  const window = await openAsWriter({ blind: true });
  expect(await window.getLabelAt('because')).toBe('(unlabelled)');
});
