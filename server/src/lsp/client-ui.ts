import {
  type ClientCapabilities,
  type Connection,
  MessageType,
  type Range,
  ShowMessageNotification,
  ShowMessageRequest,
} from 'vscode-languageserver';
import type { PickMethod, PickOption, PickParams, PickResult } from '../protocol/messages';
import type { ProgressCallback } from '../training/adaptation/retrain';

const PICK_METHOD: PickMethod = 'discourse/pick';

const PICK_UNSUPPORTED_MESSAGE =
  'This command offers a choice, which this editor cannot show: it lacks window/showMessageRequest.';

export interface PickItem<T> extends PickOption {
  readonly value: T;
}

export interface Picker<T> {
  readonly title: string;
  readonly items: readonly PickItem<T>[];
  /** Allows a typed value besides `items`. `name` is its noun, and `read` converts it. */
  readonly customInput?: { readonly name: string; readonly read: (input: string) => T };
}

/** VS Code turns `[words](command:…)` in a message into a link. */
const escapeCommandLinks = (message: string) => message.replaceAll('](', '] (');

/** Messages, pickers and progress. All work in any LSP client; `discourse/pick` is used where available. */
export class ClientUi {
  capabilities: ClientCapabilities = {};
  hasPicker = false;

  constructor(private readonly connection: Connection) {}

  showMessage(message: string, type: MessageType = MessageType.Info): void {
    void this.connection.sendNotification(ShowMessageNotification.type, {
      type,
      message: escapeCommandLinks(message),
    });
  }

  /** Shows a message with a button for each key of `actions`, and runs the selected action. */
  async showMessageWithActions(
    message: string,
    actions: Readonly<Record<string, () => unknown>>,
    type: MessageType = MessageType.Info,
  ): Promise<void> {
    const titles = Object.keys(actions);
    await Object.values(actions)[await this.requestAction(message, titles, type, message)]?.();
  }

  async showPicker<T>({ title, items, customInput }: Picker<T>): Promise<T | undefined> {
    if (!this.hasPicker) {
      const titles = items.map(({ label, description }) => [label, description].filter(Boolean).join('  '));
      const index = await this.requestAction(title, titles, MessageType.Info, PICK_UNSUPPORTED_MESSAGE);
      return index < 0 ? undefined : items[index].value;
    }
    const options = items.map(({ label, description, detail }) => ({ label, description, detail }));
    const params: PickParams = { title, options, customInputName: customInput?.name };
    const result = await this.connection.sendRequest<PickResult>(PICK_METHOD, params);
    return typeof result === 'string' ? customInput?.read(result) : items.at(result ?? items.length)?.value;
  }

  async showDocument(uri: string, selection?: Range): Promise<void> {
    if (this.capabilities.window?.showDocument?.support) {
      await this.connection.window.showDocument({ uri, selection, takeFocus: true });
    } else if (!selection) this.showMessage(`See ${uri}`);
  }

  /**
   * The signal passed to `work` aborts when the user cancels the progress or `requestSignal` aborts.
   * In the second case this rejects with the signal's reason, once `work` has stopped.
   */
  async withProgress<T>(
    title: string,
    work: (progress: ProgressCallback, signal: AbortSignal) => Promise<T>,
    requestSignal?: AbortSignal,
  ): Promise<T> {
    requestSignal?.throwIfAborted();
    const reporter = await this.connection.window.createWorkDoneProgress();
    const controller = new AbortController();
    reporter.token.onCancellationRequested(() => controller.abort());
    const signal = AbortSignal.any([controller.signal, ...(requestSignal ? [requestSignal] : [])]);
    reporter.begin(title, 0, undefined, true);
    try {
      const result = await work(
        (step, fraction) => reporter.report(Math.round(100 * fraction), step),
        signal,
      );
      requestSignal?.throwIfAborted();
      return result;
    } finally {
      reporter.done();
    }
  }

  /** Resolves to the index of the selected title, or -1. A client without `window/showMessageRequest` gets `fallbackMessage`. */
  private async requestAction(
    message: string,
    titles: readonly string[],
    type: MessageType,
    fallbackMessage: string,
  ): Promise<number> {
    const params = {
      type,
      message: escapeCommandLinks(message),
      actions: titles.map((title) => ({ title })),
    };
    const selectedAction = await this.connection
      .sendRequest(ShowMessageRequest.type, params)
      .catch(() => this.showMessage(fallbackMessage, type));
    return selectedAction ? titles.indexOf(selectedAction.title) : -1;
  }
}
