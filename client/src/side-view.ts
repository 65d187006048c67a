import * as vscode from 'vscode';
import type { StructureResponse } from '../../server/src/protocol/structure-messages';
import type { ActiveDocument } from './active-document';
import { escapeLinks } from './escaping';

export interface SideViewRow extends Pick<
  vscode.TreeItem,
  'id' | 'label' | 'description' | 'tooltip' | 'command' | 'collapsibleState' | 'iconPath'
> {
  readonly children?: readonly SideViewRow[];
}

/** A tree view of the active document. It sends no requests while it is hidden. */
export class SideView<Content> implements vscode.Disposable {
  private rows: readonly SideViewRow[] = [];
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  private readonly view: vscode.TreeView<SideViewRow>;

  constructor(
    id: string,
    activeDocument: ActiveDocument,
    private readonly sendRequest: () => Promise<StructureResponse<Content> | undefined>,
    private readonly createRows: (content: Content) => SideViewRow[],
  ) {
    this.view = vscode.window.createTreeView<SideViewRow>(id, {
      showCollapseAll: true,
      treeDataProvider: {
        onDidChangeTreeData: this.changeEmitter.event,
        getTreeItem: (row) => Object.assign(new vscode.TreeItem(''), row),
        getChildren: (row) => [...(row ? (row.children ?? []) : this.rows)],
      },
    });
    this.view.onDidChangeVisibility(() => this.update());
    activeDocument.onDidChange(() => this.update());
  }

  dispose(): void {
    this.view.dispose();
    this.changeEmitter.dispose();
  }

  private async update(): Promise<void> {
    const response = this.view.visible && (await this.sendRequest());
    if (!response) return;
    this.rows = 'reason' in response ? [] : this.createRows(response.content);
    const emptyMessage = this.rows.length === 0 ? 'There is nothing to list yet.' : undefined;
    this.view.message = 'reason' in response ? escapeLinks(response.reason) : emptyMessage;
    this.changeEmitter.fire();
  }
}
