// Gives the LaTeX reader access to the files that a document includes.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { catchInputError, InputError } from '../../errors/input-error';
import { listLatexIncludes, loadLatexPreamble, type ReadLatexFile } from '../../text/markup/latex-includes';
import type { BlockReader } from '../../text/markup/registry';
import { withPathContext } from '../files/path-errors';
import { readTextFile } from '../files/read-files';

/** Reads regular files relative to a document. A file is read again only after it has changed. */
function createFileReader(documentPath: string): ReadLatexFile {
  const cache = new Map<string, { stamp: string; text: string }>();
  const readFile = (path: string) => {
    const stats = withPathContext(path, () => statSync(path, { throwIfNoEntry: false }));
    if (!stats?.isFile()) return undefined;
    const stamp = `${stats.size} ${stats.mtimeMs}`;
    const cached = cache.get(path);
    const text = cached?.stamp === stamp ? cached.text : readTextFile(path);
    cache.set(path, { stamp, text });
    return text;
  };
  return (relativePath) => {
    const text = catchInputError(() => readFile(join(dirname(documentPath), relativePath)));
    return text instanceof InputError ? undefined : text;
  };
}

/** Adds to a LaTeX reader the definitions in the files that the document's preamble includes. */
export function withIncludedPreamble(readBlocks: BlockReader, documentPath: string): BlockReader {
  const readFile = createFileReader(documentPath);
  return (text) => readBlocks(text, loadLatexPreamble(text, readFile));
}

/** Adds to the reader of an included file the definitions of the document at `rootPath`. */
export function withRootDefinitions(readBlocks: BlockReader, rootPath: string): BlockReader {
  const rootText = readTextFile(rootPath);
  const preamble = `${loadLatexPreamble(rootText, createFileReader(rootPath))}\n\n${rootText}`;
  return (text) => readBlocks(text, preamble);
}

/** Returns the paths that the body of the document at `rootPath` includes, in reading order. */
export function findIncludedFiles(rootPath: string): { paths: string[]; missingPaths: string[] } {
  const { files, missingPaths } = listLatexIncludes(readTextFile(rootPath), createFileReader(rootPath));
  return { paths: files.map(({ path }) => join(dirname(rootPath), path)), missingPaths };
}
