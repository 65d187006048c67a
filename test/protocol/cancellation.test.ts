import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CancellationTokenSource, LSPErrorCodes, WorkDoneProgress } from 'vscode-languageserver';
import { createTempDirectory } from '../support/command';
import { getFakeServerArguments } from '../support/fake-server';
import { LspClient, START_POSITION } from '../support/lsp-client';
import { createToyCorpus } from '../support/toy-corpora';

const CANCELLED = { code: LSPErrorCodes.RequestCancelled };
const BUSY_WORKER_ARGUMENTS = ['--import', pathToFileURL('test/support/busy-worker-hook.ts').href];

async function openWorkspace(nodeArguments: string[] = []) {
  const directory = createTempDirectory(createToyCorpus('en', ['NS why', 'NS despite']));
  const homeDirectory = createTempDirectory({});
  const uri = pathToFileURL(join(directory, 'a.txt')).href;
  const client = new LspClient(uri, homeDirectory, [...nodeArguments, ...getFakeServerArguments()]);
  onTestFinished(() => client.stop());
  const { connection } = client;
  const messages: string[] = [];
  const progressKinds: string[] = [];
  const recordMessage = ({ message }: { message: string }) => void messages.push(message);
  connection.onNotification('window/showMessage', recordMessage);
  connection.onRequest('window/showMessageRequest', recordMessage);
  connection.onRequest('window/workDoneProgress/create', ({ token }: { token: string }) => {
    connection.onProgress(WorkDoneProgress.type, token, ({ kind }) => void progressKinds.push(kind));
  });
  await client.initialize({ window: { workDoneProgress: true } }, {}, [pathToFileURL(directory).href]);
  await client.configure({ training: { corpora: ['corpus'] } });
  await client.open('The baker stayed at home, because it was raining.');
  const startCommand = (command: string) => {
    const source = new CancellationTokenSource();
    const params = { command, arguments: [{ uri, format: 'json' }] };
    return { source, response: connection.sendRequest('workspace/executeCommand', params, source.token) };
  };
  return { client, directory, homeDirectory, messages, progressKinds, startCommand };
}

const waitUntil = (condition: () => boolean) => vi.waitUntil(condition, { timeout: 30_000, interval: 5 });

test.each(['discourse.retrain', 'discourse.export', 'discourse.experiment'])(
  'cancelling %s terminates its worker thread and writes nothing',
  async (command) => {
    const { client, directory, homeDirectory, messages, progressKinds, startCommand } =
      await openWorkspace(BUSY_WORKER_ARGUMENTS);
    const heartbeatPath = join(homeDirectory, 'heartbeat');
    const { source, response } = startCommand(command);
    await waitUntil(() => existsSync(heartbeatPath));
    source.cancel();
    await expect(response).rejects.toMatchObject(CANCELLED);

    const heartbeatCount = statSync(heartbeatPath).size;
    expect(await client.getHover(0, 30)).toContain('causal-cause');
    expect(statSync(heartbeatPath).size).toBe(heartbeatCount);
    expect([messages, progressKinds]).toEqual([[], ['begin', 'end']]);
    const paths = readdirSync(directory, { recursive: true, encoding: 'utf8' });
    expect(paths.filter((path) => !/^corpus|^\.discourse(?:.\.gitignore)?$/.test(path))).toEqual([]);
  },
);

test('a retraining that is cancelled midway adds no model, and the next one succeeds', async () => {
  const { directory, messages, progressKinds, startCommand } = await openWorkspace();
  const { source, response } = startCommand('discourse.retrain');
  await waitUntil(() => progressKinds.includes('report'));
  source.cancel();
  await expect(response).rejects.toMatchObject(CANCELLED);

  await startCommand('discourse.retrain').response;
  expect(messages).toEqual([expect.stringContaining('Trained on 12 documents')]);
  expect(readdirSync(join(directory, '.discourse/models')).filter((name) => /^\d/.test(name))).toHaveLength(
    1,
  );
});

test('after its analysis is cancelled, a document is analysed by the next request', async () => {
  const client = new LspClient(undefined, undefined, getFakeServerArguments(200));
  onTestFinished(() => client.stop());
  await client.initialize();
  await client.open('We stayed at home because it was raining.');
  const getOutline = (token = new CancellationTokenSource().token) =>
    client.connection.sendRequest('discourse/outline', { uri: client.uri }, token);
  await getOutline();
  const paragraphs = Array.from(
    { length: 10 },
    (_, index) => `Ferry ${index} was late because it rained.\n\n`,
  );
  await client.edit({ start: START_POSITION, end: START_POSITION }, paragraphs.join(''));

  const source = new CancellationTokenSource();
  const response = getOutline(source.token);
  // Requests start in order, so the analysis is running when this one resolves.
  await client.connection.sendRequest('discourse/languages', {});
  source.cancel();
  await expect(response).rejects.toMatchObject(CANCELLED);
  expect(await client.getHover(0, 20)).toContain('Ferry 0 was late');
});
