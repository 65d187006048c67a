import * as vscode from 'vscode';
import type { WorkspaceMiddleware } from 'vscode-languageclient';

const getStorageKey = (uri: string) => `language ${uri}`;

/** Per-document language overrides. The server receives one as that document's `discourse.language`. */
export class LanguageOverrides implements vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changeEmitter.event;
  // The URI of an untitled document is reused after it closes.
  private readonly closeSubscription = vscode.workspace.onDidCloseTextDocument(
    ({ uri, isUntitled, isClosed }) => isUntitled && isClosed && this.setOverride(uri, undefined),
  );
  private readonly renameSubscription = vscode.workspace.onDidRenameFiles(async ({ files }) => {
    for (const { oldUri, newUri } of files) await this.moveOverrides(oldUri, newUri);
  });

  constructor(private readonly state: vscode.Memento) {}

  getOverride(uri: vscode.Uri): string | undefined {
    return this.state.get(getStorageKey(uri.toString()));
  }

  /** An undefined `language` removes the override. */
  async setOverride(uri: vscode.Uri, language: string | undefined): Promise<void> {
    if (language === this.getOverride(uri)) return;
    await this.state.update(getStorageKey(uri.toString()), language);
    this.changeEmitter.fire();
  }

  readonly applyToConfiguration: WorkspaceMiddleware['configuration'] = async (params, token, next) => {
    const sections = await next(params, token);
    if (!Array.isArray(sections)) return sections;
    return params.items.map(({ scopeUri }, index): unknown => {
      const language = scopeUri && this.getOverride(vscode.Uri.parse(scopeUri));
      return language ? { ...(sections[index] as object), language } : sections[index];
    });
  };

  /** Moves the override of a renamed file, or those of all files in a renamed directory. */
  private async moveOverrides(oldUri: vscode.Uri, newUri: vscode.Uri): Promise<void> {
    const [oldKey, newKey] = [oldUri, newUri].map((uri) => getStorageKey(uri.toString()));
    const keys = this.state.keys().filter((key) => key === oldKey || key.startsWith(`${oldKey}/`));
    for (const key of keys) {
      await this.state.update(newKey + key.slice(oldKey.length), this.state.get(key));
      await this.state.update(key, undefined);
    }
    if (keys.length > 0) this.changeEmitter.fire();
  }

  dispose(): void {
    this.renameSubscription.dispose();
    this.changeEmitter.dispose();
    this.closeSubscription.dispose();
  }
}
