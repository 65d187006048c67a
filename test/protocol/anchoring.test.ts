import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { createTempDirectory, runCli } from '../support/command';
import { EditorWindow } from '../support/editor-window';

const SENTENCE = 'Many families stayed at home because it was raining.';
const TEXT = `The week began badly. ${SENTENCE} The old café was closed all day.\n`;
const OTHER_TEXT = 'The ferry will keep running although nobody expects a profit. Cyclists depend on it.\n';

async function openCorrected(text = TEXT, files: Record<string, string> = {}) {
  const directory = createTempDirectory({ 'a.txt': text, ...files });
  const window = await EditorWindow.startWithFile(directory, 'a.txt', text);
  await window.runCommand('discourse.chooseRelation', 'because', 'first');
  const getTrainedLabels = () =>
    readCorpus([join(directory, '.discourse')]).documents.flatMap(({ confirmations = [] }) =>
      confirmations.map(({ label }) => label?.relation),
    );
  return { directory, window, getTrainedLabels };
}

async function getConfirmedLines(window: EditorWindow): Promise<number[]> {
  return (await window.getView()).labels
    .filter(({ text }) => text.includes('✓'))
    .map(({ position }) => position.line);
}

async function getStaleMessages(window: EditorWindow) {
  return (await window.getDiagnostics())
    .filter(({ code }) => code === 'stale-corrections')
    .map(({ message }) => message);
}

