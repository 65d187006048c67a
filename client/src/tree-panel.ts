import * as vscode from 'vscode';
import type {
  PickWordsMethod,
  PickWordsParams,
  PickWordsResult,
} from '../../server/src/protocol/structure-messages';
import type { ExtensionMessage, TreeOptions, TreeState, WebviewMessage } from '../webview/messages';
import type { ActiveDocument } from './active-document';

const VIEW_TYPE = 'discourse.tree';
const PICK_WORDS_METHOD: PickWordsMethod = 'discourse/pickWords';

/** The RST diagram beside the editor. */
export class TreePanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private options: TreeOptions = { scope: 'paragraph', compare: false };
  private latestRequestId = 0;
  /** The last tree message, serialised, so that an identical one is not posted. */
  private postedJson: string | undefined;
  private viewKey: string | undefined;
  private isPredicted = false;
  private resolveWords: ((result: PickWordsResult) => void) | undefined;
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly activeDocument: ActiveDocument,
    private readonly assetsUri: vscode.Uri,
  ) {
    this.subscriptions = [
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state: TreeState | undefined) => this.restore(panel, state),
      }),
      activeDocument.client.onRequest(PICK_WORDS_METHOD, (params: PickWordsParams) => this.pickWords(params)),
    ];
    activeDocument.onDidChange(() => this.update());
    activeDocument.onDidMoveCursor(() => {
      const dependsOnCursor = this.options.scope === 'paragraph' && this.isPredicted;
      if (dependsOnCursor) void this.update(true);
      else this.postMessage({ kind: 'cursor', offset: activeDocument.cursor });
    });
  }

  /** `file` is the URI that a context menu was opened on. */
  async show(file?: unknown): Promise<void> {
    if (file instanceof vscode.Uri && file.toString() !== this.activeDocument.document?.uri.toString()) {
      this.activeDocument.trackEditor(await vscode.window.showTextDocument(file));
    }
    if (this.panel) this.panel.reveal();
    else this.createPanel();
  }

  /** The panel is not closed, so that the editor restores it after a reload. */
  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  /** While the panel has the focus no editor is active, so the stored document is selected. */
  private async restore(panel: vscode.WebviewPanel, state: TreeState | undefined): Promise<void> {
    if (this.panel) {
      panel.dispose();
      return;
    }
    this.options = state?.options ?? this.options;
    this.attachPanel(panel);
    if (!state || this.activeDocument.document) return;
    // The file may have been deleted since.
    const [opened] = await Promise.allSettled([
      vscode.workspace.openTextDocument(vscode.Uri.parse(state.uri)),
    ]);
    if (opened.status === 'fulfilled') this.activeDocument.trackDocument(opened.value);
  }

  private createPanel(): void {
    const { Two, Three, Four, Beside } = vscode.ViewColumn;
    // Opens beside the document's editor, which need not be in the active group.
    const column: number | undefined = this.activeDocument.editors.at(0)?.viewColumn;
    const viewColumn = [Two, Three, Four].find((_, index) => index + 1 === column) ?? Beside;
    this.attachPanel(
      vscode.window.createWebviewPanel(VIEW_TYPE, 'Discourse Tree', viewColumn, {
        retainContextWhenHidden: true,
      }),
    );
  }

  private attachPanel(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    // A restored panel has the path of the release that created it.
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.assetsUri] };
    panel.webview.onDidReceiveMessage((message: WebviewMessage) => this.handleMessage(message));
    panel.onDidChangeViewState(() => this.update());
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.resolveWords?.(null);
    });
    panel.webview.html = this.renderHtml(panel.webview);
  }

  private renderHtml(webview: vscode.Webview): string {
    const getAssetUrl = (name: string) =>
      webview.asWebviewUri(vscode.Uri.joinPath(this.assetsUri, name)).toString();
    const { cspSource } = webview;
    return `<!doctype html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${cspSource}; style-src ${cspSource}">
<link rel="stylesheet" href="${getAssetUrl('tree.css')}"></head>
<body><nav aria-label="Tree actions"></nav>
<svg tabindex="0" role="application" aria-label="RST tree. The arrow keys move, and Enter selects the text."></svg>
<section hidden></section><footer role="status"></footer><script src="${getAssetUrl('tree.js')}"></script></body></html>`;
  }

  private postMessage(message: ExtensionMessage): void {
    void this.panel?.webview.postMessage(message);
  }

  private pickWords(params: PickWordsParams): Promise<PickWordsResult> {
    this.resolveWords?.(null);
    if (!this.panel) return Promise.resolve(null);
    this.panel.reveal();
    this.postMessage({ kind: 'pickWords', params });
    return new Promise((resolve) => (this.resolveWords = resolve));
  }

  /** The editor's `undo` and `redo` apply to the focused editor, so the file gets the focus for a moment. */
  private async runInFileEditor(command: 'undo' | 'redo'): Promise<void> {
    const { document, editors } = this.activeDocument;
    if (!document) return;
    await vscode.window.showTextDocument(document, editors.at(0)?.viewColumn ?? vscode.ViewColumn.One);
    await vscode.commands.executeCommand(command);
    this.panel?.reveal();
    this.activeDocument.refresh();
  }

  private async update(hasCursorMoved = false): Promise<void> {
    const { panel, activeDocument, options } = this;
    if (!panel?.visible) return;
    const requestId = ++this.latestRequestId;
    const response = await activeDocument.sendRequest('discourse/tree', {
      ...options,
      cursor: activeDocument.cursor,
    });
    if (!response || requestId !== this.latestRequestId || panel !== this.panel) return;
    const { uri, version } = activeDocument.document ?? {};
    panel.title = uri ? `Tree of ${uri.path.split('/').at(-1) ?? ''}` : 'Discourse Tree';
    const message: ExtensionMessage =
      'reason' in response
        ? { kind: 'empty', reason: response.reason }
        : { kind: 'tree', uri: String(uri), tree: response.content, options };
    const postedJson = JSON.stringify(message);
    if (postedJson !== this.postedJson) this.postMessage(message);
    this.postedJson = postedJson;
    this.isPredicted = message.kind === 'tree' && message.tree.analysisId !== undefined;
    // A correction must not scroll the diagram back to the cursor.
    const viewKey = [uri, this.isPredicted && version, options.scope].join();
    if (hasCursorMoved || viewKey !== this.viewKey) {
      this.postMessage({ kind: 'cursor', offset: activeDocument.cursor });
    }
    this.viewKey = viewKey;
  }

  private async handleMessage(message: WebviewMessage): Promise<unknown> {
    const { document } = this.activeDocument;
    const executeCommand = (commandName: string, argument: object = {}) =>
      document &&
      vscode.commands.executeCommand(`discourse.${commandName}`, {
        uri: document.uri.toString(),
        ...argument,
      });
    switch (message.kind) {
      case 'ready':
        this.postedJson = this.viewKey = undefined;
        this.resolveWords?.(null);
        return this.update();
      case 'setOptions':
        this.options = { ...this.options, ...message.options };
        return this.update();
      case 'select':
        return this.activeDocument.select(message, true);
      case 'undo':
        return this.isPredicted ? executeCommand('undo') : this.runInFileEditor('undo');
      case 'redo':
        return this.runInFileEditor('redo');
      case 'save':
        return document?.save();
      case 'words':
        return this.resolveWords?.(message.result);
      case 'edit': {
        const { action, analysisId, fileVersion } = message;
        await this.activeDocument.sendRequest('discourse/editTree', { action, analysisId, fileVersion });
        // Without this, a changed file is redrawn only after the delay for typing.
        this.activeDocument.refresh();
        return;
      }
      case 'accept': {
        const { line, character } = document?.positionAt(message.offset) ?? {};
        const start = { line, character };
        return executeCommand('accept', { range: { start, end: start }, analysisId: message.analysisId });
      }
    }
  }
}
