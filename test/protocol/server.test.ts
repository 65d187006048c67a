import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  type ClientCapabilities,
  DiagnosticSeverity,
  type InlayHint,
  type LogMessageParams,
  MessageType,
  type PublishDiagnosticsParams,
  Range,
} from 'vscode-languageserver';
import { contributes, version } from '../../package.json';
import { parseSettings } from '../../server/src/lsp/settings';
import type { SupportedLanguage } from '../../server/src/protocol/messages';
import { createTempDirectory } from '../support/command';
import { EditorWindow } from '../support/editor-window';
import { ENGLISH_EXAMPLE } from '../support/english';
import { getFakeServerArguments } from '../support/fake-server';
import { FULL_RANGE, LspClient, START_POSITION } from '../support/lsp-client';

const SENTENCE = 'We stayed at home because it was raining.';
const createLineRange = (start: number, end: number) => Range.create(0, start, 0, end);

async function openDocument(
  text: string,
  options: { uri?: string; languageId?: string; capabilities?: ClientCapabilities } = {},
): Promise<LspClient> {
  const client = new LspClient(options.uri, undefined, getFakeServerArguments());
  onTestFinished(() => client.stop());
  await client.initialize(options.capabilities);
  await client.open(text, options.languageId);
  return client;
}

describe('hover', () => {
  test('explains the relation and the sense, from either unit', async () => {
    const client = await openDocument(SENTENCE);
    expect((await client.getHover(0, 30))?.replace(/<?\d+%/g, 'n%').split('  \n')).toEqual([
      expect.stringMatching(/^\*\*causal-cause\*\* n% · or [a-z-]+ n%/),
      '**Contingency.Cause.Reason** n%, Explicit “because”',
      '*Nucleus:* We stayed at home *Satellite:* because it was raining.',
      '— The satellite is what brings the nucleus about. Arg2 is why Arg1 holds.',
      expect.stringMatching(/^\*Cues:\* the second span .*“because”/),
    ]);
    expect(await client.getHover(0, 0)).toMatch(/^\*\*causal-cause/);
  });

  test('answers from the current text after a burst of edits', async () => {
    const client = await openDocument(SENTENCE);
    void client.edit(createLineRange(0, 2), 'They');
    void client.edit(createLineRange(20, 27), 'but');
    expect(await client.getHover(0, 30)).toMatch(/adversative-contrast.*They stayed at home/s);
  });

  test('escapes Markdown in quoted text', async () => {
    const client = await openDocument('[x](command:quit) <b>&amp; *y* $(zap)');
    await client.configure({ language: 'en' });
    const quoted = (await client.getHover(0, 1))?.replace(/\*\*[\w.-]+\*\*|\*[\w ()-]+:\*|<1%/g, '');
    expect(quoted).toContain('\\[x\\]');
    expect(quoted).not.toMatch(/(?<!\\)[[\]<>&*$]/);
  });

  test('is absent outside the text', async () => {
    expect(await (await openDocument(`${SENTENCE}\n\n\n`)).getHover(2, 0)).toBeUndefined();
    expect(await (await openDocument('')).getHover(0, 0)).toBeUndefined();
  });
});

describe('the view', () => {
  test('has labels, connectives and the spans at the cursor, counted in UTF-16 on CRLF lines', async () => {
    const view = await (await openDocument(`Rain 😀\r\n\r\n${SENTENCE}`)).getView({ line: 2, character: 30 });
    expect(view.labels.at(-1)).toEqual({ position: { line: 2, character: 18 }, text: '← cause · Reason' });
    expect(view).toMatchObject({
      status: { analysed: true, language: 'English' },
      connectives: [Range.create(2, 18, 2, 25)],
      nuclei: [Range.create(2, 0, 2, 17)],
      satellites: [Range.create(2, 18, 2, 41)],
    });
  });

  test('follows labels.show and labels.scope', async () => {
    const client = await openDocument(`${SENTENCE}\n\n${SENTENCE}`);
    for (const [show, text] of [
      ['relation', '← cause'],
      ['sense', 'Reason'],
      ['none', ''],
      ['invalid', '← cause · Reason'],
    ]) {
      await client.configure({ labels: { show, scope: 'paragraph' } });
      expect((await client.getView()).labels.map((label) => label.text)).toEqual([text]);
    }
  });

  test.each([
    ['excluded', 'file:///p/requirements-dev.txt', {}, SENTENCE],
    ['excluded', 'file:///c%3A/p/CMakeLists.txt', {}, SENTENCE],
    ['excluded', 'file:///p/a.txt', { files: { include: ['drafts/*.txt'] } }, SENTENCE],
    ['off', 'untitled:Untitled-1', { enabled: false }, SENTENCE],
    [
      'not prose',
      'file:///p/out.txt',
      {},
      '10:00:01 INFO it has started because it was asked to\n'.repeat(4),
    ],
    [
      'no model for French',
      'file:///p/a.txt',
      {},
      'Nous sommes restés à la maison parce que la pluie ne cessait pas, et que personne ne voulait sortir dans la rue.',
    ],
  ])('is empty and says "%s" for %s', async (summary, uri, settings, text) => {
    const client = await openDocument(text, { uri });
    await client.configure(settings);
    expect(await client.getView()).toMatchObject({
      status: { analysed: false, summary },
      labels: [],
      connectives: [],
    });
    expect([await client.getHover(0, 3), await client.getDiagnostics()]).toEqual([undefined, []]);
  });

  test('of a long text has the labels of the complete analysis after an edit during analysis', async () => {
    const book = Array.from({ length: 150 }, (_, chapter) =>
      ENGLISH_EXAMPLE.replaceAll('the', `the ${'x'.repeat(chapter % 30)}${chapter}`),
    ).join('\n');
    const client = await openDocument(book);
    const viewport = Range.create(2, 0, 3, 0);
    expect((await client.getView(START_POSITION, viewport)).labels).not.toEqual([]);
    await client.edit(createLineRange(0, 0), 'So ');
    await client.getDiagnostics();
    const reference = await openDocument(`So ${book}`);
    await reference.getDiagnostics();
    expect((await client.getView()).labels).toEqual((await reference.getView()).labels);
  });
});