describe('a correction', () => {
  test('survives edits of its EDUs, in the editor and outside it', async () => {
    const { directory, window } = await openCorrected();
    const edits = [
      ['Many families', 'Many poor families'],
      ['home', 'home,'],
      ['raining.', 'raining!'],
      ['badly', 'very badly'],
      ['because', 'since'],
    ];
    for (const [before, after] of edits) await window.replaceText(before, after);
    expect(await window.getLabelAt('since')).toContain('first ✓');

    const edited = edits.reduce((text, [before, after]) => text.replace(before, after), TEXT);
    writeFileSync(join(directory, 'a.txt'), edited);
    expect(
      await (await EditorWindow.startWithFile(directory, 'a.txt', edited)).getLabelAt('since'),
    ).toContain('first ✓');
    expect(runCli(['analyze', 'a.txt', '--format', 'json'], { cwd: directory }).stdout).toContain('"first"');
  });

  test.each(['(because it was raining)', '“*because* it was raining”', '\n\n> because it was raining'])(
    'includes the opening punctuation of %j',
    async (replacement) => {
      const { window } = await openCorrected();
      await window.replaceText('because', replacement.replace(/(?<=because).*/, ''));
      await window.replaceText(' it was raining', replacement.replace(/^[^]*because/, ''));
      expect(await window.getLabelAt(replacement.trim())).toContain('first ✓');
    },
  );

  test('of a document whose language mode differs from its extension survives closing and training', async () => {
    const text = '> We waited for rain,\n> but it never came.\n';
    const directory = createTempDirectory({ 'a.txt': text });
    const window = await (await EditorWindow.start(directory)).openFile('a.txt', text, 'markdown');
    await window.runCommand('discourse.split', 'but');
    await window.runCommand('discourse.chooseRelation', 'but', 'first');
    await window.close();
    const revised = text.replace('came', 'arrived');
    writeFileSync(join(directory, 'a.txt'), revised);
    expect(readCorpus([join(directory, '.discourse')]).documents.map(({ text }) => text.trim())).toEqual([
      'We waited for rain, but it never arrived.',
    ]);
    expect(await (await window.openFile('a.txt', revised, 'markdown')).getLabelAt('but')).toContain(
      'first ✓',
    );
  });

  test('belongs to one copy of a paragraph', async () => {
    const { directory, window } = await openCorrected(`${SENTENCE}\n\n${SENTENCE}\n`);
    const cursor = { line: 2, character: SENTENCE.indexOf('because') };
    const argumentAtCopy = { uri: window.uri, range: { start: cursor, end: cursor } };
    await window.replaceText('families', 'poor families');
    expect(await getConfirmedLines(window)).toEqual([0]);
    await window.executeCommand('discourse.accept', argumentAtCopy);
    expect(await getConfirmedLines(window)).toEqual([0, 2]);
    await window.executeCommand('discourse.withdraw', argumentAtCopy);
    expect(await window.getLabelAt('because')).toContain('first ✓');

    await window.replaceText('Many poor families stayed at home because it was raining.\n\n', '');
    await window.save();
    expect(
      await getConfirmedLines(await EditorWindow.startWithFile(directory, 'a.txt', `${SENTENCE}\n`)),
    ).toEqual([]);
  });

  test('becomes stale when its EDU is rewritten, and applies again when the text is restored', async () => {
    const { directory, window, getTrainedLabels } = await openCorrected();
    await window.replaceText('because it was raining', 'while the roads were flooded');
    await window.save();
    expect([await getConfirmedLines(window), getTrainedLabels()]).toEqual([[], []]);
    expect(await getStaleMessages(window)).toEqual([expect.stringMatching(/^1 stale correction:/)]);
    expect(await getConfirmedLines(await EditorWindow.startWithFile(directory, 'a.txt', TEXT))).toEqual([0]);
    await window.replaceText('while the roads were flooded', 'because it was raining');
    expect([await getConfirmedLines(window), await getStaleMessages(window)]).toEqual([[0], []]);
  });

  test('that is stale can be deleted or re-attached after a reload, and is not trained on beside its replacement', async () => {
    const { directory, window, getTrainedLabels } = await openCorrected();
    await window.replaceText('because it was raining', 'while the roads were flooded');
    await window.save();
    await window.runCommand('discourse.chooseRelation', 'while', 'second');
    expect(getTrainedLabels()).toEqual(['second']);

    const restartedWindow = await (
      await EditorWindow.start(directory)
    ).openFile('a.txt', readFileSync(join(directory, 'a.txt'), 'utf8'));
    await restartedWindow.runCommand('discourse.listStaleCorrections', '', /NS first/, /Delete/);
    expect(restartedWindow.pickRequests[0].options[0].description).toBe(
      'Many families stayed at home | because it was raining.',
    );
    expect(await getStaleMessages(restartedWindow)).toEqual([]);
    await restartedWindow.runCommand('discourse.undo');
    await restartedWindow.runCommand('discourse.listStaleCorrections', 'while', /NS first/, /Re-attach/);
    expect([getTrainedLabels(), await getStaleMessages(restartedWindow), restartedWindow.messages]).toEqual([
      ['first'],
      [],
      [],
    ]);
  });

  test.each([true, false])(
    'of release 0.1.0 is not trained on beside its replacement (document exists: %s)',
    (hasDocument) => {
      const createPassage = (subject: string, name: string) =>
        `? ${subject} stayed at home\n! because it was raining. | NS ${name}\n`;
      const directory = createTempDirectory({
        '.discourse/annotations/a.txt.lens': `# discourse-lens 1\n\n${createPassage('Many families', 'old')}\n---\n\n${createPassage('Many poor families', 'new')}`,
        ...(hasDocument && { 'a.txt': SENTENCE.replace('Many', 'Many poor') }),
      });
      const { documents } = readCorpus([join(directory, '.discourse')]);
      expect(
        documents.flatMap(({ confirmations = [] }) => confirmations.map(({ label }) => label?.relation)),
      ).toEqual(['new']);
    },
  );
});

test('local state of version 1 keeps its stale correction and its undo history', async () => {
  const directory = createTempDirectory({});
  cpSync('test/stored/local-state-1', directory, { recursive: true });
  const window = await EditorWindow.startWithFile(
    directory,
    'a.txt',
    'The ferry stays because cyclists use it.',
  );
  expect(await getStaleMessages(window)).toEqual([expect.stringMatching(/^1 stale/)]);
  await window.runCommand('discourse.undo');
  expect(await window.getLabelAt('because')).toContain('cause ✓');
});

