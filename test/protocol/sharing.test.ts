import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FileChangeType } from 'vscode-languageserver';
import { createTempDirectory } from '../support/command';
import { EditorWindow } from '../support/editor-window';

const PUBLIC_TEXT = 'We stayed at home because it was raining. The old café was closed all day.\n';
const PRIVATE_SENTENCE = 'The zebra resigned because the salary was low.';
const MIXED_TEXT = `${PUBLIC_TEXT.trim()} ${PRIVATE_SENTENCE}\n`;
const POLL_OPTIONS = { timeout: 20_000 };

async function createRepository(files: Record<string, string>, { init = true } = {}) {
  const directory = createTempDirectory(files);
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: directory, encoding: 'utf8', stdio: 'pipe' });
  if (init) git('init');
  const window = await EditorWindow.start(directory);
  const correct = async (name: string, text = files[name]) =>
    (await window.openFile(name, text)).runCommand('discourse.accept', 'because');
  const share = (name: string) =>
    window.executeCommand('discourse.shareAnnotations', { uri: window.getUri(name) });
  /** What `git add -A` would put in the index below `.discourse`. */
  const listStaged = () =>
    git('ls-files', '-z', '--cached', '--others', '--exclude-standard', '.discourse')
      .split('\0')
      .filter(Boolean);
  const readStaged = () =>
    listStaged()
      .map((name) => readFileSync(join(directory, name), 'utf8'))
      .join();
  const notifyChange = (name: string, type: FileChangeType) =>
    window.connection.sendNotification('workspace/didChangeWatchedFiles', {
      changes: [{ uri: window.getUri(name), type }],
    });
  return { directory, git, window, correct, share, listStaged, readStaged, notifyChange };
}

test('nothing is staged by default, and the user is notified once', async () => {
  const files = { 'a.txt': PUBLIC_TEXT, 'drafts/b.txt': MIXED_TEXT, 'nested/c.txt': MIXED_TEXT };
  const { directory, git, window, correct, listStaged } = await createRepository(files, { init: false });
  execFileSync('git', ['init', 'nested'], { cwd: directory, stdio: 'pipe' });
  symlinkSync('drafts/b.txt', join(directory, 'link.txt'));
  for (const name of [...Object.keys(files), 'link.txt', 'untitled:Untitled-1']) {
    await correct(name, MIXED_TEXT);
  }
  mkdirSync(join(directory, '.discourse/models/one'), { recursive: true });
  writeFileSync(join(directory, '.discourse/models/one/report.md'), PRIVATE_SENTENCE);
  // The repository and its ignore rules come after the corrections.
  git('init');
  writeFileSync(join(directory, '.gitignore'), '/drafts/\n');
  expect([listStaged(), window.notifications.length]).toEqual([[], 1]);
});

test('sharing a directory excludes ignored, linked, nested, untitled, deleted and later documents', async () => {
  const privateNames = ['drafts/b.txt', 'nested/c.txt', 'deleted.txt'];
  const { directory, window, correct, share, listStaged } = await createRepository({
    '.gitignore': '/drafts/\n',
    'notes/[a] é.txt': PUBLIC_TEXT,
    ...Object.fromEntries(privateNames.map((name) => [name, PRIVATE_SENTENCE])),
  });
  execFileSync('git', ['init', 'nested'], { cwd: directory, stdio: 'pipe' });
  symlinkSync('drafts/b.txt', join(directory, 'link.txt'));
  symlinkSync('drafts', join(directory, 'linked'));
  await correct('notes/[a] é.txt');
  for (const name of [...privateNames, 'link.txt', 'linked/b.txt', 'untitled:Untitled-1']) {
    await correct(name, PRIVATE_SENTENCE);
  }
  rmSync(join(directory, 'deleted.txt'));
  await share('.');
  writeFileSync(join(directory, 'later.txt'), PRIVATE_SENTENCE);
  await correct('later.txt', PRIVATE_SENTENCE);
  expect(listStaged()).toEqual(['.discourse/annotations/notes/[a] é.txt.lens']);
  await share('drafts/b.txt');
  expect(window.messages.at(-1)).toContain('stay local');
  await window.executeCommand('discourse.unshareAnnotations', { uri: window.getUri('notes') });
  expect(listStaged()).toEqual([]);
});

test('a committed annotation file gets no more text once its document is ignored', async () => {
  const { directory, git, window, correct, share, readStaged } = await createRepository({
    'a.txt': PUBLIC_TEXT,
  });
  await correct('a.txt');
  await share('a.txt');
  git('add', '-A');
  git('rm', '--cached', 'a.txt');
  writeFileSync(join(directory, '.gitignore'), '/a.txt\n');
  await window.replaceText('all day.', `all day. ${PRIVATE_SENTENCE}`);
  await window.save();
  await window.runCommand('discourse.accept', 'because the salary');
  expect(window.messages.at(-1)).toContain('git rm --cached');
  expect(readStaged()).toContain('because it was raining');
  expect(readStaged()).not.toMatch(/zebra|salary/);
});

test.each([
  ['untitled:Untitled-1', '_untitled_/Untitled-1'],
  ['link.txt', 'link.txt'],
  ['linked/b.txt', 'linked/b.txt'],
  ['nested/c.txt', 'nested/c.txt'],
])('a tracked annotation file gets no text of the private document %s', async (name, storedName) => {
  const annotationPath = `.discourse/annotations/${storedName}.lens`;
  const { directory, git, window, correct, readStaged } = await createRepository({
    '.gitignore': '/drafts/\n',
    'drafts/b.txt': PRIVATE_SENTENCE,
    'nested/c.txt': PRIVATE_SENTENCE,
    [annotationPath]: '# discourse-lens 1\n',
  });
  git('init', 'nested');
  git('add', '--force', annotationPath);
  symlinkSync('drafts/b.txt', join(directory, 'link.txt'));
  symlinkSync('drafts', join(directory, 'linked'));
  await correct(name, PRIVATE_SENTENCE);
  expect(readStaged()).not.toContain('zebra');
  expect(window.messages.at(-1)).toContain('git rm --cached');
});

