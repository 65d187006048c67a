import * as vscode from 'vscode';
import type { PickParams, PickResult } from '../../server/src/protocol/messages';
import { escapeIcons } from './escaping';

interface PickerItem extends vscode.QuickPickItem {
  readonly result: PickResult;
}

/** Handles `discourse/pick`. With `customInputName`, the typed text is listed as an item below the matches. */
export function showPicker({ title, options, customInputName }: PickParams): Promise<PickResult> {
  const items = options.map(({ label, description = '', detail }, result): PickerItem => ({
    label: escapeIcons(label),
    description: escapeIcons(description),
    detail: detail && escapeIcons(detail),
    result,
  }));
  const quickPick = Object.assign(vscode.window.createQuickPick<PickerItem>(), {
    title,
    items,
    placeholder: customInputName && `Type to filter, or to name a ${customInputName} of your own`,
  });
  quickPick.onDidChangeValue((value) => {
    if (!customInputName) return;
    const input = value.trim();
    const customItem = {
      label: `New ${customInputName}`,
      description: escapeIcons(input),
      alwaysShow: true,
      result: input,
    };
    quickPick.items = /[\p{L}\p{N}]/u.test(input) ? [...items, customItem] : items;
  });
  return new Promise<PickResult>((resolve) => {
    quickPick.onDidAccept(() => resolve(quickPick.selectedItems.at(0)?.result ?? null));
    quickPick.onDidHide(() => resolve(null));
    quickPick.show();
  }).finally(() => quickPick.dispose());
}
