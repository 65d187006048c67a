import { createHash, randomUUID } from 'node:crypto';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';

const CELL_SCHEME = 'vscode-notebook-cell';
const CELL_KEY_LENGTH = 12;

export function isNotebookCell(uri: string): boolean {
  return uri.startsWith(`${CELL_SCHEME}:`);
}

/**
 * Returns the URI under which a newly opened document's annotations are stored. The cells of a notebook differ
 * only in their URI's fragment, which may name another cell after the notebook is reopened. A cell's key
 * therefore includes its text, and under a new key its corrections are found like those of a renamed file.
 */
export function getStorageUri(document: TextDocument): string {
  if (!isNotebookCell(document.uri)) return document.uri;
  const uri = URI.parse(document.uri);
  const identity = `${uri.fragment}\n${document.getText() || randomUUID()}`;
  const key = createHash('sha256').update(identity).digest('hex').slice(0, CELL_KEY_LENGTH);
  return uri.with({ path: `${uri.path}/${key}`, fragment: '' }).toString();
}
