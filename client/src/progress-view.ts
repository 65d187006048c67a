import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { contributes } from '../../package.json';
import type { AnnotatorProgress, ProgressMethod } from '../../server/src/protocol/progress-messages';
import type { StructureResponse } from '../../server/src/protocol/structure-messages';
import type { ActiveDocument } from './active-document';
import { SideView, type SideViewRow } from './side-view';

const PROGRESS_METHOD: ProgressMethod = 'discourse/progress';
const STATE_ICONS: Readonly<Record<AnnotatorProgress['documents'][number]['state'], string>> = {
  complete: 'pass-filled',
  edited: 'warning',
  'in progress': 'edit',
  'not started': 'circle-large-outline',
  'no document': 'circle-slash',
  unreadable: 'error',
};

/** Lists what each annotator has confirmed in each document, and lets the user choose their name. */
export function registerProgressView(
  client: LanguageClient,
  activeDocument: ActiveDocument,
): vscode.Disposable {
  const sendRequest = async () =>
    client.isRunning()
      ? client.sendRequest<StructureResponse<AnnotatorProgress[]>>(PROGRESS_METHOD, {})
      : undefined;
  return vscode.Disposable.from(
    new SideView('discourse.progress', activeDocument, sendRequest, createRows),
    vscode.commands.registerCommand('discourse.setAnnotator', promptForAnnotator),
  );
}

/** A row opens the document, and never an annotation file, which blind mode must not show. */
function createRows(groups: readonly AnnotatorProgress[]): SideViewRow[] {
  return groups.map(({ title, summary, isOwn, documents }) => ({
    id: title,
    label: title,
    description: isOwn ? `you · ${summary}` : summary,
    iconPath: new vscode.ThemeIcon('account'),
    collapsibleState: vscode.TreeItemCollapsibleState[isOwn ? 'Expanded' : 'Collapsed'],
    children: documents.map((document) => ({
      label: document.name,
      description: document.summary,
      tooltip: `${document.name}: ${document.summary}`,
      iconPath: new vscode.ThemeIcon(STATE_ICONS[document.state]),
      command:
        document.state === 'no document'
          ? undefined
          : { command: 'vscode.open', title: 'Open', arguments: [vscode.Uri.parse(document.uri)] },
    })),
  }));
}

async function promptForAnnotator(): Promise<void> {
  const configuration = vscode.workspace.getConfiguration('discourse');
  const { pattern, patternErrorMessage } = contributes.configuration.properties['discourse.annotator'];
  const name = await vscode.window.showInputBox({
    title: 'Annotator name',
    prompt:
      'Your annotations are kept in a directory of this name. Leave it empty to use those without a name.',
    value: configuration.get('annotator'),
    validateInput: (input) => (new RegExp(pattern, 'u').test(input) ? undefined : patternErrorMessage),
  });
  if (name !== undefined) {
    await configuration.update('annotator', name || undefined, vscode.ConfigurationTarget.Global);
  }
}
