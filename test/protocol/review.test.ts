import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import type { ShowDocumentParams } from 'vscode-languageserver';
import { createTempDirectory } from '../support/command';
import { EditorWindow } from '../support/editor-window';

/** The fake engine flags the relation between two sentences of a paragraph. */
const createUncertainText = (location: string) =>
  `We stayed at the ${location} all day. The road to the ${location} was closed for the winter.\n`;
const CERTAIN_TEXT = 'We stayed at home for the whole day because it was raining outside.\n';

/** Opens `first`, and each other file when the server shows it. */
async function startEditor(files: Record<string, string>, first: string, settings: object = {}) {
  const directory = createTempDirectory(files);
  const window = await EditorWindow.start(directory);
  await window.configure(settings);
  await window.openFile(first, files[first]);
  const openedNames = [first];
  window.connection.onRequest('window/showDocument', ({ uri }: ShowDocumentParams) => {
    const name = basename(fileURLToPath(uri));
    if (!openedNames.includes(name)) {
      openedNames.push(name);
      setTimeout(() => void window.openFile(name, files[name]), 50);
    }
    return { success: true };
  });
  const listFirstOptions = () =>
    window.pickRequests.map(({ options }) => options[0].label.replace(/^Change.*/, 'Change'));
  return { directory, window, openedNames, listFirstOptions };
}

describe('a review', () => {
  const files = {
    'a.txt': createUncertainText('farm'),
    'b.txt': createUncertainText('lake'),
    'c.txt': CERTAIN_TEXT,
    'd.txt': createUncertainText('mill'),
  };

  test('continues with the next documents that have uncertain relations, and wraps around', async () => {
    const { directory, window, openedNames } = await startEditor(files, 'b.txt', { annotator: 'first' });
    await window.runCommand('discourse.review', '', /Accept/, /Continue/, /Accept/, /Continue/, /Accept/);
    expect(openedNames).toEqual(['b.txt', 'd.txt', 'a.txt']);
    expect(window.messages).toEqual(['No uncertain relation is left.']);
    expect(readFileSync(join(directory, '.discourse/annotators/first/d.txt.lens'), 'utf8')).toContain(
      'NN joint-list',
    );
  });

  test('opens no document that the user skips or dismisses', async () => {
    const { window, openedNames, listFirstOptions } = await startEditor(files, 'c.txt');
    await window.runCommand('discourse.review', '', /Skip/);
    expect(listFirstOptions()).toEqual(['Continue in d.txt', 'Continue in a.txt']);
    expect(window.messages).toEqual([]);
    await window.runCommand('discourse.review', '', /Skip/, /Skip/, /Skip/);
    expect(window.messages).toEqual(['Only the relations that you skipped are left.']);
    expect(openedNames).toEqual(['c.txt']);
  });

  test("applies a closed document's corrections, but not another annotator's", async () => {
    const { window, listFirstOptions } = await startEditor(
      { 'a.txt': files['a.txt'], 'c.txt': CERTAIN_TEXT },
      'a.txt',
    );
    await window.runCommand('discourse.accept', 'The road');
    await window.close();
    await window.openFile('c.txt', CERTAIN_TEXT);
    await window.runCommand('discourse.review');
    expect(window.messages).toEqual(['No uncertain relation is left.']);
    await window.configure({ annotator: 'second' });
    await window.runCommand('discourse.review');
    expect(listFirstOptions()).toEqual(['Continue in a.txt']);
  });

  test('leaves out excluded files, dependencies, binary files and data', async () => {
    const { directory, window } = await startEditor(
      {
        'c.txt': CERTAIN_TEXT,
        'private/a.txt': files['a.txt'],
        'node_modules/b.txt': files['b.txt'],
        'binary.txt': '\0\0\0\u0001'.repeat(100),
        'data.txt': '1. 22. 3.5. 4.\t17. 8.\n'.repeat(50),
      },
      'c.txt',
      { files: { exclude: ['private/**'] } },
    );
    await window.runCommand('discourse.review');
    expect(window.pickRequests).toEqual([]);
    expect(window.messages).toEqual(['No uncertain relation is left.']);
    expect(existsSync(join(directory, '.discourse'))).toBe(false);
  });

  test('stops when its progress is cancelled', async () => {
    const certainFiles = Array.from({ length: 100 }, (_, index) => [`c${index}.txt`, CERTAIN_TEXT] as const);
    const { window } = await startEditor(
      { ...Object.fromEntries(certainFiles), 'd.txt': files['d.txt'] },
      'c0.txt',
    );
    window.cancelsProgress = true;
    await window.runCommand('discourse.review');
    expect([window.pickRequests, window.messages]).toEqual([[], []]);
  });

  test('stays in its document in blind mode', async () => {
    const { window } = await startEditor(files, 'a.txt', { blind: true });
    await window.runCommand('discourse.review', '', / NN$/);
    expect(window.pickRequests).toHaveLength(1);
    expect(window.messages).toEqual(['No uncertain relation is left.']);
  });
});

