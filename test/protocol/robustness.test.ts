import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Range } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { parseLens } from '../../server/src/formats/lens/parser';
import { CLI_PATH, createTempDirectory, runCli } from '../support/command';
import { EditorWindow } from '../support/editor-window';
import { ENGLISH_EXAMPLE } from '../support/english';
import { getPropertyTestOptions } from '../support/property-test-options';
import { createToyCorpus } from '../support/toy-corpora';

const KILL_HOOK_URL = pathToFileURL('test/support/kill-hook.ts').href;
const SENTENCE = 'Ann left early, because the baker sang a song.';
const ACTION_ARBITRARY = fc.record({
  relativeOffset: fc.double({ min: 0, max: 1, noNaN: true }),
  length: fc.constantFrom(0, 1, 30, 5000),
  text: fc.constantFrom('', ' ', '\n\n', '. ', ' because it broke', '😀', '\r\n', ENGLISH_EXAMPLE),
  followUp: fc.constantFrom('none', 'request', 'reconfigure', 'reopen'),
});

test('after any burst of edits, requests and changes of settings, the labels equal those of a new server', async () => {
  const directory = createTempDirectory({});
  const [editedWindow, referenceWindow] = await Promise.all([
    EditorWindow.start(directory),
    EditorWindow.start(directory),
  ]);
  await fc.assert(
    fc.property(fc.array(ACTION_ARBITRARY, { minLength: 3, maxLength: 12 }), async (actions) => {
      const document = TextDocument.create('', '', 0, ENGLISH_EXAMPLE.repeat(3));
      await editedWindow.openFile('a.txt', document.getText());
      const pendingRequests: Promise<unknown>[] = [];
      for (const { relativeOffset, length, text, followUp } of actions) {
        const start = Math.floor(relativeOffset * document.getText().length);
        const range = Range.create(document.positionAt(start), document.positionAt(start + length));
        TextDocument.update(document, [{ range, text }], 0);
        await editedWindow.edit(range, text);
        if (followUp === 'request') {
          pendingRequests.push(editedWindow.getView(), editedWindow.getHover(range.start.line, 0));
        }
        if (followUp === 'reconfigure') {
          await editedWindow.configure({ language: 'pt' }).then(() => editedWindow.configure({}));
        }
        if (followUp === 'reopen') {
          await editedWindow.close().then(() => editedWindow.openFile('a.txt', document.getText()));
        }
      }
      await referenceWindow.openFile('a.txt', document.getText());
      const getFinalState = async (window: EditorWindow) => [
        await window.getDiagnostics(),
        { ...(await window.getView()), version: 0 },
      ];
      const [actual, expected] = await Promise.all([
        getFinalState(editedWindow),
        getFinalState(referenceWindow),
        ...pendingRequests,
      ]);
      expect(actual).toEqual(expected);
      await Promise.all([editedWindow.close(), referenceWindow.close()]);
    }),
    getPropertyTestOptions(12),
  );
});

test('a server that is killed while it writes corrections loses no earlier correction', async () => {
  const directory = createTempDirectory({});
  const path = join(directory, '.discourse/annotations/a.txt.lens');
  const cursorTexts = ['because cyclists', 'The crossing', 'which was'];
  const firstWindow = await EditorWindow.startWithFile(directory, 'a.txt', ENGLISH_EXAMPLE);
  await firstWindow.runCommand('discourse.accept', 'The mayor');
  for (const [eventIndex, cursorText] of cursorTexts.entries()) {
    const before = readFileSync(path, 'utf8').match(/^!.*/gm) ?? [];
    const window = await EditorWindow.startWithFile(directory, 'a.txt', ENGLISH_EXAMPLE);
    let eventCount = 0;
    const watcher = watch(
      join(path, '..'),
      (_, file) => file?.endsWith('.tmp') && eventCount++ === eventIndex && window.server.kill('SIGKILL'),
    );
    const exit = once(window.server, 'exit');
    window.runCommand('discourse.accept', cursorText).catch(() => undefined);
    expect(await exit).toEqual([null, 'SIGKILL']);
    watcher.close();
    const after = readFileSync(path, 'utf8');
    expect([parseLens(after).errors, after.split('\n')]).toEqual([[], expect.arrayContaining(before)]);
  }
  await firstWindow.runCommand('discourse.accept', 'They know');
  expect(await firstWindow.getLabelAt('They know')).toContain('✓');
});

test('training that is killed at any step of writing leaves a loadable model', () => {
  const cwd = createTempDirectory({
    ...createToyCorpus('en', ['NS why', 'NS despite'], 1),
    'new.lens': '= Ann left early,\n= because the baker sang a song. | NS other\n',
  });
  runCli(['train', 'corpus', '--out', 'old', '--from-scratch'], { cwd });
  const labels: (string | undefined)[] = [];
  for (let index = 0; ; index++) {
    const output = `out-${index}`;
    cpSync(join(cwd, 'old'), join(cwd, output), { recursive: true });
    const { signal, status } = spawnSync(
      process.execPath,
      [
        '--import',
        KILL_HOOK_URL,
        CLI_PATH,
        'train',
        'new.lens',
        '--out',
        output,
        '--force',
        '--from-scratch',
      ],
      { cwd, env: { ...process.env, KILL_POINT_INDEX: String(index) } },
    );
    if (status === 0) break;
    expect(signal).toBe('SIGKILL');
    const { stdout } = runCli(['analyze', '-', '--model', output], { cwd, input: SENTENCE });
    labels.push(/← 2 +(\w+)/.exec(stdout)?.[1]);
  }
  // The old model is used up to one kill point, and the new model after it.
  expect(labels.join(' ')).toMatch(/^(why )+other( other)*$/);
}, 300_000);

test.skipIf(!existsSync('/bin/bash'))('a write error during training keeps the old model', () => {
  const cwd = createTempDirectory(createToyCorpus('en', ['NS why', 'NS despite'], 2));
  runCli(['train', 'corpus/0.lens', '--out', 'out', '--from-scratch'], { cwd });
  const before = readFileSync(join(cwd, 'out/model.json'), 'utf8');
  const { status, stderr } = spawnSync(
    '/bin/bash',
    [
      '-c',
      'ulimit -f 2; exec "$@"',
      '-',
      process.execPath,
      CLI_PATH,
      'train',
      'corpus',
      '--out',
      'out',
      '--force',
    ],
    { cwd, encoding: 'utf8' },
  );
  expect([status, stderr, readFileSync(join(cwd, 'out/model.json'), 'utf8')]).toEqual([
    1,
    expect.stringMatching(/discourse-lens: .*weights-/),
    before,
  ]);
  expect(
    runCli(['analyze', '-', '--model', 'out'], {
      cwd,
      input: SENTENCE,
    }).stdout,
  ).toContain('why');
});
