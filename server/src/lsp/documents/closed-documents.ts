// Reaches a file's `LiveDocument` by its path, whether or not the editor has the file open.
import { setTimeout as sleep } from 'node:timers/promises';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { InputError } from '../../errors/input-error';
import { readTextFile } from '../../storage/files/read-files';
import type { Session } from '../session';
import { DocumentResources } from './document-resources';
import { LiveDocument } from './live-document';

const OPEN_TIMEOUT_MS = 5000;
const POLL_INTERVAL_MS = 20;

/** Normalises the URIs, since editors differ in how they escape them. */
export function findOpenDocument({ documents }: Session, path: string): LiveDocument | undefined {
  const normalizedUri = URI.file(path).toString();
  const uri = documents.textDocuments.keys().find((key) => URI.parse(key).toString() === normalizedUri);
  return uri === undefined ? undefined : documents.getLiveDocument(uri);
}

/** `textDocument/didOpen` may arrive after the response to `window/showDocument`. */
export async function waitForOpenDocument(session: Session, path: string): Promise<LiveDocument> {
  for (let elapsedMs = 0; elapsedMs < OPEN_TIMEOUT_MS; elapsedMs += POLL_INTERVAL_MS) {
    const live = findOpenDocument(session, path);
    if (live) return live;
    await sleep(POLL_INTERVAL_MS);
  }
  throw new InputError(`the editor did not open ${path} as a text document within ${OPEN_TIMEOUT_MS} ms`);
}

/** Reads a file to analyse it as if it were open, with its settings, scheme and corrections. The caller closes it. */
export function createClosedDocument(session: Session, path: string): LiveDocument {
  const { documents, storages, models, schemes, languages, ui } = session;
  const uri = URI.file(path).toString();
  const resources = new DocumentResources(uri, storages, models, schemes, ui);
  // Corrections are copied only into a document that the user opens.
  resources.needsSimilarDocumentSearch = false;
  const document = TextDocument.create(uri, '', 0, readTextFile(path));
  const settings = documents.getSettings(uri);
  const ignore = () => undefined;
  return new LiveDocument(document, resources, languages.createTracker(uri), () => settings, {
    onPreviewsReplaced: ignore,
    onEngineUnavailable: ignore,
  });
}
