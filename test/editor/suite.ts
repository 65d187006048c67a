// Runs inside the extension host, under either launcher.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const SENTENCE = 'We stayed at home because it was raining.';
const getSettings = () => vscode.workspace.getConfiguration('discourse');

async function waitUntil(description: string, predicate: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 30_000;
  while (!(await predicate())) {
    assert(Date.now() < deadline, `timed out waiting for ${description}`);
    await sleep(100);
  }
}

async function getHoverText({ uri }: vscode.TextDocument): Promise<string> {
  const hovers = await vscode.commands.executeCommand<vscode.Hover[]>(
    'vscode.executeHoverProvider',
    uri,
    new vscode.Position(0, 30),
  );
  return hovers
    .flatMap(({ contents }) => contents.map((content) => (content as vscode.MarkdownString).value))
    .join('\n');
}

async function checkMarkup(
  editor: vscode.TextEditor,
  language: string,
  source: string,
  comment: string,
): Promise<void> {
  await editor.edit((builder) => builder.replace(editor.document.lineAt(0).range, source));
  const document = await vscode.languages.setTextDocumentLanguage(editor.document, language);
  await waitUntil('a hover that quotes the prose', async () =>
    (await getHoverText(document)).includes('We stayed at home'),
  );
  await editor.edit((builder) => builder.insert(new vscode.Position(0, 0), comment));
  assert.equal(await getHoverText(document), '');
}

const TESTS: Record<string, (editor: vscode.TextEditor) => Promise<void>> = {
  async 'a hover in an untitled document follows an edit'(editor) {
    await editor.edit((builder) => builder.replace(new vscode.Range(0, 18, 0, 25), 'although'));
    assert.match(await getHoverText(editor.document), /adversative-concession/);
  },

  async 'diagnostics follow the threshold'({ document }) {
    const getDiagnostics = () => vscode.languages.getDiagnostics(document.uri);
    await getSettings().update('diagnostics.threshold', 1, true);
    await waitUntil('a diagnostic', () => getDiagnostics().length === 1);
    assert.equal(getDiagnostics()[0].severity, vscode.DiagnosticSeverity.Information);
    assert.equal(document.getText(getDiagnostics()[0].range), 'because it was');
    await getSettings().update('diagnostics.threshold', undefined, true);
    await waitUntil('the diagnostic to be cleared', () => getDiagnostics().length === 0);
  },

  async 'the toggle switches annotations off and on'({ document }) {
    await vscode.commands.executeCommand('discourse.toggle');
    await waitUntil('the hover to disappear', async () => (await getHoverText(document)) === '');
    await vscode.commands.executeCommand('discourse.toggle');
    await waitUntil('the hover to reappear', async () => (await getHoverText(document)) !== '');
  },

  async 'Markdown is read as prose, and its comments are not'(editor) {
    await checkMarkup(editor, 'markdown', 'We *stayed* at home because it was raining.', '<!-- ');
  },

  async 'LaTeX is read as prose, and its comments are not'(editor) {
    await checkMarkup(editor, 'latex', 'We {stayed} at home because it was raining.', '% ');
  },

  async 'a corpus is added to the setting once, by its path in the workspace'() {
    const folder = vscode.workspace.workspaceFolders?.at(0);
    const corpus = vscode.Uri.joinPath(folder?.uri ?? vscode.Uri.file('/corpora'), 'gold.rs3');
    const getCorpora = () =>
      vscode.workspace.getConfiguration('discourse.training', folder).get('corpora', []);
    // The command resolves only when its message is closed.
    void vscode.commands.executeCommand('discourse.addCorpus', corpus, [corpus, corpus]);
    await waitUntil('the setting to change', () => getCorpora().length > 0);
    assert.deepEqual(getCorpora(), [folder ? 'gold.rs3' : corpus.fsPath]);
  },

  async 'a document that is not prose has no hover'({ document }) {
    const code = await vscode.languages.setTextDocumentLanguage(document, 'log');
    assert.equal(await getHoverText(code), '');
  },
};

export async function run(): Promise<void> {
  await vscode.workspace.getConfiguration('workbench.editor').update('languageDetection', false, true);
  let failedCount = 0;
  for (const [name, test] of Object.entries(TESTS)) {
    try {
      const editor = await vscode.window.showTextDocument(
        await vscode.workspace.openTextDocument({ language: 'plaintext', content: SENTENCE }),
      );
      await waitUntil('a first hover', async () =>
        (await getHoverText(editor.document)).includes('causal-cause'),
      );
      await test(editor);
      console.log(`ok: ${name}`);
    } catch (error) {
      failedCount++;
      console.log(`FAILED: ${name}\n${String(error)}`);
    }
  }
  console.log(`${Object.keys(TESTS).length - failedCount} passed, ${failedCount} failed`);
  assert.equal(failedCount, 0);
}
