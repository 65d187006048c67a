import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FileChangeType } from 'vscode-languageserver';
import type { TreeContent } from '../../server/src/protocol/structure-messages';
import { listTrainingAnnotations } from '../../server/src/storage/annotations/training-annotations';
import { WorkspaceStorage } from '../../server/src/storage/workspace-storage';
import { createTempDirectory } from '../support/command';
import { EditorWindow } from '../support/editor-window';

const LAST_SENTENCE = ' The zebra resigned because the salary was low.';
const TEXT = `We stayed at home because it was raining.${LAST_SENTENCE}\n`;
const POLL_OPTIONS = { timeout: 20_000 };

const runGit = (directory: string, ...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], {
    cwd: directory,
    encoding: 'utf8',
    stdio: 'pipe',
  });
const getLensPath = (directory: string, annotator: string, name = 'a.txt') =>
  join(directory, '.discourse/annotators', annotator, `${name}.lens`);
const readLensFile = (...args: Parameters<typeof getLensPath>) => readFileSync(getLensPath(...args), 'utf8');

async function startAnnotator(directory: string, settings: object, text = TEXT) {
  const window = await EditorWindow.start(directory);
  await window.configure(settings);
  return window.openFile('a.txt', text);
}

function commitAll(directory: string) {
  runGit(directory, 'add', '-A');
  runGit(directory, 'commit', '-m', 'test');
}

async function getProgress(window: EditorWindow) {
  const { content } = await window.connection.sendRequest<{
    content: { title: string; documents: { name: string; summary: string }[] }[];
  }>('discourse/progress', {});
  return content.flatMap(({ title, documents }) =>
    documents.map(({ name, summary }) => `${title} ${name} ${summary}`),
  );
}

test('each name has its own annotations, and those without a name stay where they are', async () => {
  const directory = createTempDirectory({ 'a.txt': TEXT, 'b.txt': 'Nobody came.', 'notes.md': 'Hello.' });
  const window = await startAnnotator(directory, {});
  await window.runCommand('discourse.chooseRelation', 'because it', 'unnamed');
  const unnamedPath = join(directory, '.discourse/annotations/a.txt.lens');
  const unnamedContent = readFileSync(unnamedPath, 'utf8');
  for (const annotator of ['first', 'second']) {
    await window.configure({ annotator });
    expect(await window.getLabelAt('because it')).not.toContain('✓');
    await window.runCommand('discourse.chooseRelation', 'because it', annotator);
    expect(readLensFile(directory, annotator)).toContain(annotator);
  }
  expect((await window.getView()).status).toMatchObject({ annotator: 'second' });
  await window.configure({ annotator: 'FIRST' });
  expect(await window.getLabelAt('because it')).toContain('first ✓');
  expect(await getProgress(window)).toEqual(
    ['first', '(no name)', 'second'].flatMap((name) => [
      `${name} a.txt in progress · 1 unit, 1 relation`,
      `${name} b.txt not started`,
    ]),
  );
  const storage = new WorkspaceStorage(directory);
  expect(listTrainingAnnotations(storage, storage.getAnnotations('first'))).toEqual([
    getLensPath(directory, 'first'),
  ]);
  expect(listTrainingAnnotations(storage, storage.getAnnotations('third'))).toEqual([unnamedPath]);
  await window.runCommand('discourse.undo');
  expect([existsSync(getLensPath(directory, 'first')), existsSync(getLensPath(directory, 'second'))]).toEqual(
    [false, true],
  );
  await window.configure({});
  expect(await window.getLabelAt('because it')).toContain('unnamed ✓');
  expect(readFileSync(unnamedPath, 'utf8')).toBe(unnamedContent);
});

test('an invalid name is reported, and nothing is written', async () => {
  const directory = createTempDirectory({ 'a.txt': TEXT });
  const window = await startAnnotator(directory, {});
  for (const annotator of ['../other', '..', 'a/b', 'a\\b', 'name.', 'NUL', 'two words', 'x'.repeat(51)]) {
    await window.configure({ annotator });
    await window.runCommand('discourse.accept', 'because it');
    expect(window.messages.at(-1)).toContain(`${JSON.stringify(annotator)} is not a valid name`);
    expect(await window.getLabelAt('because it')).toBeDefined();
  }
  expect(existsSync(join(directory, '.discourse'))).toBe(false);
});

