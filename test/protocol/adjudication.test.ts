import { expect, test } from 'vitest';
import { type CodeAction, Range } from 'vscode-languageserver';
import type { DisputeView } from '../../server/src/protocol/dispute-messages';
import type { CommandName } from '../../server/src/protocol/messages';
import { createTempDirectory } from '../support/command';
import { EditorWindow } from '../support/editor-window';

const CONTENT = `# discourse-lens 2
= We stayed
# A comment.
= because it rained.
  > 1 attachment "ann1": 1 NS cause
  > 1 attachment "ann2": 2 NS cause
  > 2 sense "ann1": Explicit "because" Reason
  > 2 sense "ann2": Explicit "because" Belief
= It was cold.
  > 1 attachment "ann1": 2 NS background
  > 1 attachment "ann2": 1 NN list

= Nobody minded | 5
  > 3 relation "ann1": NS evaluation
  > 3 relation "ann2": NN contrast

? at all.
  > 4 unit "ann1": = 1 NS manner
  > 4 unit "ann2": &
`;

async function openAdjudication(files: Record<string, string> = {}, content = CONTENT) {
  const window = await EditorWindow.startWithFile(
    createTempDirectory({ 'a.lens': content, ...files }),
    'a.lens',
    content,
  );
  const getCursorLine = () => window.text.split('\n')[window.selection?.start.line ?? 0].trim();
  const runAtCursor = (command: CommandName, ...responses: (RegExp | string)[]) => {
    window.pickResponses = responses;
    return window.executeCommand(command, { uri: window.uri, range: window.selection });
  };
  return { window, getCursorLine, runAtCursor };
}

test('next and previous visit each dispute once, and wrap around', async () => {
  const { getCursorLine, runAtCursor } = await openAdjudication();
  const visitedIds: string[] = [];
  for (const direction of ['next', 'next', 'next', 'next', 'next', 'previous', 'previous'] as const) {
    await runAtCursor(`discourse.${direction}Dispute`);
    visitedIds.push(getCursorLine().split(' ')[1]);
  }
  expect(visitedIds.join('')).toBe('1234143');
});

test.each(['\n', '\r\n'])(
  'each choice moves to the next dispute, and the last leads to the next file (%j)',
  async (lineEnding) => {
    const { window, runAtCursor } = await openAdjudication(
      { 'b.lens': '= Done.\n', 'c.lens': CONTENT },
      CONTENT.replaceAll('\n', lineEnding),
    );
    await runAtCursor('discourse.nextDispute');
    await runAtCursor('discourse.takeSecond');
    await runAtCursor('discourse.takeFirst');
    await runAtCursor('discourse.takeOther', 'SN concession');
    await runAtCursor('discourse.takeSecond');
    expect(window.text.split(lineEnding)).toEqual([
      '# discourse-lens 2',
      '= We stayed',
      '# A comment.',
      '= because it rained. | 2 NS cause; Explicit "because" Reason',
      '= It was cold. | 1 NN list',
      '',
      '= Nobody minded | 5 SN concession',
      '& at all.',
      '',
    ]);
    expect(window.messages).toEqual([expect.stringContaining('No dispute is left in this file')]);
    await runAtCursor('discourse.nextDispute');
    expect(window.shownUris.at(-1)).toBe(window.getUri('c.lens'));
  },
);

test("another label comes from the scheme, and replaces one label of an annotator's attachment", async () => {
  const scheme = { version: 1, relations: { reason: { nuclearity: ['SN', 'NS'], definition: 'Why.' } } };
  const { window } = await openAdjudication({ 'discourse-scheme.json': JSON.stringify(scheme) });
  await window.runCommand('discourse.takeOther', 'It was cold', /ann2: NS cause/, /reason/);
  expect(window.pickRequests[1].title).toBe('Relation [We stayed] ← [because it … was cold.]');
  expect(window.pickRequests[1].options).toMatchObject([
    { label: 'reason', description: '→', detail: 'Why.' },
    { label: 'reason', description: '←' },
  ]);
  expect(window.pickRequests[1].customInputName).toBeUndefined();
  expect(window.text).toContain('= because it rained. | 2 SN reason\n');
  expect(window.text).toContain('= It was cold. | 1 NN list\n');
});

test('another sense keeps its connective', async () => {
  const { window } = await openAdjudication();
  await window.runCommand('discourse.takeOther', '> 2 sense "ann2"', 'Result');
  expect(window.text).toContain('= because it rained. | Explicit "because" Result\n  > 1 attachment');
});

test('quick fixes name both labels, and one settles every dispute', async () => {
  const { window } = await openAdjudication();
  const range = window.findRange('Nobody');
  const actions = await window.sendDocumentRequest<CodeAction[]>('codeAction', {
    range,
    context: { diagnostics: [] },
  });
  expect(actions.map(({ title }) => title)).toEqual([
    'Take ann1: NS evaluation',
    'Take ann2: NN contrast',
    'Choose another label…',
    'Take ann1 in all 4 disputes',
    'Take ann2 in all 4 disputes',
  ]);
  await window.executeCommand(actions[3].command?.command ?? '', actions[3].command?.arguments?.[0]);
  expect(window.text).not.toMatch(/>|Belief|NN/);
  expect(window.text).toContain('\n\n= at all. | 1 NS manner\n');
});

test('the view counts the disputes, and shows the spans of each option at the cursor', async () => {
  const { window } = await openAdjudication();
  const cursor = window.findRange('> 1 attachment "ann2"').start;
  const view = await window.connection.sendRequest<DisputeView>('discourse/disputes', {
    uri: window.uri,
    cursor,
  });
  expect(view.disputeCount).toBe(4);
  expect(view.options.map(({ side, description }) => `${side} ${description}`)).toEqual([
    '0 line 2 ← line 4',
    '1 line 2 ← lines 4–9',
    '0 lines 2–4 ← line 9',
    '1 line 4 ↔ line 9',
  ]);
  expect(view.nuclei).toEqual([window.findRange('We stayed')]);
  expect(view.satellites).toEqual(
    ['because it rained.', 'It was cold.'].map((text) => window.findRange(text)),
  );
});

test('nothing is settled away from a dispute, or while an option is invalid', async () => {
  const { window } = await openAdjudication();
  await window.executeCommand('discourse.takeFirst', { uri: window.uri, range: Range.create(1, 0, 1, 0) });
  await window.replaceText('2 NS background', '2 background');
  const { text } = window;
  await window.runCommand('discourse.takeFirst', 'because');
  expect(window.messages).toEqual([
    expect.stringContaining('Put the cursor on a dispute'),
    expect.stringContaining('Fix line 10 first'),
  ]);
  expect(window.text).toBe(text);
});
