import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type CodeAction, CodeActionTriggerKind, type CompletionItem, Range } from 'vscode-languageserver';
import { createTempDirectory } from '../support/command';
import { EditorWindow, type WindowOptions } from '../support/editor-window';
import { ENGLISH_EXAMPLE } from '../support/english';

const TEXT = 'We stayed at home because it was raining. The old café by the river was closed all day.\n';
const ANNOTATION_PATH = '.discourse/annotations/a.txt.lens';

async function openWorkspace(text = TEXT, options?: WindowOptions) {
  const directory = createTempDirectory({ 'a.txt': text });
  const window = await EditorWindow.startWithFile(directory, 'a.txt', text, options);
  return { folder: directory, window, stored: () => readFileSync(join(directory, ANNOTATION_PATH), 'utf8') };
}

describe('a correction', () => {
  test('is shown immediately, and is the only gold annotation in the stored passage', async () => {
    const { folder: directory, window, stored: readAnnotations } = await openWorkspace();
    expect(await window.getLabelAt('because')).toBe('← cause · Reason');
    expect(existsSync(join(directory, '.discourse'))).toBe(false);
    await window.runCommand('discourse.chooseRelation', 'was raining', /result/);
    expect(window.pickRequests[0].options[0]).toMatchObject({
      label: 'causal-cause',
      detail: expect.stringContaining('satellite') as string,
    });
    expect(await window.getLabelAt('because')).toBe('← result ✓ · Reason');
    expect(await window.getHover(0, 20)).toContain('**causal-result** ✓ confirmed');
    expect(readAnnotations()).toBe(`# discourse-lens 1
# language: en
# passages: disjoint

? We stayed at home
! because it was raining. | NS causal-result
? The old café by the river was closed all day.
`);
    expect(readFileSync(join(directory, 'a.txt'), 'utf8')).toBe(TEXT);
  });

  test('is rejected if its label has no letter or digit', async () => {
    const { window } = await openWorkspace();
    await window.runCommand('discourse.chooseRelation', 'because', '?');
    expect(window.messages).toEqual([expect.stringContaining('name needs a letter or a digit')]);
  });

  test('is applied next to a lone surrogate', async () => {
    const { window } = await openWorkspace(TEXT.replace('home', 'home \ud83d'));
    await window.runCommand('discourse.accept', 'because');
    expect([await window.getLabelAt('because'), window.messages]).toEqual([expect.stringContaining('✓'), []]);
  });

  test.each(['_drafts_', '_file_'])('in the directory %s is reloaded with its document', async (name) => {
    const directory = createTempDirectory({ [`${name}/a.txt`]: TEXT });
    const window = await EditorWindow.startWithFile(directory, `${name}/a.txt`, TEXT);
    await window.runCommand('discourse.accept', 'because');
    await window.close();
    expect(await (await window.openFile(`${name}/a.txt`, TEXT)).getLabelAt('because')).toContain('✓');
    expect(readdirSync(join(directory, '.discourse/annotations'))).toEqual([`%5f${name.slice(1)}`]);
  });

  test.each([
    ['discourse.accept', 'because', [], 'because', '← cause ✓ · Reason'],
    ['discourse.chooseNuclearity', 'because', [/NN/], 'because', '↔ cause ✓ · Reason'],
    ['discourse.chooseRelation', 'because', ['my excuse'], 'because', '← my excuse ✓ · Reason'],
    ['discourse.chooseSense', 'because', [/Contrast/], 'because', '← cause · Contrast ✓'],
    ['discourse.chooseSense', 'because', [/No connective/], 'because', '← cause · NoRel ✓'],
    ['discourse.chooseSense', 'café', [/EntRel/], 'The old', expect.stringMatching(/ · EntRel ✓$/)],
    ['discourse.split', 'y the river', [], 'by the river', expect.any(String)],
    ['discourse.merge', 'because', [], 'because', undefined],
    ['discourse.merge', 'café', [], 'The old', undefined],
  ] as const)('%s at “%s” with %s, then undo', async (command, cursor, responses, location, label) => {
    const { folder: directory, window } = await openWorkspace();
    const before = await window.getView();
    await window.runCommand(command, cursor, ...responses);
    expect(await window.getLabelAt(location)).toEqual(label);
    await window.runCommand('discourse.undo');
    expect([await window.getView(), window.messages, existsSync(join(directory, ANNOTATION_PATH))]).toEqual([
      before,
      [],
      false,
    ]);
  });

  test('is undone in order by concurrent undo commands', async () => {
    const { window } = await openWorkspace();
    await window.runCommand('discourse.accept', 'because');
    await window.runCommand('discourse.accept', 'The old');
    await Promise.all([window.runCommand('discourse.undo'), window.runCommand('discourse.undo')]);
    expect([
      (await window.getView()).labels.filter(({ text }) => text.includes('✓')),
      window.messages,
    ]).toEqual([[], []]);
  });

  test('can make selected words a connective', async () => {
    const { window } = await openWorkspace();
    window.pickResponses = [/Conjunction/];
    await window.executeCommand('discourse.chooseSense', {
      uri: window.uri,
      range: window.findRange('The old'),
    });
    expect((await window.getView()).connectives).toContainEqual(window.findRange('The old'));
  });

  test('can be withdrawn after a restart', async () => {
    const { folder: directory, window } = await openWorkspace();
    await window.runCommand('discourse.merge', 'because');
    const restartedWindow = await EditorWindow.startWithFile(directory, 'a.txt', TEXT);
    expect(await restartedWindow.getLabelAt('because')).toBeUndefined();
    await restartedWindow.runCommand('discourse.withdraw', 'stayed');
    expect(existsSync(join(directory, ANNOTATION_PATH))).toBe(false);
    expect(await restartedWindow.getLabelAt('because')).toBe('← cause · Reason');
  });

  test('follows a file that is renamed over another, whose corrections are kept too', async () => {
    const { folder: directory, window } = await openWorkspace();
    await window.runCommand('discourse.accept', 'because');
    await (await window.openFile('b.txt', ENGLISH_EXAMPLE)).runCommand('discourse.accept', 'The crossing');
    await window.connection.sendNotification('workspace/didRenameFiles', {
      files: [{ oldUri: window.uri, newUri: window.getUri('a.txt') }],
    });
    expect(await (await window.openFile('a.txt', ENGLISH_EXAMPLE)).getLabelAt('The crossing')).toContain('✓');
    expect(readdirSync(join(directory, '.discourse/annotations'))).toHaveLength(2);
  });

  test.each([0, 1, 2])('applies only to paragraph %i of three with identical prose', async (index) => {
    const flags = ['`--force`', '`--quiet`', '`--all`'];
    const window = await EditorWindow.start(createTempDirectory({}));
    await window.openFile(
      'a.md',
      flags.map((flag) => `- Use ${flag} because it is safe.\n`).join(''),
      'markdown',
    );
    const { end } = window.findRange(`${flags[index]} because`);
    await window.executeCommand('discourse.accept', { uri: window.uri, range: { start: end, end } });
    const confirmed = (await window.getView()).labels.filter(({ text }) => text.includes('✓'));
    expect(confirmed.map(({ position }) => position.line)).toEqual([index]);
  });

  test.each([
    ['discourse.merge', 'We', 'cannot be merged'],
    ['discourse.split', 'we read', 'first word of the new unit'],
  ] as const)('%s is rejected at “%s”', async (command, words, expectedMessage) => {
    const { window } = await openWorkspace('We stayed at home because it was raining.\n\n— we read all day.');
    await window.runCommand(command, words);
    expect(window.messages).toEqual([expect.stringContaining(expectedMessage)]);
  });

  test('is stored under the language that the text had', async () => {
    const { window, stored: readAnnotations } = await openWorkspace();
    await window.runCommand('discourse.accept', 'because');
    await window.replaceText(TEXT, 'Ficamos em casa porque estava chovendo muito, e ninguém quis sair.');
    await window.runCommand('discourse.accept', 'porque');
    expect(readAnnotations()).toMatch(/^# language: pt\n.*porque/ms);
  });

  test('is rejected if the text changed after its code action was created', async () => {
    const { folder: directory, window } = await openWorkspace(ENGLISH_EXAMPLE);
    const [diagnostic] = await window.getDiagnostics();
    const [{ command }] = await window.sendDocumentRequest<CodeAction[]>('codeAction', {
      range: diagnostic.range,
      context: { diagnostics: [diagnostic] },
    });
    await window.replaceText('Why', 'One more unit. Why');
    await window.executeCommand(command?.command ?? '', command?.arguments?.[0]);
    expect([window.messages, existsSync(join(directory, ANNOTATION_PATH))]).toEqual([
      [expect.stringContaining('changed meanwhile')],
      false,
    ]);
  });

  test('never overwrites a file that cannot be read', async () => {
    const { folder: directory, window, stored: readAnnotations } = await openWorkspace();
    await window.runCommand('discourse.accept', 'because');
    const conflicted = `${readAnnotations()}<<<<<<< ours\n`;
    writeFileSync(join(directory, ANNOTATION_PATH), conflicted);
    await window.runCommand('discourse.merge', 'café');
    expect(window.messages.at(-1)).toMatch(/a\.txt\.lens:8: .*merge conflict/);
    expect([readAnnotations(), await window.getLabelAt('because')]).toEqual([
      conflicted,
      '← cause ✓ · Reason',
    ]);
  });
});

describe('windows', () => {
  test('two windows on one workspace keep all corrections, and each undoes only its own', async () => {
    const { folder: directory, window } = await openWorkspace(ENGLISH_EXAMPLE);
    const otherWindow = await EditorWindow.startWithFile(directory, 'a.txt', ENGLISH_EXAMPLE);
    await Promise.all([
      window.runCommand('discourse.accept', 'because cyclists'),
      otherWindow.runCommand('discourse.accept', 'The crossing'),
    ]);
    const confirmed = async () =>
      (await otherWindow.getView()).labels.filter(({ text }) => text.includes('✓')).length;
    expect(await confirmed()).toBe(2);
    await window.runCommand('discourse.undo');
    expect([await confirmed(), await otherWindow.getLabelAt('The crossing')]).toEqual([
      1,
      expect.stringContaining('✓'),
    ]);
  });

  test.each([
    ['several folders', ['one', 'two'], 'two/.discourse/annotations/a.txt.lens'],
    ['no folder', [], 'home'],
  ])('a window with %s keeps corrections', async (_, folders, location) => {
    const directory = createTempDirectory({ 'two/a.txt': TEXT });
    await (
      await EditorWindow.startWithFile(directory, 'two/a.txt', TEXT, { folders })
    ).runCommand('discourse.accept', 'because');
    const restartedWindow = await EditorWindow.startWithFile(directory, 'two/a.txt', TEXT, { folders });
    expect([await restartedWindow.getLabelAt('because'), existsSync(join(directory, location))]).toEqual([
      '← cause ✓ · Reason',
      true,
    ]);
  });

  test('an untrusted window analyses, and writes no file', async () => {
    const { folder: directory, window } = await openWorkspace(TEXT, { untrusted: true });
    await window.runCommand('discourse.accept', 'because');
    await window.runCommand('discourse.retrain');
    expect(window.messages).toEqual(Array(2).fill('Corrections and training need a trusted workspace.'));
    expect([await window.getLabelAt('because'), readdirSync(directory)]).toEqual([
      '← cause · Reason',
      ['a.txt'],
    ]);
  });
});

describe('low-confidence relations', () => {
  test('have quick fixes that clear them, and no automatic code actions elsewhere', async () => {
    const { window } = await openWorkspace(ENGLISH_EXAMPLE);
    const [diagnostic] = await window.getDiagnostics();
    const getActions = (diagnostics: object[]) =>
      window.sendDocumentRequest<CodeAction[]>('codeAction', {
        range: diagnostic.range,
        context: { diagnostics, triggerKind: CodeActionTriggerKind.Automatic },
      });
    const actions = await getActions([diagnostic]);
    expect(actions.slice(0, 4).map(({ title }) => title.split(' ')[0])).toEqual([
      'Change',
      'Change',
      'Change',
      'Accept',
    ]);
    expect(await getActions([])).toEqual([]);
    await window.executeCommand(actions[0].command?.command ?? '', actions[0].command?.arguments?.[0]);
    expect((await window.getDiagnostics()).map(({ range }) => range)).not.toContainEqual(diagnostic.range);
  });

  test('are reviewed until only the skipped one is left', async () => {
    const { window } = await openWorkspace(ENGLISH_EXAMPLE);
    await window.configure({ diagnostics: { threshold: 0.4 } });
    await window.runCommand('discourse.review', '', /Skip/, ...Array<RegExp>(40).fill(/Accept/));
    expect(window.pickRequests.length).toBeGreaterThan(1);
    expect(window.messages).toEqual(['Only the relations that you skipped are left.']);
    expect((await window.getDiagnostics()).length).toBeLessThan(2);
  });
});

describe('an annotation file', () => {
  test('is drafted with the existing corrections, and its other lines apply once confirmed', async () => {
    const { folder: directory, window, stored: readAnnotations } = await openWorkspace();
    await window.runCommand('discourse.chooseRelation', 'because', /result/);
    await window.runCommand('discourse.annotate');
    expect(window.shownUris).toEqual([window.getUri(ANNOTATION_PATH)]);
    expect(readAnnotations().split('\n').slice(4)).toEqual([
      '? We stayed at home',
      '! because it was raining. | NS causal-result ? 1 Explicit "because" Contingency.Cause.Reason',
      expect.stringMatching(/^\? The old café .* \| 2 [NS]{2} /),
      '',
    ]);
    expect(await window.getLabelAt('The old')).not.toContain('✓');
    const editor = await (
      await EditorWindow.start(directory)
    ).openFile(ANNOTATION_PATH, readAnnotations(), 'discourse-lens');
    const [{ title, edit }] = await editor.sendDocumentRequest<CodeAction[]>('codeAction', {
      range: Range.create(0, 0, 9, 0),
      context: { diagnostics: [] },
    });
    expect([title, edit?.changes?.[editor.uri].map(({ newText }) => newText)]).toEqual([
      'Confirm these 3 lines',
      [
        '= We stayed at home',
        expect.stringMatching(/^= because it was raining\. \| 1 NS causal-result; Explicit/),
        expect.stringMatching(/^= The old/),
      ],
    ]);
    writeFileSync(join(directory, ANNOTATION_PATH), readAnnotations().replace(/^\?/gm, '='));
    expect(await window.getLabelAt('The old')).toContain('✓');
  });

  test('is drafted again only on request, and stays valid when a merged EDU starts a paragraph', async () => {
    const { window, stored: readAnnotations } = await openWorkspace();
    await window.runCommand('discourse.merge', 'The old');
    await window.runCommand('discourse.annotate');
    const firstDraft = readAnnotations();
    await window.replaceText(' The old', '\n\nThe old');
    await window.runCommand('discourse.annotate', '', /as it is/);
    expect(readAnnotations()).toBe(firstDraft);
    await window.runCommand('discourse.annotate', '', /again/);
    expect([window.messages, readAnnotations()]).toEqual([[], expect.stringMatching(/\n\n\? The old/)]);
  });

  test('has completion, and diagnostics for syntax errors and unknown labels', async () => {
    const text =
      '# language: en\n= We left\n= as it rained. | NS causal-caus\n= Then it stopped. | Explicit "Thne" Temp\nOops\n';
    const window = await (
      await EditorWindow.start(createTempDirectory({}))
    ).openFile('mine.lens', text, 'discourse-lens');
    const getCompletionLabels = async (words: string) =>
      (
        await window.sendDocumentRequest<CompletionItem[]>('completion', {
          position: window.findRange(words).end,
        })
      ).map(({ label }) => label);
    expect(await getCompletionLabels('NS caus')).toEqual(
      expect.arrayContaining(['NS causal-cause', 'EntRel']),
    );
    expect(await getCompletionLabels('" Temp')).toContain('Comparison.Contrast');
    expect(await getCompletionLabels('We le')).toEqual([]);
    expect((await window.getDiagnostics()).map(({ range, severity }) => [range, severity])).toEqual([
      [window.findRange('Oops'), 1],
      [window.findRange('Thne'), 2],
      [window.findRange('causal-caus'), 3],
      [window.findRange('Temp'), 3],
    ]);
  });
});
