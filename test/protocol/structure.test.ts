import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  type DocumentSymbol,
  ErrorCodes,
  ResponseError,
  type ShowMessageRequestParams,
} from 'vscode-languageserver';
import type { EduSpan } from '../../server/src/discourse/types';
import type {
  StructureResponse,
  TreeContent,
  TreeParams,
} from '../../server/src/protocol/structure-messages';
import { createTempDirectory } from '../support/command';
import { ENGLISH_EXAMPLE } from '../support/english';
import { getFakeServerArguments } from '../support/fake-server';
import { LspClient, START_POSITION } from '../support/lsp-client';
import { listNonRootSpans } from '../support/trees';

/** Opens `text` in a new workspace. Each of `actionPrefixes` selects an action of one message, by its title. */
async function openWorkspace(text: string, files: Record<string, string> = {}) {
  const directory = createTempDirectory({ 'note.txt': text, ...files });
  const getUri = (name: string) => pathToFileURL(join(directory, name)).href;
  const client = new LspClient(getUri('note.txt'), undefined, getFakeServerArguments());
  onTestFinished(() => client.stop());
  const { connection, uri } = client;
  const [messages, actionPrefixes]: string[][] = [[], []];
  connection.onNotification(
    'window/showMessage',
    ({ message }: { message: string }) => void messages.push(message),
  );
  connection.onRequest('window/showMessageRequest', ({ message, actions = [] }: ShowMessageRequestParams) => {
    messages.push(message);
    const response = actionPrefixes.shift();
    return actions.find(({ title }) => response && title.startsWith(response)) ?? null;
  });
  await client.initialize({}, {}, [getUri('.')]);
  await client.open(text);
  const runCommand = (commandName: string, argument: object = {}) =>
    connection.sendRequest('workspace/executeCommand', {
      command: `discourse.${commandName}`,
      arguments: [{ uri, ...argument }],
    });
  async function getTree(params: Partial<TreeParams> = {}): Promise<TreeContent> {
    const request = { uri, scope: 'document', cursor: 0, compare: false, ...params };
    const response = await connection.sendRequest<StructureResponse<TreeContent>>('discourse/tree', request);
    if ('reason' in response) throw new Error(response.reason);
    return response.content;
  }
  const attach = (span: EduSpan, to: EduSpan) =>
    runCommand('correct', { correction: { kind: 'attach', span, to } });
  const readFile = (name: string) => readFileSync(join(directory, name), 'utf8');
  return {
    connection,
    client,
    folder: directory,
    uriOf: getUri,
    messages,
    answers: actionPrefixes,
    run: runCommand,
    tree: getTree,
    attach,
    read: readFile,
  };
}

const SENTENCE = 'We stayed at home because it was raining.';

test('the tree of a paragraph has its units, numbered as in the document', async () => {
  const { tree: getTree } = await openWorkspace(ENGLISH_EXAMPLE);
  const [documentTree, paragraphTree] = [
    await getTree(),
    await getTree({ scope: 'paragraph', cursor: ENGLISH_EXAMPLE.indexOf('1962') }),
  ];
  const { firstEduIndex: first, units, relations } = paragraphTree.figure;
  expect(units.map(({ text }) => text).join(' ')).toBe(ENGLISH_EXAMPLE.split('\n\n')[2]);
  expect(paragraphTree.ranges).toEqual(documentTree.ranges.slice(first, first + units.length));
  expect(relations).toHaveLength(units.length - 1);
});

test('document symbols put a sentence inside the key sentence of its paragraph', async () => {
  const text = `${SENTENCE} So we read.`;
  const { client } = await openWorkspace(text);
  expect(await client.sendDocumentRequest<DocumentSymbol[]>('documentSymbol')).toMatchObject([
    {
      name: SENTENCE,
      range: { start: START_POSITION, end: { character: text.length } },
      children: [{ name: 'So we read.', detail: 'result' }],
    },
  ]);
});

test('a structure request that overlaps an edit returns the content of the version that it reports', async () => {
  const { client, connection } = await openWorkspace(Array<string>(150).fill(ENGLISH_EXAMPLE).join('\n'));
  const request = { uri: client.uri, scope: 'document', cursor: 0 };
  const requestViews = () =>
    Promise.all([
      client.sendDocumentRequest('documentSymbol'),
      ...['tree', 'outline', 'profile'].map((view) => connection.sendRequest(`discourse/${view}`, request)),
    ]);
  const expectedResponses = await requestViews();
  const responses = requestViews();
  // Requests start in order, so the others are running when this one resolves.
  await client.getHover(0, 0);
  await client.edit({ start: START_POSITION, end: START_POSITION }, `${SENTENCE}\n\n`);
  expect(await responses).toEqual(expectedResponses);
  expect(await requestViews()).not.toEqual(expectedResponses);
});

