import * as vscode from 'vscode';
import { updateSetting } from './status-menu';

const MODE_ITEMS = [
  { mode: 'writer', label: 'Writer', detail: 'Only confident labels, in plain words.' },
  {
    mode: 'annotator',
    label: 'Annotator',
    detail: 'Every relation and sense, with the uncertain ones flagged.',
  },
];

/** Sets `discourse.mode`. Without a valid `requestedMode`, it asks. */
export async function chooseMode(requestedMode?: unknown): Promise<void> {
  const item =
    MODE_ITEMS.find(({ mode }) => mode === requestedMode) ??
    (await vscode.window.showQuickPick(MODE_ITEMS, { title: 'Choose Mode' }));
  if (item) await updateSetting('mode', item.mode);
}