describe.each([
  ['markdown', 'untitled:a', '# Rain', 'We *stayed* at `home` because it was raining.', '```\nso\n```'],
  [
    'unknown',
    'file:///a.tex',
    '\\section{Rain}',
    'We {stayed} at $home$ because it was raining.',
    '\\[\nso\n\\]',
  ],
])('markup with the language id %s in %s', (languageId, uri, heading, sentence, code) => {
  const text = `${heading}\n\n${sentence}\n\n${code}\n\nWe read.`;

  test('is quoted as prose, and has no hover outside it', async () => {
    const client = await openDocument(text, { uri, languageId });
    expect(await client.getHover(2, 4)).toMatch(/:\* We stayed at (?:home )?… raining\./);
    expect(await client.getHover(5, 1)).toBeUndefined();
  });

  test('is marked on its prose alone', async () => {
    const view = await (await openDocument(text, { uri, languageId })).getView({ line: 2, character: 0 });
    expect(view.connectives).toEqual([Range.create(2, 22, 2, 29)]);
    expect(view.nuclei).toEqual([Range.create(2, 0, 2, 45), Range.create(8, 0, 8, 8)]);
  });
});

test('the discourse.language setting accepts every supported language', async () => {
  const languages = await (
    await openDocument('')
  ).connection.sendRequest<SupportedLanguage[]>('discourse/languages');
  expect(languages).toContainEqual({ code: 'en', name: 'English' });
  const { pattern } = contributes.configuration.properties['discourse.language'];
  expect(languages.filter(({ code }) => !new RegExp(pattern).test(code))).toEqual([]);
});

test('the lsp subcommand serves the bundled models, and logs its version', async () => {
  const client = new LspClient();
  onTestFinished(() => client.stop());
  const logEntries: LogMessageParams[] = [];
  client.connection.onNotification(
    'window/logMessage',
    (entry: LogMessageParams) => void logEntries.push(entry),
  );
  await client.initialize();
  await client.open(SENTENCE);
  expect((await client.getView()).status).toMatchObject({
    analysed: true,
    language: 'English',
    model: 'bundled',
  });
  expect(logEntries).toEqual([
    { type: MessageType.Info, message: expect.stringContaining(version) as string },
  ]);
});

test('an invalid command argument is reported with its path', async () => {
  const window = await EditorWindow.start(createTempDirectory({}));
  await window.executeCommand('discourse.accept', { range: { start: { line: 'a', character: 0 } } });
  expect(window.messages).toEqual([
    'discourse.accept: invalid argument "range.start.line": expected number, received string.',
  ]);
});

test('other editors get the labels as inlay hints', async () => {
  const hints = await (
    await openDocument(SENTENCE)
  ).sendDocumentRequest<InlayHint[]>('inlayHint', { range: FULL_RANGE });
  expect(hints).toEqual([
    { position: { line: 0, character: 18 }, label: '← cause · Reason', paddingRight: true },
  ]);
});

describe('diagnostics', () => {
  test('are information on a few words, and name the alternatives', async () => {
    const diagnostics = await (await openDocument(ENGLISH_EXAMPLE)).getDiagnostics();
    expect(diagnostics.length).toBeGreaterThan(0);
    for (const { severity, message, range } of diagnostics) {
      expect(severity).toBe(DiagnosticSeverity.Information);
      expect(message).toMatch(/^Uncertain relation: [a-z-]+ \(\d+%\)\. It may be [a-z-]+ \(/);
      expect(
        ENGLISH_EXAMPLE.split('\n')[range.start.line].slice(range.start.character, range.end.character),
      ).toMatch(/^\S+( \S+){0,2}$/);
    }
  });

  test('follow the threshold and severity, and keep the least certain under the cap', async () => {
    const client = await openDocument(ENGLISH_EXAMPLE);
    await client.configure({ diagnostics: { threshold: 1, severity: 'warning', maxPerFile: 1 } });
    const message = expect.stringContaining('joint-list (20%)') as string;
    expect(await client.getDiagnostics()).toMatchObject([{ severity: DiagnosticSeverity.Warning, message }]);
  });

  test('are pushed to a client that does not pull, and cleared on closing', async () => {
    const client = await openDocument(ENGLISH_EXAMPLE, { capabilities: {} });
    const counts: number[] = [];
    client.connection.onNotification(
      'textDocument/publishDiagnostics',
      ({ diagnostics }: PublishDiagnosticsParams) => void counts.push(diagnostics.length),
    );
    await vi.waitFor(() => expect(counts[0]).toBeGreaterThan(0), 20_000);
    await client.connection.sendNotification('textDocument/didClose', { textDocument: { uri: client.uri } });
    await vi.waitFor(() => expect(counts.at(-1)).toBe(0), 20_000);
  });
});

test('the defaults of the server are those of the manifest', () => {
  for (const [name, { default: expected }] of Object.entries(contributes.configuration.properties)) {
    expect({ discourse: parseSettings(undefined) }).toHaveProperty(name, expected);
  }
});