describe('a document with another name', () => {
  test.each([true, false])(
    'keeps its corrections and undo history (renamed in the editor: %s)',
    async (isInEditor) => {
      const { directory, window, getTrainedLabels } = await openCorrected();
      await window.runCommand('discourse.chooseRelation', 'because', 'second');
      const revised = TEXT.replace('families', 'poor families');
      rmSync(join(directory, 'a.txt'));
      writeFileSync(join(directory, 'b.md'), revised);
      const restartedWindow = await EditorWindow.start(directory);
      const files = [{ oldUri: window.uri, newUri: window.getUri('b.md') }];
      if (isInEditor) {
        await restartedWindow.connection.sendNotification('workspace/didRenameFiles', { files });
      }
      await restartedWindow.openFile('b.md', revised, 'markdown');
      expect(await restartedWindow.getLabelAt('because')).toContain('second ✓');
      await restartedWindow.runCommand('discourse.undo');
      expect([await restartedWindow.getLabelAt('because'), getTrainedLabels()]).toEqual([
        expect.stringContaining('first ✓'),
        ['first'],
      ]);

      await restartedWindow.runCommand('discourse.withdraw', 'because');
      await restartedWindow.close();
      expect([
        await getConfirmedLines(await restartedWindow.openFile('b.md', revised, 'markdown')),
        getTrainedLabels(),
      ]).toEqual([[], []]);
    },
  );

  test('copies only what matches, and takes nothing from an absent document', async () => {
    const { directory, window } = await openCorrected(`${TEXT}\n${OTHER_TEXT}`, { 'b.txt': TEXT });
    await window.runCommand('discourse.accept', 'Cyclists');
    const readOriginal = () => readFileSync(join(directory, '.discourse/annotations/a.txt.lens'), 'utf8');
    const original = readOriginal();
    rmSync(join(directory, 'a.txt'));
    await window.close();
    await (await window.openFile('b.txt', TEXT)).save();
    expect(window.messages).toEqual([expect.stringMatching(/^Copied 1 correction from a\.txt.* 1 more/)]);
    expect(readFileSync(join(directory, '.discourse/annotations/b.txt.lens'), 'utf8')).not.toContain('ferry');
    expect([await getConfirmedLines(window), readOriginal()]).toEqual([[0], original]);
  });

  test('has its own corrections after two names are swapped', async () => {
    const { directory, window } = await openCorrected(TEXT, { 'b.txt': OTHER_TEXT });
    await (await window.openFile('b.txt', OTHER_TEXT)).runCommand('discourse.accept', 'Cyclists');
    for (const [from, to] of ['at', 'ba', 'tb']) {
      renameSync(join(directory, `${from}.txt`), join(directory, `${to}.txt`));
    }
    const restartedWindow = await EditorWindow.start(directory);
    await (await restartedWindow.openFile('a.txt', OTHER_TEXT)).save();
    expect(await restartedWindow.getLabelAt('Cyclists')).toContain('✓');
    expect(await (await restartedWindow.openFile('b.txt', TEXT)).getLabelAt('because')).toContain('first ✓');
  });

  test('has the corrections of its part of a split file', async () => {
    const { window } = await openCorrected(`${OTHER_TEXT}\n${TEXT}`);
    await window.replaceText(TEXT, '');
    await window.save();
    expect(await (await window.openFile('b.txt', TEXT)).getLabelAt('because')).toContain('first ✓');
  });

  test('gets an independent copy by Save As, and none for quoting a paragraph', async () => {
    const text = `${TEXT}\n${OTHER_TEXT}\nNothing else happened. Everybody went to bed.\n`;
    const { window } = await openCorrected(text, { 'b.txt': text });
    await (await window.openFile('b.txt', text)).runCommand('discourse.withdraw', 'because');
    expect(window.messages).toEqual([expect.stringMatching(/^Copied 1 correction/)]);
    expect(await getConfirmedLines(await window.openFile('quote.txt', TEXT))).toEqual([]);
    expect(await getConfirmedLines(await window.openFile('a.txt', text))).toEqual([0]);
  });

  test('gets no copy from a document whose sentences are only similar', async () => {
    const { window } = await openCorrected();
    const text = TEXT.replaceAll('.', ' again.');
    expect(await getConfirmedLines(await window.openFile('b.txt', text))).toEqual([]);
  });

  test('keeps its own changes after Save As when the original is deleted', async () => {
    const { directory, window, getTrainedLabels } = await openCorrected();
    await window.runCommand('discourse.chooseRelation', 'The old', 'withdrawn');
    for (const name of ['b.txt', 'c.txt']) {
      writeFileSync(join(directory, name), TEXT);
      await (await window.openFile(name, TEXT)).runCommand('discourse.withdraw', 'The old');
      await window.runCommand('discourse.chooseRelation', 'because', 'second');
      await window.close();
    }
    rmSync(join(directory, 'a.txt'));
    expect(await getConfirmedLines(await window.openFile('b.txt', TEXT))).toEqual([0]);
    expect(getTrainedLabels()).toEqual(['second', 'second']);
  });

  test('keeps a correction that was withdrawn only in a deleted duplicate', async () => {
    const { directory, window } = await openCorrected(TEXT, { 'b.txt': TEXT });
    await (await window.openFile('b.txt', TEXT)).runCommand('discourse.withdraw', 'because');
    rmSync(join(directory, 'b.txt'));
    renameSync(join(directory, 'a.txt'), join(directory, 'c.txt'));
    expect(await (await window.openFile('c.txt', TEXT)).getLabelAt('because')).toContain('first ✓');
  });

  test.each([true, false])(
    'lists a rewritten correction as stale after a rename in the shell (rewritten in the editor: %s)',
    async (isInEditor) => {
      const { directory, window, getTrainedLabels } = await openCorrected();
      const edit = ['because it was raining', 'while the roads were flooded'] as const;
      if (isInEditor) await window.replaceText(...edit);
      await window.save();
      rmSync(join(directory, 'a.txt'));
      writeFileSync(join(directory, 'b.txt'), TEXT.replace(...edit));
      await window.openFile('b.txt', TEXT.replace(...edit));
      await window.runCommand('discourse.chooseRelation', 'while', 'second');
      expect([await getStaleMessages(window), getTrainedLabels()]).toEqual([
        [expect.stringMatching(/^1 stale/)],
        ['second'],
      ]);
    },
  );

  test('keeps the newer correction when it gets its former name back', async () => {
    const { directory, window, getTrainedLabels } = await openCorrected();
    await window.save();
    const renameAndOpen = async (oldName: string, newName: string) => {
      renameSync(join(directory, oldName), join(directory, newName));
      await window.close();
      await window.openFile(newName, TEXT);
    };
    await renameAndOpen('a.txt', 'b.txt');
    await window.runCommand('discourse.chooseRelation', 'because', 'second');
    await renameAndOpen('b.txt', 'a.txt');
    await window.save();
    expect([await window.getLabelAt('because'), await getStaleMessages(window), getTrainedLabels()]).toEqual([
      expect.stringContaining('second ✓'),
      [],
      ['second'],
    ]);
  });

  test('keeps its corrections when the parent folder is opened', async () => {
    const directory = createTempDirectory({ 'notes/a.txt': TEXT });
    await (
      await EditorWindow.startWithFile(directory, 'notes/a.txt', TEXT, { folders: ['notes'] })
    ).runCommand('discourse.accept', 'because');
    const parent = await EditorWindow.startWithFile(directory, 'notes/a.txt', TEXT);
    expect([await getConfirmedLines(parent), existsSync(join(directory, '.discourse'))]).toEqual([
      [0],
      false,
    ]);
    await parent.runCommand('discourse.chooseRelation', 'because', 'second');
    expect(runCli(['analyze', 'notes/a.txt', '--format', 'json'], { cwd: directory }).stdout).toContain(
      '"second"',
    );
  });

  test('keeps the corrections that it had while untitled, which the next untitled one does not inherit', async () => {
    const directory = createTempDirectory({ 'new.txt': TEXT });
    const window = await EditorWindow.startWithFile(directory, 'untitled:Untitled-1', TEXT);
    await window.runCommand('discourse.accept', 'because');
    await window.close();
    expect(await getConfirmedLines(await window.openFile('new.txt', TEXT))).toEqual([0]);
    expect(await getStaleMessages(await window.openFile('untitled:Untitled-1', OTHER_TEXT))).toEqual([]);
  });
});
