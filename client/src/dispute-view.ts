import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type {
  DisputeView,
  DisputeViewMethod,
  DisputeViewParams,
} from '../../server/src/protocol/dispute-messages';
import type { CommandName } from '../../server/src/protocol/messages';
import { Decorations } from './decorations';

const DISPUTE_VIEW_METHOD: DisputeViewMethod = 'discourse/disputes';
const DISPUTE_COMMANDS = new Set<string>([
  'discourse.nextDispute',
  'discourse.previousDispute',
  'discourse.takeFirst',
  'discourse.takeSecond',
  'discourse.takeOther',
] satisfies CommandName[]);
const DEBOUNCE_MS = 20;
/** By side, the colours of a merge conflict's two versions. */
const OPTION_COLORS = ['merge.currentContentBackground', 'merge.incomingContentBackground'];

/** In a `.lens` file, shows the number of disputes, and the options and spans of the one at the cursor. */
export class DisputeController implements vscode.Disposable {
  private readonly spanDecorations = new Decorations();
  private readonly optionTypes = OPTION_COLORS.map((color) =>
    vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      backgroundColor: new vscode.ThemeColor(color),
      after: { color: new vscode.ThemeColor('discourse.labelForeground'), margin: '0 0 0 2em' },
    }),
  );
  private readonly statusItem = vscode.window.createStatusBarItem(
    'discourse.disputes',
    vscode.StatusBarAlignment.Right,
    101,
  );
  private readonly subscriptions: { dispose(): void }[];
  private renderedEditor: vscode.TextEditor | undefined;
  private commandQueue: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly client: LanguageClient) {
    const prefix = process.platform === 'darwin' ? 'Ctrl+Alt+D' : 'Alt+D';
    this.statusItem.name = 'Discourse Lens Disputes';
    this.statusItem.command = 'discourse.nextDispute';
    this.statusItem.tooltip = `Click for the next dispute. After ${prefix}: 1 takes the first annotator, 2 the second, 3 another label; . and , go to the next and the previous.`;
    const refresh = () => this.refresh();
    this.subscriptions = [
      this.spanDecorations,
      this.statusItem,
      ...this.optionTypes,
      vscode.window.onDidChangeActiveTextEditor(refresh),
      vscode.window.onDidChangeTextEditorSelection(refresh),
      vscode.workspace.onDidChangeTextDocument(refresh),
    ];
  }

  /** Each dispute command starts from the cursor that the previous one leaves, so a key that is pressed early waits. */
  sequenceCommand(command: string, execute: () => unknown): unknown {
    if (!DISPUTE_COMMANDS.has(command)) return execute();
    this.commandQueue = this.commandQueue.then(execute, execute);
    return this.commandQueue;
  }

  refresh(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.update().catch((error: unknown) =>
        this.client.error('Disputes could not be shown.', error, false),
      );
    }, DEBOUNCE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private async update(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const view = editor && (await this.requestView(editor));
    if (editor !== vscode.window.activeTextEditor || (view && view.version !== editor.document.version)) {
      return;
    }
    if (this.renderedEditor && (this.renderedEditor !== editor || !view)) this.render(this.renderedEditor);
    this.renderedEditor = view ? editor : undefined;
    if (view) this.render(editor, view);
    const disputeCount = view?.disputeCount ?? 0;
    this.statusItem.text = `$(git-merge) ${disputeCount} dispute${disputeCount === 1 ? '' : 's'} left`;
    if (disputeCount > 0) this.statusItem.show();
    else this.statusItem.hide();
  }

  private async requestView({ document, selection }: vscode.TextEditor): Promise<DisputeView | null> {
    if (document.languageId !== 'discourse-lens' || !this.client.isRunning()) return null;
    const converter = this.client.code2ProtocolConverter;
    const params: DisputeViewParams = {
      uri: converter.asUri(document.uri),
      cursor: converter.asPosition(selection.active),
    };
    return this.client.sendRequest<DisputeView | null>(DISPUTE_VIEW_METHOD, params);
  }

  /** Clears `editor` if `view` is undefined. */
  private render(editor: vscode.TextEditor, view?: DisputeView): void {
    this.spanDecorations.render(editor, view);
    this.optionTypes.forEach((type, side) => {
      const options = view?.options.filter((option) => option.side === side) ?? [];
      editor.setDecorations(
        type,
        options.map(({ line, description }) => ({
          range: editor.document.lineAt(line).range,
          renderOptions: { after: { contentText: description } },
        })),
      );
    });
  }
}
