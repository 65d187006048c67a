import { parsePlainText } from '../plain-text';
import type { ProseBlock } from '../prose-block';
import { createMarkupReader } from './reader';

/**
 * Extracts the prose blocks of one document. May cache results between document versions. `preamble` is LaTeX
 * source from other files, of which only the definitions are read.
 */
export type BlockReader = (text: string, preamble?: string) => ProseBlock[];

interface MarkupLanguage {
  /** LSP language identifiers. */
  readonly languageIds: readonly string[];
  readonly extensions: readonly string[];
  /** Without a plugin, editors open these files as plain text or Markdown, so the extension decides. */
  readonly needsEditorPlugin?: boolean;
  /** Imports the parser lazily, so that plain text does not pay its load time. */
  createReader(): Promise<BlockReader>;
}

const createMarkdownReader = async () => createMarkupReader((await import('./markdown')).MARKDOWN_PARSER);

const MARKUP_DEFINITIONS = {
  plain: {
    languageIds: ['plaintext'],
    extensions: ['txt', 'text'],
    createReader: () => Promise.resolve(parsePlainText),
  },
  markdown: {
    languageIds: ['markdown'],
    extensions: ['md', 'markdown'],
    createReader: createMarkdownReader,
  },
  quarto: {
    languageIds: ['quarto'],
    extensions: ['qmd'],
    needsEditorPlugin: true,
    createReader: createMarkdownReader,
  },
  rmarkdown: {
    languageIds: ['rmd', 'rmarkdown'],
    extensions: ['rmd'],
    needsEditorPlugin: true,
    createReader: createMarkdownReader,
  },
  mdx: {
    languageIds: ['mdx', 'markdown.mdx'],
    extensions: ['mdx'],
    needsEditorPlugin: true,
    createReader: async () => createMarkupReader((await import('./markdown')).MDX_PARSER),
  },
  latex: {
    languageIds: ['latex', 'tex'],
    extensions: ['tex', 'ltx'],
    createReader: async () => (await import('./latex')).createLatexReader(),
  },
  typst: {
    languageIds: ['typst'],
    extensions: ['typ'],
    needsEditorPlugin: true,
    createReader: async () => createMarkupReader((await import('./typst')).TYPST_PARSER),
  },
  restructuredtext: {
    languageIds: ['restructuredtext', 'rst'],
    extensions: ['rst', 'rest'],
    createReader: async () =>
      createMarkupReader((await import('./restructuredtext')).RESTRUCTUREDTEXT_PARSER),
  },
} satisfies Record<string, MarkupLanguage>;

export type MarkupName = keyof typeof MARKUP_DEFINITIONS;
export const MARKUPS: Readonly<Record<MarkupName, MarkupLanguage>> = MARKUP_DEFINITIONS;
export const MARKUP_NAMES = Object.keys(MARKUPS) as MarkupName[];

export function findMarkupByExtension(path: string): MarkupName | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? '';
  return MARKUP_NAMES.find((name) => MARKUPS[name].extensions.includes(extension));
}

/** Selects by `languageId`, then by file extension, and defaults to plain text. See `needsEditorPlugin`. */
export function detectMarkup(path: string, languageId = ''): MarkupName {
  const markupByExtension = findMarkupByExtension(path) ?? 'plain';
  if (MARKUPS[markupByExtension].needsEditorPlugin) return markupByExtension;
  return MARKUP_NAMES.find((name) => MARKUPS[name].languageIds.includes(languageId)) ?? markupByExtension;
}
