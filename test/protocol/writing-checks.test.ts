import { expect, test } from 'vitest';
import type { CodeAction, Diagnostic } from 'vscode-languageserver';
import { createTempDirectory } from '../support/command';
import { EditorWindow, type WindowOptions } from '../support/editor-window';

const TEXT = 'We were hungry. And we ate the soup. And we left the bread.';

async function openInWriterMode(options?: WindowOptions): Promise<EditorWindow> {
  const window = await EditorWindow.startWithFile(createTempDirectory({}), 'a.txt', TEXT, options);
  await window.configure({ language: 'en', mode: 'writer' });
  return window;
}

async function getRepeats(window: EditorWindow): Promise<Diagnostic[]> {
  return (await window.getDiagnostics()).filter(({ code }) => code === 'repeated-connective');
}

function getCodeActions(window: EditorWindow, diagnostic: Diagnostic): Promise<CodeAction[]> {
  const context = { diagnostics: [diagnostic], triggerKind: 2 };
  return window.sendDocumentRequest('codeAction', { range: diagnostic.range, context });
}

test('the settings decide whether the checks show', async () => {
  const window = await openInWriterMode();
  const cases = [
    [{ mode: 'writer' }, 1],
    [{}, 0],
    [{ checks: { show: 'always' } }, 1],
    [{ checks: { show: 'always' }, blind: true }, 0],
    [{ mode: 'writer', checks: { show: 'never' } }, 0],
    [{ mode: 'writer', checks: { disabled: ['repeated-connective'] } }, 0],
    [{ mode: 'writer', diagnostics: { severity: 'off' } }, 0],
  ] as const;
  for (const [settings, expectedCount] of cases) {
    await window.configure({ language: 'en', ...settings });
    expect(await getRepeats(window), JSON.stringify(settings)).toHaveLength(expectedCount);
  }
});

test('a quick fix edits the text, in an untrusted workspace too, and an outdated diagnostic has none', async () => {
  const window = await openInWriterMode({ untrusted: true });
  const [diagnostic] = await getRepeats(window);
  expect(await getCodeActions(window, diagnostic)).toMatchObject([
    {
      title: 'Remove “And”',
      edit: {
        changes: {
          [window.uri]: [{ newText: 'We', range: { start: { character: 37 }, end: { character: 43 } } }],
        },
      },
    },
  ]);
  await window.replaceText('And we left', 'We left');
  expect(await getCodeActions(window, diagnostic)).toEqual([]);
  expect(await getRepeats(window)).toEqual([]);
});
