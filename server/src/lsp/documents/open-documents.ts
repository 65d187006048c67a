import { setTimeout as sleep } from 'node:timers/promises';
import { type Connection, MessageType, ShowMessageNotification, TextDocuments } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { LENS_EXTENSION } from '../../formats/lens/parser';
import { parseSettings, type Settings } from '../settings';
import type { DocumentResources } from './document-resources';
import type { LanguageTracker } from './language-tracker';
import { LiveDocument } from './live-document';
import { getStorageUri } from './notebook-cells';
import { isTreeFileUri } from './tree-file-uri';

const CONFIGURATION_SECTION = 'discourse';
/** Prevents diagnostics from flickering during typing. */
const DIAGNOSTICS_DEBOUNCE_MS = 300;

/** Notifies the client that its views are stale. */
export type RefreshClient = () => Promise<unknown>;

interface OpenDocument {
  readonly live: LiveDocument;
  lastEditTime: number;
  settings?: Promise<Settings>;
}

/** The open documents and their settings. */
export class OpenDocuments {
  readonly textDocuments = new TextDocuments<TextDocument>({
    create: TextDocument.create,
    update: (document, changes, version) => {
      this.entries.get(document.uri)?.live.abortAnalysis();
      // The range of each change refers to the text after the changes before it.
      for (const change of changes) {
        const range = 'range' in change ? change.range : undefined;
        const start = range ? document.offsetAt(range.start) : 0;
        this.entries
          .get(document.uri)
          ?.live.resources.applyEdit({ start, removedText: document.getText(range), text: change.text });
        TextDocument.update(document, [change], version);
      }
      return document;
    },
  });
  /** Whether the client answers `workspace/configuration`. */
  supportsConfigurationRequest = false;
  onRefresh: () => void = () => undefined;
  onDidClose: (liveDocument: LiveDocument) => void = () => undefined;
  onDidLoadUserSettings: (settings: Settings) => void = () => undefined;
  private userSettings: Promise<void> | undefined;
  private readonly entries = new Map<string, OpenDocument>();
  private readonly shownWarnings = new Set<string>();
  private pushedSettings: unknown;

  constructor(
    private readonly connection: Connection,
    createResources: (uri: string) => DocumentResources,
    createLanguageTracker: (uri: string) => LanguageTracker,
  ) {
    this.textDocuments.onDidOpen(({ document }) => {
      this.entries.get(document.uri)?.live.close();
      const liveDocument = new LiveDocument(
        document,
        createResources(getStorageUri(document)),
        createLanguageTracker(document.uri),
        () => (entry.settings ??= this.loadUserSettings().then(() => this.getSettings(document.uri))),
        {
          onPreviewsReplaced: () => this.onRefresh(),
          onEngineUnavailable: (reason) => this.warnOnce(reason),
        },
      );
      const entry: OpenDocument = { live: liveDocument, lastEditTime: NaN };
      this.entries.set(document.uri, entry);
    });
    this.textDocuments.onDidChangeContent(({ document }) => {
      const entry = this.entries.get(document.uri);
      // Opening also fires this event, and is not debounced.
      if (entry) entry.lastEditTime = Number.isNaN(entry.lastEditTime) ? -Infinity : performance.now();
    });
    this.textDocuments.onDidClose(({ document }) => {
      const liveDocument = this.entries.get(document.uri)?.live;
      liveDocument?.close();
      this.entries.delete(document.uri);
      if (liveDocument) this.onDidClose(liveDocument);
    });
    connection.onDidChangeConfiguration(({ settings }) => {
      this.pushedSettings =
        (settings as Partial<Record<string, unknown>> | null)?.[CONFIGURATION_SECTION] ?? this.pushedSettings;
      for (const entry of this.entries.values()) entry.settings = undefined;
      this.userSettings = undefined;
      this.onRefresh();
    });
    this.textDocuments.listen(connection);
  }

  /** Returns an open prose document; undefined for an annotation file or a tree file. */
  getLiveDocument(uri: string): LiveDocument | undefined {
    return this.getLensDocument(uri) || isTreeFileUri(uri) ? undefined : this.entries.get(uri)?.live;
  }

  /** An open annotation file. */
  getLensDocument(uri = ''): TextDocument | undefined {
    const document = this.textDocuments.get(uri);
    return document?.languageId === 'discourse-lens' || uri.endsWith(LENS_EXTENSION) ? document : undefined;
  }

  /** Returns the language code of an open document, even if that language has no model. */
  async getLanguageCode(uri = ''): Promise<string | undefined> {
    return this.getLiveDocument(uri)?.readSnapshot(
      ({ engine }): string | undefined => engine.modelInfo.language.code,
      ({ languageCode }) => languageCode,
      { near: { start: 0, end: 0 } },
    );
  }

  async waitForDebounce(uri: string): Promise<void> {
    const getRemainingMs = () =>
      (this.entries.get(uri)?.lastEditTime ?? -Infinity) + DIAGNOSTICS_DEBOUNCE_MS - performance.now();
    while (getRemainingMs() > 0) await sleep(getRemainingMs());
  }

  /** Resolves once `onDidLoadUserSettings` has got the current settings that apply to no particular folder. */
  loadUserSettings(): Promise<void> {
    return (this.userSettings ??= this.getSettings(undefined).then(this.onDidLoadUserSettings));
  }

  async getSettings(scopeUri: string | undefined): Promise<Settings> {
    const request = { scopeUri, section: CONFIGURATION_SECTION };
    const section: unknown = this.supportsConfigurationRequest
      ? await this.connection.workspace.getConfiguration(request).catch(() => undefined)
      : undefined;
    return parseSettings(section ?? this.pushedSettings);
  }

  /** Other editors than VS Code show no status. */
  private warnOnce(message: string): void {
    if (this.shownWarnings.has(message)) return;
    this.shownWarnings.add(message);
    void this.connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Warning,
      message,
    });
  }
}
