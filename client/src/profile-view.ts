import * as vscode from 'vscode';
import type { StructureRequests } from '../../server/src/protocol/structure-messages';
import type { ActiveDocument } from './active-document';
import { escapeIcons } from './escaping';
import { SideView, type SideViewRow } from './side-view';

type Profile = StructureRequests['discourse/profile']['content'];

const NEXT_OCCURRENCE_COMMAND = 'discourse.nextOccurrence';
const STATUS_MESSAGE_TIMEOUT_MS = 4000;

/** Lists the frequency of each relation and sense. Clicking a row selects its next occurrence. */
export function registerProfileView(activeDocument: ActiveDocument): vscode.Disposable {
  const requestProfile = () => activeDocument.sendRequest('discourse/profile', {});
  let selectedRowId: string | undefined;

  async function selectOccurrence(direction: 1 | -1, row?: SideViewRow): Promise<void> {
    selectedRowId = row?.id ?? selectedRowId;
    const response = selectedRowId === undefined ? undefined : await requestProfile();
    const frequency = (response && 'content' in response ? response.content : [])
      .flatMap(({ title, frequencies }) =>
        frequencies.filter(({ label }) => getRowId(title, label) === selectedRowId),
      )
      .at(0);
    if (!frequency) return vscode.commands.executeCommand('discourse.profile.focus');
    const { label, occurrences } = frequency;
    const nextIndex =
      direction > 0
        ? occurrences.findIndex(({ start }) => start > activeDocument.cursor)
        : occurrences.findLastIndex(({ start }) => start < activeDocument.cursor);
    const index = nextIndex >= 0 ? nextIndex : direction > 0 ? 0 : occurrences.length - 1;
    await activeDocument.select(occurrences[index]);
    vscode.window.setStatusBarMessage(
      `${escapeIcons(label)}: ${index + 1} of ${occurrences.length}`,
      STATUS_MESSAGE_TIMEOUT_MS,
    );
  }

  return vscode.Disposable.from(
    new SideView('discourse.profile', activeDocument, requestProfile, createRows),
    vscode.commands.registerCommand(NEXT_OCCURRENCE_COMMAND, (row?: SideViewRow) => selectOccurrence(1, row)),
    vscode.commands.registerCommand('discourse.previousOccurrence', (row?: SideViewRow) =>
      selectOccurrence(-1, row),
    ),
  );
}

const getRowId = (section: string, label: string) => `${section}/${label}`;

function createRows(profile: Profile): SideViewRow[] {
  return profile.map(({ title, frequencies }) => ({
    id: title,
    label: title,
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    children: frequencies.map(({ label, summary, definition }) => ({
      id: getRowId(title, label),
      label,
      description: summary,
      tooltip: [`${label}: ${summary}`, definition].filter(Boolean).join('\n'),
      command: {
        command: NEXT_OCCURRENCE_COMMAND,
        title: 'Next occurrence',
        arguments: [{ id: getRowId(title, label) }],
      },
    })),
  }));
}
