import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { ApplyWorkspaceEditParams } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type {
  PickWordsParams,
  StructureRequests,
  TreeAction,
} from '../../server/src/protocol/structure-messages';
import { createTempDirectory } from '../support/command';
import { EditorWindow } from '../support/editor-window';
import { createRs3 } from '../support/rs3-builder';

const TREE_FILE = createRs3('Cause:rst Reason:rst List:multinuc', [
  '1 4 span: We stayed at home',
  '2 1 Cause: because it was raining .',
  '3 4 Reason: The roads were shut .',
  '4 5 span span',
  '5 - - span',
]).replaceAll('><', '>\n<');
const PROSE = 'We stayed at home because it was raining. The roads were shut.';

/** Opens `text` in an editor that applies the server's edits to its buffer. */
async function openInEditor(name: string, text: string, files: Record<string, string> = {}) {
  const directory = createTempDirectory({ [name]: text, ...files });
  const window = await (
    await EditorWindow.start(directory)
  ).openFile(name, text, name.endsWith('.txt') ? 'plaintext' : 'xml');
  const { connection, uri } = window;
  const editor = { window, directory, text, words: [] as string[], request, edit };
  connection.onRequest('workspace/applyEdit', async ({ edit: { changes } }: ApplyWorkspaceEditParams) => {
    const previous = editor.text;
    editor.text = TextDocument.applyEdits(TextDocument.create(uri, '', 0, previous), changes?.[uri] ?? []);
    await window.replaceText(previous, editor.text);
    return { applied: true };
  });
  connection.onRequest('discourse/pickWords', ({ words }: PickWordsParams) =>
    editor.words.map((word) => words.findIndex((option) => option.text === word)),
  );
  async function request<Method extends keyof StructureRequests>(method: Method, params: object = {}) {
    const defaults = { uri, scope: 'document', cursor: 0, compare: false };
    const response = await connection.sendRequest<{ content: StructureRequests[Method]['content'] }>(method, {
      ...defaults,
      ...params,
    });
    return response.content;
  }
  async function edit(action: TreeAction, ...responses: (RegExp | string)[]) {
    const { analysisId, fileVersion } = await request('discourse/tree');
    window.pickResponses = responses;
    await request('discourse/editTree', { action, analysisId, fileVersion });
    return (await request('discourse/tree')).figure;
  }
  return editor;
}

const listLastOptions = ({ pickRequests }: EditorWindow) =>
  pickRequests.at(-1)?.options.map(({ label }) => label);

describe('an open .rs3 file', () => {
  test("is edited in the buffer, with the header's relations", async () => {
    const editor = await openInEditor('a.rs3', TREE_FILE);
    await editor.edit({ kind: 'relation', boundary: 1 }, /Reason/);
    expect(listLastOptions(editor.window)).toEqual(['Cause', 'List', 'Reason']);
    expect(editor.text).toBe(TREE_FILE.replace('relname="Cause"', 'relname="Reason"'));
    expect(readFileSync(join(editor.directory, 'a.rs3'), 'utf8')).toBe(TREE_FILE);

    const { relations } = await editor.edit({ kind: 'nuclearity', boundary: 2 }, /NN/, /List/);
    expect(relations[1]).toMatchObject({ nuclearity: 'NN', relation: 'list' });
    editor.words = ['at'];
    expect((await editor.edit({ kind: 'split', eduIndex: 0 }, /Cause/)).units[1].text).toBe('at home');
    await editor.window.runCommand('discourse.merge', 'at home');
    expect(editor.text).toContain('>We stayed at home<');
    expect(editor.window.messages).toEqual([]);
  });

  test("offers the scheme's relations, and declares the selected one", async () => {
    const scheme = { version: 1, relations: { Excuse: { nuclearity: ['NS', 'SN'] } } };
    const editor = await openInEditor('a.rs3', TREE_FILE, {
      'discourse-scheme.json': JSON.stringify(scheme),
    });
    await editor.edit({ kind: 'relation', boundary: 1 }, /Excuse/);
    expect(listLastOptions(editor.window)).toEqual(['Excuse']);
    expect(editor.text).toContain('<rel name="Excuse" type="rst"/>');
  });

  test('refuses an edit of an older version, a reserved name and a missing unit', async () => {
    const editor = await openInEditor('a.rs3', TREE_FILE);
    await editor.request('discourse/editTree', { action: { kind: 'merge', boundary: 1 }, fileVersion: -1 });
    await editor.edit({ kind: 'relation', boundary: 1 }, 'span');
    await editor.edit({ kind: 'merge', boundary: 3 });
    expect(editor.window.messages).toEqual([
      expect.stringContaining('has changed'),
      expect.stringContaining('"span" is reserved'),
      expect.stringContaining('no unit 4'),
    ]);
    expect(editor.text).toBe(TREE_FILE);
  });

  test('is read-only if the editor decoded it wrongly', async () => {
    const bytes = Buffer.from(TREE_FILE.replace('home', 'the café'), 'latin1');
    const editor = await openInEditor('a.rs3', bytes.toString());
    writeFileSync(join(editor.directory, 'a.rs3'), bytes);
    expect((await editor.edit({ kind: 'merge', boundary: 1 })).units[0].text).toBe('We stayed at the café');
    expect(editor.window.messages).toEqual([expect.stringContaining('Reopen with Encoding')]);
  });

  test('has an outline and a profile, and is exported as it is in the buffer', async () => {
    const { window, directory, request, edit } = await openInEditor('a.rs3', TREE_FILE);
    const start = TREE_FILE.indexOf('because');
    expect((await request('discourse/outline'))[1]).toMatchObject({
      link: { relation: 'reason' },
      ranges: [{ start: TREE_FILE.indexOf('The roads') }],
    });
    expect((await request('discourse/profile'))[0].frequencies[0]).toMatchObject({
      label: 'cause',
      occurrences: [{ start }],
    });
    await edit({ kind: 'relation', boundary: 1 }, 'excuse');
    await window.executeCommand('discourse.export', { uri: window.uri, format: 'dis' });
    expect(readFileSync(join(directory, 'a.dis'), 'utf8')).toContain('rel2par excuse');
  });
});