describe('attaching', () => {
  test('each move to a neighbouring span is applied, or rejected with the tree unchanged', async () => {
    const { tree: getTree, attach, run: runCommand, messages } = await openWorkspace(ENGLISH_EXAMPLE);
    const before = (await getTree()).figure.relations;
    const spans = listNonRootSpans(before);
    let moveCount = 0;
    for (const span of spans) {
      for (const to of spans.filter(([first, last]) => first === span[1] + 1 || last === span[0] - 1)) {
        await attach(span, to);
        const after = (await getTree()).figure.relations;
        const rejection = messages.splice(0).find((message) => !message.startsWith('Corrections are local'));
        if (rejection) {
          expect(rejection).toMatch(/already/);
          expect(after).toEqual(before);
          continue;
        }
        const [left, right] = to[0] < span[0] ? [to, span] : [span, to];
        expect(after[right[0] - 1]).toMatchObject({ left, right });
        moveCount++;
        await runCommand('undo');
      }
    }
    expect(moveCount).toBeGreaterThan(10);
  });

  test('each of several consecutive moves is applied, whatever heights the earlier ones stored', async () => {
    const { tree: getTree, attach } = await openWorkspace(
      'It rained. We stayed in. The cat slept. Tom read. Night fell.',
    );
    for (const [span, to] of [
      [1, 2],
      [2, 3],
      [1, 0],
      [3, 4],
      [2, 1],
      [3, 2],
    ]) {
      await attach([span, span], [to, to]);
      const [left, right] = [Math.min(span, to), Math.max(span, to)];
      expect((await getTree()).figure.relations[left]).toMatchObject({
        left: [left, left],
        right: [right, right],
      });
    }
  });

  test('a client without discourse/pick selects the target from message actions', async () => {
    const {
      tree: getTree,
      attach,
      run: runCommand,
      answers: actionPrefixes,
    } = await openWorkspace('It rained. We stayed in. The cat slept.');
    await attach([1, 1], [2, 2]);
    actionPrefixes.push('← 1 ');
    await runCommand('attach', {
      range: { start: { line: 0, character: 11 }, end: { line: 0, character: 24 } },
    });
    expect((await getTree()).figure.relations[0]).toMatchObject({ left: [0, 0], right: [1, 1] });
  });

  test('a client without window/showMessageRequest gets an error message', async () => {
    const {
      connection,
      run: runCommand,
      messages,
    } = await openWorkspace('It rained. We stayed in. The cat slept.');
    connection.onRequest('window/showMessageRequest', () => new ResponseError(ErrorCodes.MethodNotFound, ''));
    await runCommand('attach', {
      range: { start: { line: 0, character: 11 }, end: { line: 0, character: 24 } },
    });
    expect(messages).toEqual([expect.stringContaining('this editor cannot show')]);
  });
});

describe('an annotated file', () => {
  const createRs3 = (relation: string) => `<rst><header/><body>
    <segment id="1">We stayed at home</segment>
    <segment id="2" parent="1" relname="${relation}">because it was raining.</segment></body></rst>`;

  test('is drawn as it is, and compared on request', async () => {
    const files = {
      'same.rs3': createRs3('causal-result'),
      'other.rs3': createRs3('purpose-goal'),
      'bad.rs3': '<rst>',
    };
    const { tree: getTree, uriOf: getUri } = await openWorkspace(SENTENCE, files);
    const goldTree = await getTree({ uri: getUri('other.rs3') });
    expect(goldTree.analysisId).toBeUndefined();
    expect(goldTree.ranges[1]?.start).toBe(files['other.rs3'].indexOf('because'));
    expect(goldTree.figure.relations[0].mark).toBeUndefined();
    const getComparedRelation = async (name: string) =>
      (await getTree({ uri: getUri(name), compare: true })).figure.relations[0];
    expect(await getComparedRelation('other.rs3')).toMatchObject({
      mark: 'disputed',
      secondaryLabel: '≠ ← cause',
    });
    expect((await getComparedRelation('same.rs3')).mark).toBeUndefined();
    await expect(getTree({ uri: getUri('bad.rs3') })).rejects.toThrow('bad.rs3');
  });

  test("is compared in the scheme's labels, whatever their case", async () => {
    const { tree: getTree, uriOf: getUri } = await openWorkspace(SENTENCE, {
      'a.rs3': createRs3('Grund'),
      'discourse-scheme.json': JSON.stringify({
        version: 1,
        relations: { Grund: { from: ['causal-cause'] } },
      }),
    });
    expect((await getTree({ uri: getUri('a.rs3'), compare: true })).summary).toContain('agrees with 1 of 1');
  });
});

describe('export', () => {
  test('includes corrections, and replaces a file only on request', async () => {
    const {
      run: runCommand,
      read: readFile,
      answers: actionPrefixes,
    } = await openWorkspace(SENTENCE, { 'note.rs3': 'mine' });
    await runCommand('correct', {
      correction: { kind: 'relation', boundary: 1, nuclearity: 'NS', relation: 'excuse' },
    });
    await runCommand('export', { format: 'rs3' });
    actionPrefixes.push('RS3', 'Keep both');
    await runCommand('export');
    expect([readFile('note.rs3'), readFile('note-2.rs3')]).toEqual([
      'mine',
      expect.stringContaining('excuse'),
    ]);
    actionPrefixes.push('Replace');
    await runCommand('export', { format: 'rs3' });
    expect(readFile('note.rs3')).toBe(readFile('note-2.rs3'));
  });

  test('writes unsaved text to a separate raw file, and does not modify the document', async () => {
    const { client, run: runCommand, read: readFile, folder: directory } = await openWorkspace(SENTENCE);
    await client.edit({ start: START_POSITION, end: START_POSITION }, 'Sadly. ');
    await runCommand('export', { format: 'pdtb' });
    expect(readdirSync(directory).sort()).toEqual(['note-2.pipe', 'note-2.txt', 'note.txt']);
    expect([readFile('note.txt'), readFile('note-2.txt')]).toEqual([SENTENCE, `Sadly. ${SENTENCE}`]);
  });
});
