// A list of documents, as `split` writes it. Each line has a path, then optionally a tab and the name of one document.
import { dirname, extname, isAbsolute, join, relative, sep } from 'node:path';
import { InputError } from '../../errors/input-error';
import { collapseWhitespace, isDataLine, joinLines, splitNumberedLines } from '../../formats/lines';
import { readTextFile } from '../files/read-files';
import type { CorpusFile } from './corpus-file';

export const DOCUMENT_LIST_EXTENSION = '.list';

export interface DocumentReference {
  readonly path: string;
  /** Undefined for all documents of the file. */
  readonly name?: string;
}

export function isDocumentList(path: string): boolean {
  return extname(path).toLowerCase() === DOCUMENT_LIST_EXTENSION;
}

/** Resolves each path against the list's directory. */
export function readDocumentList(
  listPath: string,
  encoding?: string,
): (DocumentReference & { readonly line: number })[] {
  const lines = splitNumberedLines(readTextFile(listPath, { encoding })).filter(isDataLine);
  if (lines.length === 0) throw new InputError(`${listPath}: expected at least one path`);
  return lines.map(({ number, text }) => {
    const [path, name = ''] = text.trim().split(/\s*\t\s*/);
    return {
      path: isAbsolute(path) ? path : join(dirname(listPath), path),
      name: normalizeDocumentName(name) || undefined,
      line: number,
    };
  });
}

/** Paths are relative to `directory` and have forward slashes, so that a list can be committed with its corpus. */
export function writeDocumentList(
  references: readonly DocumentReference[],
  directory: string,
  comment: string,
): string {
  const lines = references.map(({ path, name }) => {
    if (/[\t\r\n]/.test(path)) {
      throw new InputError(`${JSON.stringify(path)}: a listed path cannot contain a tab or a line break`);
    }
    const relativePath = relative(directory, path)
      .replaceAll(sep, '/')
      .replace(/^(?=[#\s])/, './');
    return name === undefined ? relativePath : `${relativePath}\t${normalizeDocumentName(name)}`;
  });
  return joinLines([`# ${collapseWhitespace(comment)}`, ...lines]);
}

export const normalizeDocumentName = (name: string) => collapseWhitespace(name).normalize();

/** Returns the names of the file's documents, and of the documents that its pairs come from. */
export function collectDocumentNames({
  documents,
  pairSets,
}: Pick<CorpusFile, 'documents' | 'pairSets'>): Set<string> {
  const names = [
    ...documents.map(({ name }) => name),
    ...pairSets.flatMap(({ rows }) => rows.map(({ document }) => document)),
  ];
  return new Set([...new Set(names)].map(normalizeDocumentName));
}

/** Restricts `file` to the documents and pairs with one of `names`. */
export function selectDocuments(file: CorpusFile, names: ReadonlySet<string>): CorpusFile {
  const isSelected = (name: string) => names.has(normalizeDocumentName(name));
  const selectContent = ({ documents, pairSets }: Pick<CorpusFile, 'documents' | 'pairSets'>) => ({
    documents: documents.filter(({ name }) => isSelected(name)),
    pairSets: pairSets
      // The source records have the rows of all documents.
      .map((set) => ({
        ...set,
        formatData: undefined,
        rows: set.rows.filter(({ document }) => isSelected(document)),
      }))
      .filter(({ rows }) => rows.length > 0),
  });
  return {
    ...file,
    ...selectContent(file),
    maskedMessages: new Map([...file.maskedMessages].filter(([name]) => isSelected(name))),
    prepareConversion: (target) => {
      const conversion = file.prepareConversion(target);
      return { ...conversion, ...selectContent(conversion), maskedMessages: [] };
    },
  };
}
