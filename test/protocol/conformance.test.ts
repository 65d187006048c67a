// LSP 3.17: the lifecycle, and results for clients that declare few capabilities.
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  type ApplyWorkspaceEditParams,
  type ClientCapabilities,
  type Command,
  ErrorCodes,
  type InitializeResult,
  Range,
  SymbolKind,
} from 'vscode-languageserver';
import { createTempDirectory } from '../support/command';
import { getFakeServerArguments } from '../support/fake-server';
import { LspClient, START_POSITION } from '../support/lsp-client';

const SENTENCE = 'We stayed at home because it was raining.';
const CODE_ACTION_PARAMS = { range: Range.create(0, 20, 0, 20), context: { diagnostics: [] } };
const LENS_LINE = '? We stayed at home';

function startClient(uri?: string): LspClient {
  const client = new LspClient(uri, createTempDirectory({}), getFakeServerArguments());
  onTestFinished(() => client.stop());
  return client;
}

/** Declares exactly `capabilities`. */
async function openDocument(capabilities: ClientCapabilities, text = SENTENCE, uri?: string) {
  const client = startClient(uri);
  const params = { processId: null, rootUri: null, capabilities };
  const result = await client.connection.sendRequest<InitializeResult>('initialize', params);
  await client.open(text);
  return { client, serverCapabilities: result.capabilities };
}

async function exitServer({ server, connection }: LspClient): Promise<unknown> {
  const [[exitCode]] = await Promise.all([
    once(server, 'exit') as Promise<unknown[]>,
    connection.sendNotification('exit'),
  ]);
  return exitCode;
}

async function expectRequestsToFail({ connection, uri }: LspClient, methods: string[], code: number) {
  for (const method of methods) {
    const params = { textDocument: { uri }, position: START_POSITION, capabilities: {} };
    await expect(connection.sendRequest(method, params), method).rejects.toMatchObject({ code });
  }
}

describe('the lifecycle', () => {
  const methods = ['textDocument/hover', 'discourse/languages', 'unknown/method', 'shutdown'];

  test('before initialize, requests fail and notifications are dropped', async () => {
    const client = startClient();
    await client.open(SENTENCE);
    await expectRequestsToFail(client, methods, ErrorCodes.ServerNotInitialized);
    await client.initialize();
    expect(await client.getHover(0, 0)).toBeUndefined();
  });

  test('a second initialize fails, and the server continues', async () => {
    const { client } = await openDocument({});
    await expectRequestsToFail(client, ['initialize'], ErrorCodes.InvalidRequest);
    await expectRequestsToFail(client, ['unknown/method', '$/unknown'], ErrorCodes.MethodNotFound);
    expect(await client.getHover(0, 0)).toContain('causal-cause');
    expect(await exitServer(client)).toBe(1);
  });

  test('after shutdown, requests fail and the exit code is 0', async () => {
    const { client } = await openDocument({});
    expect(await client.connection.sendRequest('shutdown')).toBeNull();
    await expectRequestsToFail(client, [...methods, 'initialize'], ErrorCodes.InvalidRequest);
    expect(await exitServer(client)).toBe(0);
  });

  test('exit before initialize has the exit code 1', async () => {
    expect(await exitServer(startClient())).toBe(1);
  });
});

test.each<[string[] | undefined, string, string]>([
  [undefined, 'plaintext', '\nNucleus: '],
  [['plaintext', 'markdown'], 'plaintext', '\nNucleus: '],
  [['html', 'markdown'], 'markdown', '\n*Nucleus:* '],
])('with contentFormat %j, a hover is %s', async (contentFormat, kind, expectedText) => {
  const { client } = await openDocument({ textDocument: { hover: { contentFormat } } } as ClientCapabilities);
  expect(await client.sendDocumentRequest('hover', { position: START_POSITION })).toMatchObject({
    contents: { kind, value: expect.stringContaining(expectedText) as string },
  });
});

test('symbols are a flat list unless the client declares hierarchical ones', async () => {
  const { client } = await openDocument({});
  expect(await client.sendDocumentRequest('documentSymbol')).toEqual([
    {
      name: SENTENCE,
      kind: SymbolKind.String,
      location: { uri: client.uri, range: Range.create(0, 0, 0, SENTENCE.length) },
    },
  ]);
});

describe('without codeActionLiteralSupport', () => {
  test('code actions are commands that the server executes', async () => {
    const { client, serverCapabilities } = await openDocument({});
    expect(serverCapabilities.codeActionProvider).toBe(true);
    const [command] = await client.sendDocumentRequest<Command[]>('codeAction', CODE_ACTION_PARAMS);
    expect(command).toMatchObject({ title: 'Accept the relation', command: 'discourse.accept' });
    await client.connection.sendRequest('workspace/executeCommand', command);
    expect(await client.getHover(0, 20)).toContain('causal-cause ✓ confirmed');
  });

  test('a line of an annotation file is confirmed through workspace/applyEdit', async () => {
    const { client } = await openDocument(
      { workspace: { applyEdit: true } },
      LENS_LINE,
      'file:///notes/a.lens',
    );
    const edits: unknown[] = [];
    client.connection.onRequest('workspace/applyEdit', ({ edit }: ApplyWorkspaceEditParams) => ({
      applied: edits.push(edit.changes?.[client.uri]) > 0,
    }));
    const [command] = await client.sendDocumentRequest<Command[]>('codeAction', CODE_ACTION_PARAMS);
    await client.connection.sendRequest('workspace/executeCommand', command);
    expect(edits).toMatchObject([[{ newText: '= We stayed at home' }]]);
  });

  test('an annotation file has no code action if the client cannot apply edits', async () => {
    const { client } = await openDocument({}, LENS_LINE, 'file:///notes/a.lens');
    expect(await client.sendDocumentRequest('codeAction', CODE_ACTION_PARAMS)).toEqual([]);
  });
});

test('context.only filters the code actions of an annotation file', async () => {
  const client = startClient('file:///notes/a.lens');
  await client.initialize();
  await client.open(LENS_LINE);
  const getActions = (only: string[]) =>
    client.sendDocumentRequest('codeAction', { ...CODE_ACTION_PARAMS, context: { diagnostics: [], only } });
  expect(await getActions(['quickfix'])).toMatchObject([{ title: 'Confirm this line', kind: 'quickfix' }]);
  expect(await getActions(['source.fixAll'])).toEqual([]);
});