test('two clones merge without a conflict, although one renames the document and the other annotates it', async () => {
  const first = createTempDirectory({ 'a.txt': TEXT });
  const second = createTempDirectory({});
  runGit(first, 'init');
  commitAll(first);
  runGit(second, 'clone', first, '.');
  const windows = [
    await startAnnotator(first, { annotator: 'first' }),
    await startAnnotator(second, { annotator: 'second' }),
  ];
  for (const window of windows) {
    await window.runCommand('discourse.markComplete');
    await window.runCommand('discourse.shareAnnotations');
  }
  [first, second].forEach(commitAll);
  runGit(first, 'pull', '--no-rebase', '--no-edit', second);
  await windows[1].runCommand('discourse.chooseRelation', 'because it', 'later-label');
  commitAll(second);

  const content = readLensFile(first, 'second');
  await windows[0].close();
  renameSync(join(first, 'a.txt'), join(first, 'b.txt'));
  await windows[0].connection.sendNotification('workspace/didRenameFiles', {
    files: [{ oldUri: windows[0].getUri('a.txt'), newUri: windows[0].getUri('b.txt') }],
  });
  await expect
    .poll(
      () => runGit(first, 'ls-files', '--others', '--exclude-standard', '.discourse').match(/b\.txt/g),
      POLL_OPTIONS,
    )
    .toHaveLength(2);
  expect(readLensFile(first, 'second', 'b.txt')).toBe(content);
  commitAll(first);
  runGit(first, 'pull', '--no-rebase', '--no-edit', second);
  expect(readLensFile(first, 'second', 'b.txt')).toContain('later-label');
});

test("deleted text leaves the editor's own shared file; another annotator's is unshared and not rewritten", async () => {
  const directory = createTempDirectory({ 'a.txt': TEXT });
  runGit(directory, 'init');
  const window = await startAnnotator(directory, {});
  for (const annotator of ['second', 'first']) {
    await window.configure({ annotator });
    await window.runCommand('discourse.accept', 'because it');
    await window.runCommand('discourse.shareAnnotations');
  }
  const content = readLensFile(directory, 'second');
  await window.replaceText(LAST_SENTENCE, '');
  await window.save();
  await window.connection.sendNotification('workspace/didChangeWatchedFiles', {
    changes: [{ uri: window.uri, type: FileChangeType.Changed }],
  });
  await expect
    .poll(() => runGit(directory, 'ls-files', '--others', '--exclude-standard', '.discourse'), POLL_OPTIONS)
    .toBe('.discourse/annotators/first/a.txt.lens\n');
  expect(readLensFile(directory, 'first')).not.toContain('zebra');
  expect(readLensFile(directory, 'second')).toBe(content);
});

test('a complete document is reopened by undo, and by an edit that adds unconfirmed text', async () => {
  const directory = createTempDirectory({ 'a.txt': TEXT });
  const window = await startAnnotator(directory, { annotator: 'first' });
  await window.runCommand('discourse.chooseRelation', 'because it', 'own-label');
  const partialContent = readLensFile(directory, 'first');
  await window.runCommand('discourse.markComplete');
  expect(window.messages.at(-1)).toMatch(/^Marked complete, with 2 relations and [1-9]\d* senses accepted/);
  expect(await getProgress(window)).toEqual([expect.stringContaining('complete · 4 units, 3 relations')]);
  await window.runCommand('discourse.undo');
  expect(readLensFile(directory, 'first')).toBe(partialContent);

  await window.runCommand('discourse.markComplete');
  await window.replaceText('at home', 'at our home');
  await window.save();
  expect(readLensFile(directory, 'first')).toContain('# status: complete');
  writeFileSync(join(directory, 'a.txt'), `${TEXT}\nNobody knew why.\n`);
  expect(await getProgress(window)).toEqual([expect.stringContaining('edited')]);
  await window.replaceText('low.\n', 'low.\n\nNobody knew why.\n');
  await window.save();
  expect(window.messages.at(-1)).toContain('no longer marked complete');
  expect(await getProgress(window)).toEqual([expect.stringContaining('in progress · 4 units')]);
});

