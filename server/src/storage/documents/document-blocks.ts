import { catchInputError, InputError } from '../../errors/input-error';
import { createLatexReader } from '../../text/markup/latex';
import { MARKDOWN_PARSER, MDX_PARSER } from '../../text/markup/markdown';
import { createMarkupReader } from '../../text/markup/reader';
import { type BlockReader, detectMarkup, type MarkupName } from '../../text/markup/registry';
import { RESTRUCTUREDTEXT_PARSER } from '../../text/markup/restructuredtext';
import { TYPST_PARSER } from '../../text/markup/typst';
import { parsePlainText } from '../../text/plain-text';
import type { ProseBlock } from '../../text/prose-block';
import { readTextFile } from '../files/read-files';
import { withIncludedPreamble } from './latex-files';
import { readBlocksWithinLimits } from './prose-files';

const createMarkdownReader = () => createMarkupReader(MARKDOWN_PARSER);

/** The registry's readers without its lazy imports, for callers that cannot await. */
const READER_FACTORIES: Readonly<Record<MarkupName, (path: string) => BlockReader>> = {
  plain: () => parsePlainText,
  markdown: createMarkdownReader,
  quarto: createMarkdownReader,
  rmarkdown: createMarkdownReader,
  mdx: () => createMarkupReader(MDX_PARSER),
  latex: (path) => withIncludedPreamble(createLatexReader(), path),
  typst: () => createMarkupReader(TYPST_PARSER),
  restructuredtext: () => createMarkupReader(RESTRUCTUREDTEXT_PARSER),
};

/** Returns the prose of a document on disk, or undefined if it is missing or unreadable. */
export function readDocumentBlocks(
  path: string | undefined,
  markup = detectMarkup(path ?? ''),
): ProseBlock[] | undefined {
  if (path === undefined) return undefined;
  const blocks = catchInputError(() =>
    readBlocksWithinLimits(readTextFile(path), READER_FACTORIES[markup](path)),
  );
  return blocks instanceof InputError ? undefined : blocks;
}