test.each([
  ['a.rs4', TREE_FILE],
  ['a.txt', PROSE],
])('signals and secondary edges of %s are added, exported and removed', async (name, text) => {
  const editor = await openInEditor(name, text);
  const { window, edit } = editor;
  const edge = { kind: 'edge', span: [2, 2], to: [1, 1] } as const;
  await edit({ kind: 'signals', boundary: 1 }, /^Add dm “because”/);
  await edit(edge, 'evidence');
  editor.words = ['roads', 'were'];
  const figure = await edit(edge, /Add a signal/, /indicative_phrase/);
  expect(figure.relations[0].signalLabel).toBe('“because”');
  expect(figure.edges).toMatchObject([
    {
      source: [2, 2],
      target: [1, 1],
      relation: 'evidence',
      signalTooltip: 'Signals: lexical: indicative_phrase “roads were”.',
    },
  ]);
  await window.executeCommand('discourse.export', {
    uri: window.uri,
    format: name === 'a.txt' ? 'rs4' : 'rs3',
  });
  expect(readFileSync(join(editor.directory, name === 'a.txt' ? 'a.rs4' : 'a.rs3'), 'utf8')).toMatch(
    /<signal source="2" type="dm" subtype="dm" tokens="5"\/>\s*<signal source="3-2"/,
  );

  await edit({ kind: 'signals', boundary: 1 }, /^Remove dm/);
  expect(listLastOptions(window)).toEqual(['Add a signal…', 'Remove dm “because”']);
  expect((await edit({ ...edge, to: edge.span }, /Remove the edge/)).edges).toBeUndefined();
});

test.each([
  ['a.rs4', TREE_FILE],
  ['a.txt', PROSE],
])('in blind mode, the pickers of %s offer the scheme and no prediction', async (name, text) => {
  const { window, edit } = await openInEditor(name, text, {
    'discourse-scheme.json': JSON.stringify({
      version: 1,
      relations: { Zweck: {}, Grund: { from: ['causal-cause'] } },
    }),
  });
  await window.configure({ blind: true });
  await edit({ kind: 'signals', boundary: 1 });
  expect(listLastOptions(window)).toEqual(['Add a signal…']);
  const edge = { kind: 'edge', span: [2, 2], to: [1, 1] } as const;
  expect((await edit(edge, /Zweck/)).edges).toHaveLength(1);
  expect(listLastOptions(window)?.toSorted()).toEqual(['Grund', 'Zweck']);
  await edit(edge);
  await edit({ kind: 'relation', boundary: 1 });
  expect(new Set(listLastOptions(window)?.map((label) => label.split(' ')[0]))).toEqual(
    new Set(['Grund', 'Zweck']),
  );
  expect(JSON.stringify(window.pickRequests)).not.toMatch(/\d%|detected|causal/);
  await window.executeCommand('discourse.search', {
    uri: window.uri,
    query: 'relation:Grund',
    scope: 'texts',
  });
  expect(window.messages.at(-1)).toContain('off while discourse.blind is set');
});

test('a title shows the tree that it is part of', async () => {
  const { request } = await openInEditor('a.txt', `A wet day\n\n${PROSE}`);
  expect((await request('discourse/tree', { scope: 'paragraph' })).figure.units).toHaveLength(4);
});
