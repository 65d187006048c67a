import { join, parse } from 'node:path';
import type { CorpusContent } from '../../formats/format';
import { FormatError } from '../../formats/format-error';
import type { ExportFormatName } from '../../formats/format-names';
import { removeMaskedDocuments } from '../../formats/masked-documents';
import type { RawTextCandidates } from '../../formats/pdtb/raw-text';
import { CORPUS_FORMATS, detectFormat, isSameFormat, listOmittedContent } from '../../formats/registry';
import { findStoredFiles, resolveCurrentContent } from '../annotations/current-annotations';
import { withPathContext } from '../files/path-errors';
import { readFilePrefix, readTextFile } from '../files/read-files';
import { findRawTextFiles } from './raw-text-files';

export interface CorpusFile extends CorpusContent {
  /** By document name, a message for each document excluded because its text is replaced by underscores. */
  readonly maskedMessages: ReadonlyMap<string, string>;
  /** Returns what a conversion to `target` writes. To the file's own format, that includes masked documents. */
  readonly prepareConversion: (target: ExportFormatName) => Conversion;
  /** Whether its documents are exempt from merging with other annotations of the same text. */
  readonly isStandalone: boolean;
  /** The file, and the raw texts that were opened for it or the document that it annotates. */
  readonly inputPaths: readonly string[];
  /** A message for each of `inputPaths` that has undecodable bytes, and for each damaged row. */
  readonly warnings: readonly string[];
}

export interface Conversion extends CorpusContent {
  /** A message for each masked document that is excluded. */
  readonly maskedMessages: readonly string[];
  /** The kinds of content in the file, such as signals, that the target omits. */
  readonly omittedContent: readonly string[];
}

const WORKBOOK_EXTENSION = /^\.(?:xlsx?|ods|numbers)$/i;
const PLAIN_FILE_NAME = /^(?!\.)[^/\\\p{Cc}]{1,200}$/u;
const MAX_LISTED_ROW_ERRORS = 20;

/** Returns the warnings for the damaged rows of the file at `path`. */
export function formatRowErrors(path: string, rowErrors: readonly FormatError[]): string[] {
  const errors = rowErrors.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const messages = errors
    .slice(0, MAX_LISTED_ROW_ERRORS)
    .map(({ message, line }) => `${[path, line].filter(Boolean).join(':')}: ${message}; skipped`);
  const otherLines = errors.slice(MAX_LISTED_ROW_ERRORS).map(({ line }) => line);
  return otherLines.length > 0
    ? [
        ...messages,
        `${path}: skipped ${otherLines.length} more damaged row(s), at lines ${otherLines.join(', ')}`,
      ]
    : messages;
}

/** Whether `path` is in a corpus format, judged by its extension and its first bytes. */
export function isCorpusFile(path: string): boolean {
  return detectFormat(parse(path).ext, readFilePrefix(path)) !== undefined;
}

/** Reads a file in any corpus format, or throws an `InputError`. */
export function readCorpusFile(path: string, encoding?: string): CorpusFile {
  const { dir, name, ext } = parse(path);
  const documentPath = findStoredFiles(path)?.documentPath;
  const inputPaths = [path, ...(documentPath === undefined ? [] : [documentPath])];
  const warnings: string[] = [];
  const decodeOptions = { encoding, onWarning: (message: string) => warnings.push(message) };
  function* readRawTexts(annotationPath: string) {
    for (const file of findRawTextFiles(annotationPath, isCorpusFile)) {
      inputPaths.push(file);
      yield readTextFile(file, decodeOptions);
    }
  }
  const rawTexts: RawTextCandidates = {
    [Symbol.iterator]: () => readRawTexts(path),
    // The name comes from the file's content, so it must not select a hidden file or another directory.
    findByName: (textName) =>
      PLAIN_FILE_NAME.test(textName) ? readRawTexts(join(dir, textName + (ext || '.json'))) : [],
  };
  return withPathContext(path, () => {
    if (WORKBOOK_EXTENSION.test(ext)) {
      throw new FormatError('a workbook cannot be read: save the sheet as CSV');
    }
    const content = resolveCurrentContent(path, readTextFile(path, decodeOptions));
    const format = detectFormat(ext, content);
    if (!content.trim() && !format?.allowsEmptyFile) throw new FormatError('this file is empty');
    if (!format) {
      const extensions = [
        ...new Set(Object.values(CORPUS_FORMATS).flatMap((candidate) => candidate.extensions)),
      ];
      throw new FormatError(
        `this is in no known corpus format: expected ${extensions.join(', ')}, DATT or Potsdam XML, or JSON of the format json or conll16`,
      );
    }
    const rowErrors: FormatError[] = [];
    const items = format.read(content, name, rawTexts, (error) => rowErrors.push(error));
    warnings.push(...formatRowErrors(path, rowErrors));
    const allAnnotations = {
      documents: items.filter((item) => 'text' in item),
      pairSets: items.filter((item) => 'rows' in item),
    };
    const { masked, ...annotations } = removeMaskedDocuments(allAnnotations);
    const maskedMessages = new Map(
      masked.map((document) => [
        document,
        `${path}: left out ${document}, whose text is replaced by underscores`,
      ]),
    );
    return {
      ...annotations,
      maskedMessages,
      prepareConversion: (target) => ({
        ...(isSameFormat(format, target)
          ? { ...allAnnotations, maskedMessages: [] }
          : { ...annotations, maskedMessages: [...maskedMessages.values()] }),
        omittedContent: listOmittedContent(format, content, target),
      }),
      isStandalone: format.skipsMerging ?? false,
      inputPaths,
      warnings,
    };
  });
}