describe('similar boundaries', () => {
  const SUBJECTS = ['rain', 'snow', 'wind', 'hail', 'frost'];
  const TEXT = `${SUBJECTS.map((subject) => `We stayed at home because ${subject} was expected.`).join('\n\n')}\n\nWe stayed at home but nothing came.\n`;
  const OFFER =
    'Before “because”, you changed ← causal-cause to ← causal-result. a.txt has 3 similar boundaries.';

  async function startCorrecting(settings?: object) {
    const { window } = await startEditor({ 'a.txt': TEXT }, 'a.txt', settings);
    const correct = (subject: string, ...responses: RegExp[]) =>
      window.runCommand('discourse.chooseRelation', `because ${subject}`, ...responses);
    const listLabels = () =>
      Promise.all(
        SUBJECTS.map(async (subject) => (await window.getLabelAt(`because ${subject}`))?.split(' · ')[0]),
      );
    return { window, correct, listLabels };
  }

  test('are offered once, after the second equal correction, and the offer changes nothing', async () => {
    const { window, correct, listLabels } = await startCorrecting();
    await correct('rain', /result/);
    await correct('rain', /result/);
    await listLabels();
    expect(window.messages).toEqual([]);
    await correct('snow', /result/);
    await expect.poll(() => window.messages).toEqual([OFFER]);
    await correct('wind', /result/);
    expect((await listLabels()).slice(3)).toEqual(['← cause', '← cause']);
    expect(window.messages).toEqual([OFFER]);
  });

  test('are not offered if the user accepts the label as often', async () => {
    const { window, correct, listLabels } = await startCorrecting();
    await window.runCommand('discourse.accept', 'because rain');
    await window.runCommand('discourse.accept', 'because snow');
    await correct('wind', /result/);
    await correct('hail', /result/);
    await listLabels();
    expect(window.messages).toEqual([]);
  });

  test('are not offered in blind mode', async () => {
    const { window, correct, listLabels } = await startCorrecting({ blind: true });
    await correct('rain', /result/);
    await correct('snow', /result/);
    await listLabels();
    expect(window.messages).toEqual([]);
  });

  test.each([
    { responses: [/Change/, /Skip/, /Change/], expected: ['← result ✓', '← cause', '← result ✓'] },
    { responses: [/Change/], expected: ['← result ✓', '← cause', '← cause'] },
  ])('change only where the user accepts, as one undo entry: $responses', async ({ responses, expected }) => {
    const { window, correct, listLabels } = await startCorrecting();
    window.actionToSelect = 'Review Similar';
    await correct('rain', /result/);
    await correct('snow', /result/, ...responses);
    await expect.poll(() => window.messages.at(-1)).toMatch(/^Corrected \d similar/);
    expect((await listLabels()).slice(2)).toEqual(expected);
    await window.runCommand('discourse.undo');
    expect(await listLabels()).toEqual(['← result ✓', '← result ✓', '← cause', '← cause', '← cause']);
  });

  test('are merged as one undo entry, adjacent ones too, with the evidence of another document', async () => {
    const first = 'We left because it rained.\n\nThey stayed because it snowed.\n';
    const second = 'We ran because it was late because we slept because we were tired.\n';
    const { window } = await startEditor({ 'a.txt': first, 'b.txt': second }, 'a.txt');
    window.actionToSelect = 'Review Similar';
    await window.runCommand('discourse.merge', 'because it rained');
    await window.openFile('b.txt', second);
    await window.runCommand('discourse.merge', 'because it was', /Merge/, /Merge/);
    await expect.poll(() => window.messages.at(-1)).toMatch(/^Corrected 2 similar/);
    expect((await window.getView()).labels).toHaveLength(0);
    await window.runCommand('discourse.undo');
    expect((await window.getView()).labels).toHaveLength(2);
  });
});