test('completion confirms no sense if the labels show none', async () => {
  const directory = createTempDirectory({ 'a.txt': TEXT });
  const window = await startAnnotator(directory, { annotator: 'first', labels: { show: 'relation' } });
  await window.runCommand('discourse.markComplete');
  expect(await getProgress(window)).toEqual(['first a.txt complete · 4 units, 3 relations']);
});

test('blind mode reveals no prediction in any response, and replaces an earlier draft', async () => {
  const directory = createTempDirectory({ 'a.txt': TEXT });
  const window = await startAnnotator(directory, { annotator: 'first', diagnostics: { threshold: 2 } });
  const collectResponses = async () => [
    await window.getView(),
    await window.getHover(0, 20),
    await window.getDiagnostics(),
    await window.sendDocumentRequest('documentSymbol'),
    ...(await Promise.all(
      ['tree', 'outline', 'profile'].map((name) =>
        window.connection.sendRequest(`discourse/${name}`, { uri: window.uri, scope: 'document', cursor: 0 }),
      ),
    )),
    readLensFile(directory, 'first'),
  ];
  const prediction = /(?<!be)cause|contingency|elaboration|addition|(?<!100)%/i;
  await window.runCommand('discourse.annotate');
  for (const response of await collectResponses()) expect(JSON.stringify(response)).toMatch(prediction);
  await window.configure({ annotator: 'first', blind: true, diagnostics: { threshold: 2 } });
  await window.runCommand('discourse.annotate');
  for (const response of await collectResponses()) expect(JSON.stringify(response)).not.toMatch(prediction);

  for (const command of ['discourse.chooseRelation', 'discourse.chooseSense'] as const) {
    await window.runCommand(command, 'because it');
    const [{ options }] = window.pickRequests.splice(0);
    const labels = options.map(({ label }) => label);
    expect(labels.length).toBeGreaterThan(1);
    expect(labels).toEqual(labels.toSorted((a, b) => a.localeCompare(b, 'en')));
    expect(JSON.stringify(options)).not.toMatch(/\d%|shown now/);
  }
});

test('blind mode confirms only what the annotator chose', async () => {
  const directory = createTempDirectory({ 'a.txt': TEXT });
  const window = await startAnnotator(directory, { annotator: 'first', blind: true });
  for (const command of [
    'discourse.accept',
    'discourse.chooseNuclearity',
    'discourse.markComplete',
  ] as const) {
    await window.runCommand(command, 'because it');
    expect(window.messages.at(-1)).toMatch(/choose (?:a relation|the remaining 3 relations) first/);
  }
  await window.executeCommand('discourse.export', { uri: window.uri, format: 'rs3' });
  expect(window.messages.at(-1)).toContain('once every relation is chosen');
  expect(existsSync(getLensPath(directory, 'first'))).toBe(false);

  await window.runCommand('discourse.review', '', / NS$/, / NN$/, / NS$/);
  await window.runCommand('discourse.markComplete');
  expect(window.messages.at(-1)).toMatch(/^Marked complete\. /);
  expect(await getProgress(window)).toEqual(['first a.txt complete · 4 units, 3 relations']);
  expect(readLensFile(directory, 'first').match(/\| \d \w\w/g)).toEqual(['| 1 NS', '| 2 NN', '| 1 NS']);
});

test("the tree of blind mode is not the model's, and its spans can be attached across sentences", async () => {
  const text = 'One came. Two came. Three came. Four came, and sat down.';
  const window = await startAnnotator(createTempDirectory({ 'a.txt': text }), {}, text);
  const getSpans = async () => {
    const { content } = await window.connection.sendRequest<{ content: TreeContent }>('discourse/tree', {
      uri: window.uri,
      scope: 'document',
      cursor: 0,
    });
    return content.figure.relations.map(({ left, right }) => `${left[0]}-${right[1]}`);
  };
  const rightBranching = ['0-4', '1-4', '2-4', '3-4'];
  expect(await getSpans()).not.toEqual(rightBranching);
  await window.configure({ blind: true });
  expect(await getSpans()).toEqual(rightBranching);
  await window.executeCommand('discourse.correct', {
    uri: window.uri,
    correction: { kind: 'attach', span: [3, 3], to: [2, 2] },
  });
  expect(await getSpans()).toEqual(['0-4', '1-4', '2-3', '2-4']);
});
