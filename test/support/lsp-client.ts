import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type ClientCapabilities,
  createProtocolConnection,
  type FullDocumentDiagnosticReport,
  type Hover,
  type InitializeResult,
  type MarkupContent,
  type Position,
  type ProtocolConnection,
  type Range,
} from 'vscode-languageserver/node';
import type { DocumentView } from '../../server/src/protocol/messages';

const PULL_DIAGNOSTICS_CAPABILITIES: ClientCapabilities = { textDocument: { diagnostic: {} } };
const RICH_RESULT_CAPABILITIES: ClientCapabilities['textDocument'] = {
  hover: { contentFormat: ['markdown', 'plaintext'] },
  documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } },
};
export const START_POSITION: Position = { line: 0, character: 0 };
export const FULL_RANGE: Range = { start: START_POSITION, end: { line: 1e6, character: 0 } };

/** Spawns a language server, by default the built command, and communicates with it over stdio. */
export class LspClient {
  readonly server: ChildProcessWithoutNullStreams;
  readonly connection: ProtocolConnection;
  private version = 0;

  /** `homeDirectory` replaces the user's, so that the server finds none of their models or corrections. */
  constructor(
    public uri = 'file:///notes/a.txt',
    homeDirectory = join(tmpdir(), 'discourse-no-home'),
    serverArguments = ['dist/discourse-lens.mjs', 'lsp', '--stdio'],
  ) {
    const env = {
      ...process.env,
      HOME: homeDirectory,
      XDG_DATA_HOME: homeDirectory,
      LOCALAPPDATA: homeDirectory,
    };
    this.server = spawn(process.execPath, serverArguments, { env });
    this.connection = createProtocolConnection(this.server.stdout, this.server.stdin);
    this.connection.listen();
  }

  /** Always declares Markdown hovers, hierarchical symbols, code action literals and `workspace/applyEdit`. */
  async initialize(
    { textDocument, workspace, ...otherCapabilities } = PULL_DIAGNOSTICS_CAPABILITIES,
    initializationOptions = {},
    folders: readonly string[] = [],
  ): Promise<InitializeResult> {
    const capabilities = {
      ...otherCapabilities,
      textDocument: { ...RICH_RESULT_CAPABILITIES, ...textDocument },
      workspace: { applyEdit: true, ...workspace },
    };
    const workspaceFolders = folders.map((uri) => ({ uri, name: uri }));
    const params = { processId: null, rootUri: null, workspaceFolders, capabilities, initializationOptions };
    const result = await this.connection.sendRequest<InitializeResult>('initialize', params);
    await this.connection.sendNotification('initialized', {});
    return result;
  }

  open(text: string, languageId = 'plaintext'): Promise<void> {
    const textDocument = { uri: this.uri, languageId, version: ++this.version, text };
    return this.connection.sendNotification('textDocument/didOpen', { textDocument });
  }

  edit(range: Range, text: string): Promise<void> {
    const textDocument = { uri: this.uri, version: ++this.version };
    return this.connection.sendNotification('textDocument/didChange', {
      textDocument,
      contentChanges: [{ range, text }],
    });
  }

  configure(discourse: object): Promise<void> {
    return this.connection.sendNotification('workspace/didChangeConfiguration', { settings: { discourse } });
  }

  sendDocumentRequest<T>(method: string, params: object = {}): Promise<T> {
    return this.connection.sendRequest<T>(`textDocument/${method}`, {
      textDocument: { uri: this.uri },
      ...params,
    });
  }

  async getHover(line: number, character: number): Promise<string | undefined> {
    const hover = await this.sendDocumentRequest<Hover | null>('hover', { position: { line, character } });
    return (hover?.contents as MarkupContent | undefined)?.value;
  }

  async getDiagnostics() {
    return (await this.sendDocumentRequest<FullDocumentDiagnosticReport>('diagnostic')).items;
  }

  getView(cursor = START_POSITION, range = FULL_RANGE): Promise<DocumentView> {
    return this.connection.sendRequest<DocumentView>('discourse/view', {
      uri: this.uri,
      ranges: [range],
      cursor,
    });
  }

  stop(): void {
    this.connection.dispose();
    this.server.kill();
  }
}
