import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { StructureRequests, StructureResponse } from '../../server/src/protocol/structure-messages';
import { isProseDocument, isRstFile } from './document-selectors';

const TYPING_DEBOUNCE_MS = 250;

export interface OffsetRange {
  readonly start: number;
  readonly end: number;
}

export function toEditorRange(document: vscode.TextDocument, { start, end }: OffsetRange): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}

/** The document that the views show: that of the last active editor, since a focused view deactivates the editor. */
export class ActiveDocument implements vscode.Disposable {
  document: vscode.TextDocument | undefined;
  cursor = 0;
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  private readonly cursorEmitter = new vscode.EventEmitter<void>();
  /** Fires when the document is replaced, or when its text or analysis changes. */
  readonly onDidChange = this.changeEmitter.event;
  /** Fires when the cursor moves, except by typing. */
  readonly onDidMoveCursor = this.cursorEmitter.event;
  private readonly subscriptions: { dispose(): void }[];
  private debounceTimer: NodeJS.Timeout | undefined;
  private silentSelection: vscode.Selection | undefined;

  constructor(readonly client: LanguageClient) {
    const { window, workspace } = vscode;
    this.subscriptions = [
      this.changeEmitter,
      this.cursorEmitter,
      window.onDidChangeActiveTextEditor((editor) => this.trackEditor(editor)),
      window.onDidChangeTextEditorSelection(({ textEditor: { document, selection } }) => {
        if (document !== this.document) return;
        this.cursor = document.offsetAt(selection.active);
        if (!this.debounceTimer && !this.silentSelection?.isEqual(selection)) this.cursorEmitter.fire();
        this.silentSelection = undefined;
      }),
      workspace.onDidChangeTextDocument(({ document }) => {
        if (document !== this.document) return;
        clearTimeout(this.debounceTimer);
        this.debounceTimer = setTimeout(() => this.refresh(), TYPING_DEBOUNCE_MS);
      }),
      workspace.onDidCloseTextDocument((document) => {
        if (document !== this.document) return;
        this.document = undefined;
        this.refresh();
      }),
      // A change of language mode closes the document and opens it again.
      workspace.onDidOpenTextDocument(() => this.trackEditor(window.activeTextEditor)),
    ];
    this.trackEditor(window.activeTextEditor);
  }

  get editors(): vscode.TextEditor[] {
    return vscode.window.visibleTextEditors.filter(({ document }) => document === this.document);
  }

  /** While a view has the focus no editor is active, so empty `args` are replaced by this document and its selection. */
  resolveCommandArguments(args: unknown[]): unknown[] {
    const { document } = this;
    const editor = this.editors.at(0);
    if (args.length > 0 || vscode.window.activeTextEditor || !document || !editor) return args;
    const converter = this.client.code2ProtocolConverter;
    return [{ uri: converter.asUri(document.uri), range: converter.asRange(editor.selection) }];
  }

  refresh(): void {
    clearTimeout(this.debounceTimer);
    this.debounceTimer = undefined;
    this.changeEmitter.fire();
  }

  trackEditor(editor: vscode.TextEditor | undefined): void {
    if (editor) this.trackDocument(editor.document, editor.selection.active);
  }

  trackDocument(document: vscode.TextDocument, cursor = new vscode.Position(0, 0)): void {
    if (document === this.document || (!isProseDocument(document) && !isRstFile(document))) return;
    this.document = document;
    this.cursor = document.offsetAt(cursor);
    this.refresh();
  }

  /** Resolves to undefined if the response is stale on arrival; `onDidChange` fires afterwards. */
  async sendRequest<Method extends keyof StructureRequests>(
    method: Method,
    params: Omit<StructureRequests[Method]['params'], 'uri'>,
  ): Promise<StructureResponse<StructureRequests[Method]['content']> | undefined> {
    const { document, client } = this;
    if (!document) return { reason: 'Open a text document first.' };
    if (!client.isRunning()) return undefined;
    const uri = client.code2ProtocolConverter.asUri(document.uri);
    const response = await client
      .sendRequest<StructureResponse<StructureRequests[Method]['content']>>(method, { ...params, uri })
      .catch((error: unknown) => ({ reason: (error as Error).message }));
    const isStale = 'version' in response && (response.version ?? document.version) !== document.version;
    return document === this.document && !isStale ? response : undefined;
  }

  /** Selects `range` without moving the focus. If `isSilent`, `onDidMoveCursor` does not fire. */
  async select(range: OffsetRange, isSilent = false): Promise<void> {
    const { document } = this;
    if (!document) return;
    const { start, end } = toEditorRange(document, range);
    const editor =
      this.editors.at(0) ??
      (await vscode.window.showTextDocument(document, {
        viewColumn: vscode.ViewColumn.One,
        preserveFocus: true,
      }));
    this.cursor = range.start;
    const selection = new vscode.Selection(end, start);
    this.silentSelection = isSilent ? selection : undefined;
    editor.selection = selection;
    editor.revealRange(new vscode.Range(start, start), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  dispose(): void {
    clearTimeout(this.debounceTimer);
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}
