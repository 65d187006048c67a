import { resolve } from 'node:path';
import { catchInputError, InputError } from '../errors/input-error';
import { findIncludedFiles } from '../storage/documents/latex-files';
import { detectMarkup, type MarkupName } from '../text/markup/registry';
import { STANDARD_INPUT } from './analyze-file';
import { printWarning } from './support/context';

/** Inserts after each LaTeX document the files that it includes. A file is listed once, under its first name. */
export function addIncludedFiles(
  documents: readonly string[],
  markup: MarkupName | undefined,
): { files: string[]; rootPaths: Map<string, string> } {
  if (documents.includes(STANDARD_INPUT)) {
    throw new InputError('--follow-includes needs a file: standard input has no directory');
  }
  const filesByAbsolutePath = new Map<string, string>();
  const rootPaths = new Map<string, string>();
  const addFile = (path: string): string => {
    const file = filesByAbsolutePath.get(resolve(path)) ?? path;
    filesByAbsolutePath.set(resolve(path), file);
    return file;
  };
  for (const document of documents) {
    if (rootPaths.has(addFile(document)) || (markup ?? detectMarkup(document)) !== 'latex') continue;
    const includes = catchInputError(() => findIncludedFiles(document));
    // The analysis of an unreadable document reports the error.
    if (includes instanceof InputError) continue;
    for (const path of includes.paths) rootPaths.set(addFile(path), document);
    for (const path of includes.missingPaths) {
      printWarning(`${document}: cannot read the included file ${path}`);
    }
  }
  return { files: [...filesByAbsolutePath.values()], rootPaths };
}
