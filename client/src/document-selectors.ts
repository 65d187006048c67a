import * as vscode from 'vscode';

export const PROSE_LANGUAGE_IDS = [
  'plaintext',
  'markdown',
  'quarto',
  'rmd',
  'mdx',
  'latex',
  'typst',
  'restructuredtext',
];
/** Other schemes are read-only: output channels, diffs of old revisions. */
const SCHEMES = ['file', 'untitled', 'vscode-vfs'];

const createFilters = (language: string) => SCHEMES.map((scheme) => ({ language, scheme }));

export const PROSE_SELECTOR = [
  ...PROSE_LANGUAGE_IDS.flatMap(createFilters),
  { language: 'markdown', scheme: 'vscode-notebook-cell' },
];
/** The server edits these through the editor's buffer. */
const TREE_FILE_FILTER = { scheme: 'file', pattern: '**/*.[rR][sS][34]' };
export const DOCUMENT_SELECTOR = [...PROSE_SELECTOR, TREE_FILE_FILTER, ...createFilters('discourse-lens')];

export function isProseDocument(document: vscode.TextDocument): boolean {
  return vscode.languages.match(PROSE_SELECTOR, document) > 0;
}

export function isRstFile({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === 'file' && /\.(?:rs[34d]|dis)$/i.test(uri.path);
}
