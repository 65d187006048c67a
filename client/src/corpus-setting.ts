import { posix } from 'node:path';
import * as vscode from 'vscode';

/** Adds files or directories to `discourse.training.corpora`: the Explorer's selection, or else a dialog's. */
export async function addTrainingCorpus(clickedUri?: vscode.Uri, selectedUris?: vscode.Uri[]): Promise<void> {
  const uris =
    selectedUris ??
    (clickedUri
      ? [clickedUri]
      : await vscode.window.showOpenDialog({
          canSelectFiles: true,
          canSelectFolders: true,
          canSelectMany: true,
        }));
  if (!uris?.length) return;
  const folder = vscode.workspace.getWorkspaceFolder(uris[0]) ?? vscode.workspace.workspaceFolders?.at(0);
  const paths = new Set(
    uris.map((uri) =>
      folder && vscode.workspace.getWorkspaceFolder(uri) === folder
        ? posix.relative(folder.uri.path, uri.path) || '.'
        : uri.fsPath,
    ),
  );
  const settings = vscode.workspace.getConfiguration('discourse.training', folder);
  const { WorkspaceFolder, Global } = vscode.ConfigurationTarget;
  const corpora = [...new Set([...settings.get<string[]>('corpora', []), ...paths])];
  await settings.update('corpora', corpora, folder ? WorkspaceFolder : Global);
  // The message omits the paths, since VS Code renders `[text](command:…)` in a file name as a link.
  const message = `Added to discourse.training.corpora, which now lists ${corpora.length} path(s).`;
  if (await vscode.window.showInformationMessage(message, 'Retrain Model')) {
    await vscode.commands.executeCommand('discourse.retrain', { uri: folder?.uri.toString() });
  }
}
