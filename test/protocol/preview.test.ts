// The server on an engine that is too slow to finish a book during a test.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { CancellationTokenSource, LSPErrorCodes, Range } from 'vscode-languageserver';
import { createTempDirectory } from '../support/command';
import { getFakeServerArguments } from '../support/fake-server';
import { LspClient } from '../support/lsp-client';

const CAPABILITIES = {
  textDocument: { diagnostic: {} },
  workspace: { diagnostics: { refreshSupport: true } },
};
/** Paragraph 300 is on line 600. */
const VIEWPORT = Range.create(596, 0, 604, 0);
const CONNECTIVE = { line: 600, character: 'Ferry 300 was late '.length };
/** For each paragraph. The complete analysis of `paragraphCount` 4000 takes longer than the test timeout. */
const SLOW_DELAY_MS = 20;

async function openBook(paragraphCount = 4000, delayMs = SLOW_DELAY_MS) {
  const paragraphs = Array.from(
    { length: paragraphCount },
    (_, index) =>
      `Ferry ${index} was late because it rained. We waited for an hour in the old café by the river.`,
  );
  const text = paragraphs.join('\n\n');
  const directory = createTempDirectory({ 'a.txt': text });
  const client = new LspClient(
    pathToFileURL(join(directory, 'a.txt')).href,
    join(directory, 'home'),
    getFakeServerArguments(delayMs),
  );
  onTestFinished(() => client.stop());
  const { connection, uri } = client;
  const messages: string[] = [];
  connection.onNotification(
    'window/showMessage',
    ({ message }: { message: string }) => void messages.push(message),
  );
  connection.onRequest('window/showMessageRequest', () => null);
  connection.onRequest('workspace/diagnostic/refresh', () => null);
  await client.initialize(CAPABILITIES, { drawsLabels: true, hasPicker: true }, [
    pathToFileURL(directory).href,
  ]);
  await client.open(text);
  return {
    client,
    messages,
    readAnnotations: () => readFileSync(join(directory, '.discourse/annotations/a.txt.lens'), 'utf8'),
    getLabels: async () =>
      (await client.getView(CONNECTIVE, VIEWPORT)).labels
        .filter(({ position }) => position.line === CONNECTIVE.line)
        .map(({ text }) => text),
    executeCommand: (command: string, token = new CancellationTokenSource().token) =>
      connection.sendRequest(
        'workspace/executeCommand',
        { command, arguments: [{ uri, range: { start: CONNECTIVE, end: CONNECTIVE } }] },
        token,
      ),
  };
}

test('labels, hovers, diagnostics and corrections work on the viewport before the book is analysed', async () => {
  const { client, getLabels, executeCommand, readAnnotations } = await openBook();
  expect(await getLabels()).toEqual(['← elaboration', '← cause · Reason', '↔ list? · Conjunction']);
  expect(await client.getHover(CONNECTIVE.line, CONNECTIVE.character)).toContain('**causal-cause** 90%');
  expect((await client.getDiagnostics()).map(({ range }) => range.start.line)).toEqual([
    594, 596, 598, 600, 602, 604, 606,
  ]);
  await executeCommand('discourse.accept');
  expect((await getLabels())[1]).toBe('← cause ✓ · Reason');
  expect(readAnnotations()).toContain('? Ferry 300 was late\n! because it rained. | NS causal-cause\n');
});

test('a choice made on a preview applies to its boundary after the complete analysis replaces the preview', async () => {
  const { client, getLabels, executeCommand, readAnnotations } = await openBook(400, 10);
  const refreshed = new Promise((resolve) => client.connection.onNotification('discourse/refresh', resolve));
  client.connection.onRequest('discourse/pick', () => refreshed.then(() => 'custom'));
  await getLabels();
  await executeCommand('discourse.chooseRelation');
  expect(readAnnotations()).toContain('? Ferry 300 was late\n! because it rained. | NS custom\n');
  expect((await client.getDiagnostics()).at(0)?.range.start.line).toBe(0);
});

test('an edit aborts the analysis that a request waits for', async () => {
  const { client, getLabels } = await openBook();
  const outline = client.connection.sendRequest('discourse/outline', { uri: client.uri });
  await getLabels();
  await client.edit(Range.create(0, 0, 8000, 0), 'The ferry was late because it rained in the night.');
  expect(await outline).toMatchObject({ version: 2 });
});

test('a cancelled request or command fails without a message', async () => {
  const { client, messages, getLabels, executeCommand } = await openBook();
  const source = new CancellationTokenSource();
  const results = Promise.allSettled([
    client.connection.sendRequest('discourse/outline', { uri: client.uri }, source.token),
    executeCommand('discourse.annotate', source.token),
  ]);
  await getLabels();
  source.cancel();
  const cancelled = { reason: { code: LSPErrorCodes.RequestCancelled } };
  expect([await results, messages]).toMatchObject([[cancelled, cancelled], []]);
});
