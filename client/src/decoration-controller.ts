import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { DocumentView, ViewMethod, ViewParams } from '../../server/src/protocol/messages';
import { Decorations } from './decorations';
import { isProseDocument } from './document-selectors';
import type { RoomyLayout } from './roomy-layout';
import type { StatusItem } from './status-item';

const VIEW_METHOD: ViewMethod = 'discourse/view';
/** The editor shifts existing labels during typing, so new labels are debounced. */
const DEBOUNCE_MS = { afterEdit: 250, afterMove: 20 };
/** The number of characters labelled outside the viewport, so that scrolling needs no request. */
const VIEWPORT_MARGIN_LENGTH = 3000;

/** Keeps the decorations and the status of the visible editors up to date. */
export class DecorationController implements vscode.Disposable {
  private readonly decorations = new Decorations();
  private readonly subscriptions: { dispose(): void }[];
  private readonly latestRequest = new WeakMap<vscode.TextEditor, ViewParams>();
  private timer: NodeJS.Timeout | undefined;
  private debounceEndTime = 0;

  constructor(
    private readonly client: LanguageClient,
    private readonly statusItem: StatusItem,
    private readonly layout: RoomyLayout,
  ) {
    const refresh = () => this.refresh();
    const refreshIfProse = ({ textEditor }: { textEditor: vscode.TextEditor }) =>
      isProseDocument(textEditor.document) && refresh();
    this.subscriptions = [
      this.decorations,
      vscode.window.onDidChangeVisibleTextEditors(refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
      vscode.window.onDidChangeTextEditorSelection(refreshIfProse),
      vscode.window.onDidChangeTextEditorVisibleRanges(refreshIfProse),
      // The label position follows the line height and the font size.
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('editor') && refresh()),
      // A change of language mode reopens the document.
      vscode.workspace.onDidOpenTextDocument(refresh),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (!isProseDocument(document) || contentChanges.length === 0) return;
        this.debounceEndTime = performance.now() + DEBOUNCE_MS.afterEdit;
        refresh();
      }),
    ];
  }

  refresh(): void {
    clearTimeout(this.timer);
    const delay = Math.max(DEBOUNCE_MS.afterMove, this.debounceEndTime - performance.now());
    this.timer = setTimeout(() => {
      const activeEditor = vscode.window.activeTextEditor;
      if (!activeEditor || !isProseDocument(activeEditor.document)) this.statusItem.hide();
      for (const editor of vscode.window.visibleTextEditors) {
        this.update(editor).catch((error: unknown) =>
          this.client.error('Labels could not be updated.', error, false),
        );
      }
    }, delay);
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private async update(editor: vscode.TextEditor): Promise<void> {
    const { document } = editor;
    if (!isProseDocument(document) || !this.client.isRunning()) {
      this.decorations.render(editor);
      return;
    }
    const converter = this.client.code2ProtocolConverter;
    const params: ViewParams = {
      uri: converter.asUri(document.uri),
      ranges: getRangesToLabel(editor).map((range) => converter.asRange(range)),
      cursor: converter.asPosition(editor.selection.active),
    };
    this.latestRequest.set(editor, params);
    const view = await this.client.sendRequest<DocumentView | null>(VIEW_METHOD, params);
    if (view?.version !== document.version || this.latestRequest.get(editor) !== params) return;
    this.decorations.render(editor, view);
    if (editor === vscode.window.activeTextEditor) this.statusItem.show(view.status);
    if (view.labels.some(({ text }) => text)) await this.layout.promptOnce(document);
  }
}

/** The visible ranges (several if regions are folded), extended by a margin at both ends. */
function getRangesToLabel({ document, visibleRanges }: vscode.TextEditor): vscode.Range[] {
  const shiftPosition = (position: vscode.Position, delta: number) =>
    document.positionAt(Math.max(0, document.offsetAt(position) + delta));
  return visibleRanges.map(
    ({ start, end }, index) =>
      new vscode.Range(
        index === 0 ? shiftPosition(start, -VIEWPORT_MARGIN_LENGTH) : start,
        index === visibleRanges.length - 1 ? shiftPosition(end, VIEWPORT_MARGIN_LENGTH) : end,
      ),
  );
}
