import { expect, test } from 'vitest';
import { WorkDoneProgress } from 'vscode-languageserver';
import type { ShowHitsParams } from '../../server/src/protocol/search-messages';
import { createTempDirectory } from '../support/command';
import { RS3 } from '../support/corpus-files';
import { EditorWindow, type WindowOptions } from '../support/editor-window';

const FILES = { 'a.txt': 'Saved text.', 'b.txt': 'They left because it was late.', 'gold/c.rs3': RS3 };
const UNSAVED_TEXT = 'We stayed at home, and slept for most of the day because it was raining.';

const startWindow = (options?: WindowOptions) =>
  EditorWindow.startWithFile(createTempDirectory(FILES), 'a.txt', UNSAVED_TEXT, options);

test('lists the hits of unsaved and closed texts, and of annotated files', async () => {
  const window = await startWindow();
  const results: ShowHitsParams[] = [];
  window.connection.onRequest('discourse/showHits', (params: ShowHitsParams) => void results.push(params));
  await window.runCommand('discourse.search', '', /All texts/, 'connective:because');
  await window.runCommand('discourse.search', '', /All annotated/, /class:causal/);
  expect(window.messages).toEqual([]);
  expect(results).toMatchObject([
    {
      summary: '2 hit(s) for connective:because',
      hits: [
        { uri: window.getUri('a.txt'), position: window.findRange('because').start },
        { uri: window.getUri('b.txt'), excerpt: 'They left ‖ because it was late.', highlight: [12, 19] },
      ],
    },
    { hits: [{ uri: window.getUri('gold/c.rs3'), position: { line: 6 } }] },
  ]);
});

test('another editor gets a picker; an untrusted workspace offers only the open document', async () => {
  const window = await startWindow({ untrusted: true });
  await window.runCommand('discourse.search', '', 'connective:because', /because/);
  expect(window.pickRequests.at(-1)?.title).toBe('1 hit(s) for connective:because');
  expect(window.shownUris).toEqual([window.uri]);
});

test('a pathological regular expression blocks no other request, and can be cancelled', async () => {
  const window = await startWindow();
  const { promise: isSearching, resolve } = Promise.withResolvers<string>();
  window.connection.onRequest('window/workDoneProgress/create', ({ token }: { token: string }) => {
    window.connection.onProgress(WorkDoneProgress.type, token, (progress) => {
      if (progress.kind === 'report' && progress.message === 'searching') resolve(token);
    });
  });
  const command = window.executeCommand('discourse.search', {
    uri: window.uri,
    scope: 'document',
    query: 'text:^(.*.*)*x$',
  });
  const token = await isSearching;
  expect(await window.getLabelAt('because')).toBeDefined();
  await window.connection.sendNotification('window/workDoneProgress/cancel', { token });
  await command;
  expect([window.messages, window.pickRequests]).toEqual([[], []]);
});

test('blind mode refuses to search', async () => {
  const window = await startWindow();
  await window.configure({ blind: true });
  await window.runCommand('discourse.search');
  expect(window.messages).toEqual([expect.stringContaining('discourse.blind')]);
});
