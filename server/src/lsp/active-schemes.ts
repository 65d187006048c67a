import { MessageType } from 'vscode-languageserver';
import type { LabelScheme } from '../discourse/scheme/scheme';
import { catchInputError, InputError } from '../errors/input-error';
import { findSchemeFile, readSchemeFile } from '../storage/scheme-files';
import type { ClientUi } from './client-ui';
import { parseDocumentUri, type WorkspaceStorageRegistry } from './storage-registry';

/** The label scheme of each document, synchronised with the disk. */
export class ActiveSchemes {
  /** By the path of the scheme file. */
  private readonly lastValidSchemes = new Map<string, LabelScheme>();
  private readonly reportedErrors = new WeakSet<InputError>();

  constructor(
    private readonly storages: WorkspaceStorageRegistry,
    private readonly ui: ClientUi,
  ) {}

  /**
   * Checks the disk, and returns the same object while the file is unchanged. If the file is invalid, this reports
   * that once and returns its last valid version, so that a slip in editing it changes no label.
   */
  loadScheme(uri: string | undefined): LabelScheme | undefined {
    const searchPath = this.getSearchPath(uri);
    const path = searchPath === undefined ? undefined : findSchemeFile(searchPath);
    if (path === undefined) return undefined;
    const result = catchInputError(() => readSchemeFile(path));
    if (!(result instanceof InputError)) this.lastValidSchemes.set(path, result);
    else if (!this.reportedErrors.has(result)) {
      this.reportedErrors.add(result);
      const fallback = this.lastValidSchemes.has(path)
        ? 'its last valid version is used'
        : "the model's labels are shown";
      this.ui.showMessage(
        `${result.message}. Until the label scheme is fixed, ${fallback}.`,
        MessageType.Warning,
      );
    }
    return this.lastValidSchemes.get(path);
  }

  /** A document that is not a file, such as an untitled one, has the scheme of its workspace folder. Nothing is read from an untrusted one. */
  private getSearchPath(uri: string | undefined): string | undefined {
    if (!this.storages.isTrusted) return undefined;
    const location = uri === undefined ? undefined : parseDocumentUri(uri);
    return location?.scheme === 'file' ? location.path : this.storages.getStorage(uri)?.root;
  }
}
