import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import {
  type ApplyWorkspaceEditParams,
  type Range,
  type ShowDocumentParams,
  type ShowMessageRequestParams,
  WorkDoneProgress,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { CommandName, PickParams, PickResult } from '../../server/src/protocol/messages';
import { getFakeServerArguments } from './fake-server';
import { LspClient } from './lsp-client';

export interface WindowOptions {
  /** Workspace folders, relative to the test's directory. */
  readonly folders?: readonly string[];
  readonly untrusted?: boolean;
}

/** A client of the server on the fake engine. It answers pickers from `pickResponses` and records messages. */
export class EditorWindow extends LspClient {
  readonly messages: string[] = [];
  /** The one-time message after the first correction, which is not added to `messages`. */
  readonly notifications: string[] = [];
  readonly pickRequests: PickParams[] = [];
  readonly shownUris: string[] = [];
  /** One per picker: a pattern of the label to select, or text to type. */
  pickResponses: (RegExp | string)[] = [];
  /** The title of the action to select in any message that has it. */
  actionToSelect: string | undefined;
  cancelsProgress = false;
  /** Of the last document that the server showed with one. */
  selection: Range | undefined;
  text = '';

  private constructor(private readonly directory: string) {
    super(undefined, join(directory, 'home'), getFakeServerArguments());
    const { connection } = this;
    const handleMessage = ({ message, actions }: ShowMessageRequestParams) => {
      (message.startsWith('Corrections are local') ? this.notifications : this.messages).push(message);
      return actions?.find(({ title }) => title === this.actionToSelect) ?? null;
    };
    connection.onNotification(
      'window/showMessage',
      (params: ShowMessageRequestParams) => void handleMessage(params),
    );
    connection.onRequest('window/showMessageRequest', handleMessage);
    connection.onRequest('window/showDocument', ({ uri, selection }: ShowDocumentParams) => {
      this.selection = selection ?? this.selection;
      return { success: this.shownUris.push(uri) > 0 };
    });
    connection.onRequest('workspace/applyEdit', async ({ edit }: ApplyWorkspaceEditParams) => {
      const document = TextDocument.create('', '', 0, this.text);
      await this.replaceText(this.text, TextDocument.applyEdits(document, edit.changes?.[this.uri] ?? []));
      return { applied: true };
    });
    connection.onRequest('window/workDoneProgress/create', ({ token }: { token: string }) => {
      connection.onProgress(WorkDoneProgress.type, token, ({ kind }) => {
        if (this.cancelsProgress && kind === 'begin') {
          void connection.sendNotification('window/workDoneProgress/cancel', { token });
        }
      });
    });
    connection.onRequest<PickResult, never>('discourse/pick', (params: PickParams) => {
      this.pickRequests.push(params);
      const response = this.pickResponses.shift();
      return response instanceof RegExp
        ? params.options.findIndex(({ label }) => response.test(label))
        : (response ?? null);
    });
  }

  static async start(
    directory: string,
    { folders = ['.'], untrusted }: WindowOptions = {},
  ): Promise<EditorWindow> {
    const window = new EditorWindow(directory);
    onTestFinished(() => window.stop());
    await window.initialize(
      {
        textDocument: { diagnostic: {} },
        window: { workDoneProgress: true, showDocument: { support: true } },
      },
      { drawsLabels: true, hasPicker: true, untrusted },
      folders.map((name) => window.getUri(name)),
    );
    return window;
  }

  static async startWithFile(
    directory: string,
    name: string,
    text: string,
    options?: WindowOptions,
  ): Promise<EditorWindow> {
    return (await EditorWindow.start(directory, options)).openFile(name, text);
  }

  getUri(name: string): string {
    return /^(?:untitled|vscode-notebook-cell):/.test(name)
      ? name
      : pathToFileURL(join(this.directory, name)).href;
  }

  async openFile(name: string, text: string, languageId?: string): Promise<this> {
    this.uri = this.getUri(name);
    this.text = text;
    await this.open(text, languageId);
    return this;
  }

  close(uri = this.uri): Promise<void> {
    return this.connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
  }

  /** Writes the buffer to disk. It resolves once the server has finished with the save. */
  async save(): Promise<void> {
    writeFileSync(new URL(this.uri), this.text);
    await this.connection.sendNotification('textDocument/didSave', { textDocument: { uri: this.uri } });
    // Commands of a document are queued behind its save, and this one changes nothing.
    await this.executeCommand('discourse.correct', {
      uri: this.uri,
      correction: { kind: 'split', offset: 0 },
      analysisId: 'stale',
    });
    this.messages.pop();
  }

  findRange(substring: string): Range {
    const document = TextDocument.create('', '', 0, this.text);
    const start = this.text.indexOf(substring);
    return { start: document.positionAt(start), end: document.positionAt(start + substring.length) };
  }

  async replaceText(substring: string, replacement: string): Promise<void> {
    await this.edit(this.findRange(substring), replacement);
    this.text = this.text.replace(substring, () => replacement);
  }

  executeCommand(command: string, argument: unknown): Promise<unknown> {
    return this.connection.sendRequest('workspace/executeCommand', { command, arguments: [argument] });
  }

  /** Runs a command with the cursor at the start of `substring`. */
  async runCommand(command: CommandName, substring = '', ...responses: (RegExp | string)[]): Promise<void> {
    const { start } = this.findRange(substring);
    this.pickResponses = responses;
    await this.executeCommand(command, { uri: this.uri, range: { start, end: start } });
  }

  /** Returns the label of the EDU that starts at `substring`, if any. */
  async getLabelAt(substring: string): Promise<string | undefined> {
    const { start } = this.findRange(substring);
    const { labels } = await this.getView();
    return labels.find(
      ({ position }) => position.line === start.line && position.character === start.character,
    )?.text;
  }

  async getModelName(): Promise<string> {
    const { status } = await this.getView();
    return status.analysed ? `${status.language} ${status.model}` : status.summary;
  }
}