test('a sharing rule that outlived its annotation file does not expose a document that is ignored later', async () => {
  const { directory, window, correct, share, listStaged } = await createRepository({ 'a.txt': MIXED_TEXT });
  await correct('a.txt');
  await share('a.txt');
  await window.runCommand('discourse.withdraw', 'because');
  writeFileSync(join(directory, '.gitignore'), '/a.txt\n');
  await window.runCommand('discourse.accept', 'because the salary');
  expect([await window.getLabelAt('because the salary'), listStaged()]).toEqual([
    expect.stringContaining('✓'),
    [],
  ]);
});

test('a tracked file that cannot be updated does not prevent pruning the other shared files', async () => {
  const { directory, git, window, correct, share, readStaged } = await createRepository({
    'a.txt': PUBLIC_TEXT,
    'b.txt': PRIVATE_SENTENCE,
  });
  for (const name of ['a.txt', 'b.txt']) await correct(name);
  await share('.');
  git('add', '.discourse');
  window.stop();
  writeFileSync(join(directory, '.gitignore'), '/a.txt\n');
  for (const name of ['a.txt', 'b.txt']) writeFileSync(join(directory, name), 'Nothing is left.\n');
  await EditorWindow.start(directory);
  await expect.poll(readStaged, POLL_OPTIONS).not.toContain('zebra');
});

test.each(['in the editor', 'by another program', 'while no editor runs', 'by discarding the buffer'])(
  'a sentence that is removed %s is removed from the shared file',
  async (scenario) => {
    const { directory, window, correct, share, readStaged, notifyChange } = await createRepository({
      'a.txt': MIXED_TEXT,
    });
    await correct('a.txt');
    await window.runCommand('discourse.accept', 'because the salary');
    await share('a.txt');
    expect(readStaged()).toContain('zebra');
    if (scenario === 'in the editor') {
      await window.replaceText(` ${PRIVATE_SENTENCE}`, '');
      await window.save();
    } else if (scenario === 'by discarding the buffer') {
      writeFileSync(join(directory, 'a.txt'), PUBLIC_TEXT);
      await window.close();
    } else {
      const watcher = scenario === 'by another program' ? window : undefined;
      if (watcher) await window.close();
      else window.stop();
      writeFileSync(join(directory, 'a.txt'), PUBLIC_TEXT);
      await (watcher ? notifyChange('a.txt', FileChangeType.Changed) : EditorWindow.start(directory));
    }
    await expect.poll(readStaged, POLL_OPTIONS).not.toMatch(/zebra|salary/);
    expect(readStaged()).toContain('! because it was raining.');
    expect(readFileSync(join(directory, '.discourse/local/a.txt.state'), 'utf8')).toContain('salary');
  },
);

test.each(['.gitignore', 'a.txt'])(
  'a shared document that is ignored or deleted later is local again (%s)',
  async (name) => {
    const { directory, correct, share, listStaged, notifyChange } = await createRepository({
      'a.txt': MIXED_TEXT,
    });
    await correct('a.txt');
    await share('a.txt');
    expect(listStaged()).toHaveLength(1);
    if (name === 'a.txt') rmSync(join(directory, name));
    else writeFileSync(join(directory, name), 'a.txt\n');
    await notifyChange(name, name === 'a.txt' ? FileChangeType.Deleted : FileChangeType.Created);
    await expect.poll(listStaged, POLL_OPTIONS).toEqual([]);
  },
);

test('a shared near-duplicate of a private document contains only its own text', async () => {
  const files = { '.gitignore': 'private.txt\n', 'private.txt': MIXED_TEXT, 'a.txt': PUBLIC_TEXT };
  const { window, correct, share, readStaged } = await createRepository(files);
  await correct('private.txt');
  await window.runCommand('discourse.accept', 'because the salary');
  await (await window.openFile('a.txt', PUBLIC_TEXT)).getView();
  await share('a.txt');
  expect(readStaged()).toContain('! because it was raining.');
  expect(readStaged()).not.toMatch(/zebra|salary|private/);
});

test('files of release 0.1.0 that git tracks stay tracked, and the others become local', async () => {
  const content = '# discourse-lens 1\n\n? We stayed at home\n! because it was raining. | NS mine\n';
  const directory = createTempDirectory({
    'a.txt': PUBLIC_TEXT,
    '.discourse/.gitignore': '/corpora/\n/mine/\n',
    '.discourse/annotations/a.txt.lens': content,
    '.discourse/annotations/b.txt.lens': content,
  });
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: directory, encoding: 'utf8', stdio: 'pipe' });
  git('init');
  git('add', 'a.txt', '.discourse/annotations/a.txt.lens');
  const window = await EditorWindow.startWithFile(directory, 'a.txt', PUBLIC_TEXT);
  expect(await window.getLabelAt('because')).toContain('mine ✓');
  git('add', '-A');
  expect(git('ls-files', '.discourse')).toBe('.discourse/annotations/a.txt.lens\n');
  expect(readFileSync(join(directory, '.discourse/.gitignore'), 'utf8')).toMatch(
    /\n\*\n!\*\/\n\/corpora\/\n\/mine\/\n$/,
  );
  await window.executeCommand('discourse.unshareAnnotations', { uri: window.uri });
  expect(window.messages.at(-1)).toContain('git rm --cached');
});
