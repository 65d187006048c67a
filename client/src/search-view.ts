import { groups } from 'd3-array';
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { ListedHit, ShowHitsMethod, ShowHitsParams } from '../../server/src/protocol/search-messages';
import { escapeLinks } from './escaping';

const VIEW_ID = 'discourse.searchHits';
const SHOW_HITS_METHOD: ShowHitsMethod = 'discourse/showHits';

interface HitRow extends Pick<
  vscode.TreeItem,
  'label' | 'description' | 'tooltip' | 'command' | 'resourceUri' | 'iconPath' | 'collapsibleState'
> {
  readonly children?: HitRow[];
}

/** Lists the hits of the last search by file. The view is hidden until there has been one. */
export function registerSearchView(client: LanguageClient): vscode.Disposable {
  let rows: HitRow[] = [];
  const changeEmitter = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<HitRow>(VIEW_ID, {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changeEmitter.event,
      getTreeItem: (row) => Object.assign(new vscode.TreeItem(''), row),
      getChildren: (row) => (row ? row.children : rows),
    },
  });
  const showHits = async ({ summary, hits }: ShowHitsParams) => {
    rows = groups(hits, ({ uri }) => uri).map(([uri, fileHits]) =>
      createFileRow(vscode.Uri.parse(uri), fileHits),
    );
    view.message = escapeLinks(summary);
    changeEmitter.fire();
    await vscode.commands.executeCommand('setContext', 'discourse.hasSearched', true);
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  };
  return vscode.Disposable.from(
    view,
    changeEmitter,
    client.onRequest<unknown, never>(SHOW_HITS_METHOD, showHits),
  );
}

function createFileRow(uri: vscode.Uri, hits: readonly ListedHit[]): HitRow {
  return {
    label: vscode.workspace.asRelativePath(uri),
    resourceUri: uri,
    iconPath: vscode.ThemeIcon.File,
    description: String(hits.length),
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    children: hits.map((hit) => createHitRow(uri, hit)),
  };
}

function createHitRow(
  uri: vscode.Uri,
  { position, excerpt, highlight, labels, left, right }: ListedHit,
): HitRow {
  const cursor = position && new vscode.Position(position.line, position.character);
  const options: vscode.TextDocumentShowOptions = { selection: cursor && new vscode.Range(cursor, cursor) };
  return {
    label: { label: excerpt, highlights: [[...highlight]] },
    description: labels,
    tooltip: [labels, left, right].filter(Boolean).join('\n\n'),
    command: { command: 'vscode.open', title: 'Open', arguments: [uri, options] },
  };
}
