import * as vscode from 'vscode';
import type { OutlineItem } from '../../server/src/protocol/structure-messages';
import type { ActiveDocument, OffsetRange } from './active-document';
import { SideView, type SideViewRow } from './side-view';

const SELECT_COMMAND = 'discourse.selectText';

/** Lists the reverse outline: each paragraph's key sentence, with its other sentences as children. */
export function registerOutlineView(activeDocument: ActiveDocument): vscode.Disposable {
  return vscode.Disposable.from(
    new SideView(
      'discourse.outline',
      activeDocument,
      () => activeDocument.sendRequest('discourse/outline', {}),
      createRows,
    ),
    vscode.commands.registerCommand(SELECT_COMMAND, (range: OffsetRange) => activeDocument.select(range)),
  );
}

/** Headings start expanded and paragraphs collapsed, so the view shows one sentence for each paragraph. */
function createRows(entries: readonly OutlineItem[]): SideViewRow[] {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const parentIndexes = new Set(entries.map(({ parent }) => parent));
  const rows = entries.map(({ kind, text, link, linkText, ranges }, index) => ({
    // A description would follow the sentence, out of sight.
    label: link ? `${link.label}${link.isUncertain ? '?' : ''} · ${text}` : text,
    tooltip: link ? `${text}\n\n${linkText ?? ''}; in RST, ${link.relation}` : text,
    collapsibleState: !parentIndexes.has(index) ? None : kind === 'heading' ? Expanded : Collapsed,
    command: {
      command: SELECT_COMMAND,
      title: 'Select',
      arguments: [{ start: ranges[0].start, end: ranges[ranges.length - 1].end }],
    },
    children: [] as SideViewRow[],
  }));
  entries.forEach(({ parent }, index) => parent !== undefined && rows[parent].children.push(rows[index]));
  return rows.filter((_, index) => entries[index].parent === undefined);
}
