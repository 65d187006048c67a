import * as vscode from 'vscode';
import type { OutlineItem } from '../../server/src/protocol/structure-messages';
import { type ActiveDocument, toEditorRange } from './active-document';

interface DepthItem extends vscode.QuickPickItem {
  readonly depth: number | undefined;
}

const MAX_DEPTH_ITEMS = 12;

/** Dims the sentences whose depth in the outline exceeds the selected maximum. */
export class GistController implements vscode.Disposable {
  private readonly dimDecoration = vscode.window.createTextEditorDecorationType({
    opacity: '0.35',
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  private readonly maxDepths = new WeakMap<vscode.TextDocument, number | undefined>();
  private readonly visibilitySubscription = vscode.window.onDidChangeVisibleTextEditors(() => this.update());

  constructor(private readonly activeDocument: ActiveDocument) {
    activeDocument.onDidChange(() => this.update());
  }

  /** Previews each depth while its item is highlighted. */
  async pickDepth(): Promise<void> {
    const { document } = this.activeDocument;
    const response = await this.activeDocument.sendRequest('discourse/outline', {});
    if (response && 'reason' in response) void vscode.window.showWarningMessage(response.reason);
    if (!document || !response || 'reason' in response) return;
    const selectedItem = await vscode.window.showQuickPick(createDepthItems(response.content), {
      title: 'Show Gist',
      placeHolder: 'How many levels of supporting sentences stay bright',
      onDidSelectItem: ({ depth }: DepthItem) => this.render(response.content, depth),
    });
    if (selectedItem) this.maxDepths.set(document, selectedItem.depth);
    await this.update();
  }

  async hide(): Promise<void> {
    if (this.activeDocument.document) this.maxDepths.delete(this.activeDocument.document);
    await this.update();
  }

  dispose(): void {
    this.dimDecoration.dispose();
    this.visibilitySubscription.dispose();
  }

  private async update(): Promise<void> {
    const getMaxDepth = () =>
      this.activeDocument.document && this.maxDepths.get(this.activeDocument.document);
    void vscode.commands.executeCommand('setContext', 'discourse.showsGist', getMaxDepth() !== undefined);
    const response =
      getMaxDepth() === undefined
        ? { content: [] }
        : await this.activeDocument.sendRequest('discourse/outline', {});
    if (response) this.render('content' in response ? response.content : [], getMaxDepth());
  }

  private render(entries: readonly OutlineItem[], depth = Infinity): void {
    const spans = entries.flatMap((entry) => (entry.depth > depth ? entry.ranges : []));
    for (const editor of this.activeDocument.editors) {
      editor.setDecorations(
        this.dimDecoration,
        spans.map((span) => toEditorRange(editor.document, span)),
      );
    }
  }
}

function createDepthItems(entries: readonly OutlineItem[]): DepthItem[] {
  const getLengthUpTo = (maxDepth: number) =>
    entries.reduce((sum, { depth, text }) => sum + (depth <= maxDepth ? text.length : 0), 0);
  const treeDepth = entries.reduce((maxDepth, { depth }) => Math.max(maxDepth, depth), 0);
  const items = Array.from({ length: Math.min(MAX_DEPTH_ITEMS, treeDepth) }, (_, depth) => ({
    depth,
    label: depth === 0 ? 'The key sentences alone' : `Down to depth ${depth}`,
    description: `${Math.ceil((100 * getLengthUpTo(depth)) / getLengthUpTo(treeDepth))}% of the text`,
  }));
  return [...items, { depth: undefined, label: 'Everything', description: 'nothing is dimmed' }];
}
