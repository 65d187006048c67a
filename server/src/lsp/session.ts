import { type Connection, LSPErrorCodes, MessageType, ResponseError } from 'vscode-languageserver';
import { InputError } from '../errors/input-error';
import type { ModelRegistry } from '../storage/models/model-registry';
import { ActiveModels } from './active-models';
import { ActiveSchemes } from './active-schemes';
import { ClientUi } from './client-ui';
import { AnnotationSync } from './documents/annotation-sync';
import { DocumentResources } from './documents/document-resources';
import { WorkspaceLanguages } from './documents/language-tracker';
import { OpenDocuments } from './documents/open-documents';
import type { Logger } from './logger';
import { parseDocumentUri, WorkspaceStorageRegistry } from './storage-registry';

/** The server's state for one client. */
export class Session {
  readonly storages = new WorkspaceStorageRegistry();
  readonly annotationSync = new AnnotationSync(this);
  readonly languages = new WorkspaceLanguages((uri) => this.storages.getStorage(uri)?.root);
  readonly ui: ClientUi;
  readonly models: ActiveModels;
  readonly schemes: ActiveSchemes;
  readonly documents: OpenDocuments;

  constructor(
    readonly connection: Connection,
    bundled: ModelRegistry,
    readonly logger: Logger,
  ) {
    this.ui = new ClientUi(connection);
    this.models = new ActiveModels(bundled, this.ui, logger, this.refresh);
    this.schemes = new ActiveSchemes(this.storages, this.ui);
    this.documents = new OpenDocuments(
      connection,
      (uri) => new DocumentResources(uri, this.storages, this.models, this.schemes, this.ui),
      (uri) => this.languages.createTracker(uri),
    );
    this.documents.onDidLoadUserSettings = ({ annotator }) =>
      this.annotationSync.applyAnnotatorSetting(annotator);
    this.documents.textDocuments.onDidSave(async ({ document }) => {
      const liveDocument = this.documents.getLiveDocument(document.uri);
      if (liveDocument) await this.runAndReportErrors(() => this.annotationSync.handleSave(liveDocument));
      this.refresh();
    });
    this.documents.onDidClose = (liveDocument) =>
      void this.runAndReportErrors(() =>
        parseDocumentUri(liveDocument.document.uri).scheme === 'untitled'
          ? this.storages.releaseUntitled(liveDocument.document.uri)
          : this.annotationSync.handleClose(liveDocument),
      );
  }

  readonly refresh = (): void => this.documents.onRefresh();

  /** Runs `work`, and shows and logs any error except a cancellation. */
  async runAndReportErrors<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled) throw error;
      const { message, stack = message } = error as Error;
      if (!(error instanceof InputError)) this.logger.error(stack);
      const sentence = message.replace(/^\p{Ll}(?=\p{L}* )/u, (firstLetter) => firstLetter.toUpperCase());
      this.ui.showMessage(
        sentence.replace(/\.?$/, '.'),
        error instanceof InputError ? MessageType.Warning : MessageType.Error,
      );
      return undefined;
    }
  }
}
