import * as vscode from 'vscode';
import type { ActiveDocument } from './active-document';
import { GistController } from './gist';
import { registerOutlineView } from './outline-view';
import { registerProfileView } from './profile-view';
import { TreePanel } from './tree-panel';

const EXAMPLE_LANGUAGES = ['English', 'Portuguese', 'Turkish'];

/** Registers the tree, gist, outline and profile, and the help commands. */
export function registerStructureViews(
  { extensionUri }: vscode.ExtensionContext,
  activeDocument: ActiveDocument,
): vscode.Disposable {
  const { registerCommand, executeCommand } = vscode.commands;
  const getResourceUri = (path: string) => vscode.Uri.joinPath(extensionUri, path);
  const treePanel = new TreePanel(activeDocument, getResourceUri('dist/webview'));
  const gist = new GistController(activeDocument);
  return vscode.Disposable.from(
    treePanel,
    gist,
    registerOutlineView(activeDocument),
    registerProfileView(activeDocument),
    registerCommand('discourse.showTree', (file?: unknown) => treePanel.show(file)),
    registerCommand('discourse.showGist', () => gist.pickDepth()),
    registerCommand('discourse.hideGist', () => gist.hide()),
    registerCommand('discourse.showOutline', () => executeCommand('discourse.outline.focus')),
    registerCommand('discourse.showProfile', () => executeCommand('discourse.profile.focus')),
    registerCommand('discourse.explainLabels', () =>
      executeCommand('markdown.showPreview', getResourceUri('docs/labels.md')),
    ),
    registerCommand('discourse.openExample', async (requestedLanguage?: string) => {
      const language =
        EXAMPLE_LANGUAGES.find((name) => name === requestedLanguage) ??
        (await vscode.window.showQuickPick(EXAMPLE_LANGUAGES));
      if (!language) return;
      // An untitled copy, so that it can be edited and corrected.
      const bytes = await vscode.workspace.fs.readFile(
        getResourceUri(`examples/${language.toLowerCase()}.txt`),
      );
      const content = new TextDecoder().decode(bytes);
      const document = await vscode.workspace.openTextDocument({ content, language: 'plaintext' });
      // The tree shows the paragraph at the cursor, which would otherwise be the title.
      const firstParagraph = document.positionAt(content.search(/(?<=\n\r?\n)/));
      await vscode.window.showTextDocument(document, {
        viewColumn: vscode.ViewColumn.Beside,
        selection: new vscode.Range(firstParagraph, firstParagraph),
      });
      // Each paragraph is one line. The toggle applies to this document only and writes no setting.
      if (vscode.workspace.getConfiguration('editor', document).get('wordWrap') === 'off') {
        await executeCommand('editor.action.toggleWordWrap');
      }
    }),
  );
}
