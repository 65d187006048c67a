import { extname } from 'node:path';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import { catchInputError, InputError } from '../../errors/input-error';
import { type LensFile, parseLens } from '../../formats/lens/parser';
import { collapseWhitespace } from '../../formats/lines';
import { CORPUS_FORMATS, detectFormat } from '../../formats/registry';
import { findCorpusProblems } from '../../queries/validation/corpus-problems';
import { findLensProblems } from '../../queries/validation/lens-problems';
import type { ValidationProblem } from '../../queries/validation/problem';
import { findStoredFiles } from '../annotations/current-annotations';
import { readDocumentBlocks } from '../documents/document-blocks';
import { readFilePrefix, readTextFile } from '../files/read-files';
import { readCorpusFile } from './corpus-file';
import { classifyUnreadableFile, hasDiscourseLayer } from './other-layers';

export interface ValidationOptions {
  readonly scheme: LabelScheme | undefined;
  readonly encoding?: string;
  /** The file was found in a directory, so it need not be an annotation. */
  readonly isDiscovered: boolean;
}

/** Returns the problems in line order, or undefined for a discovered file without discourse annotations. */
export function validateFile(path: string, options: ValidationOptions): ValidationProblem[] | undefined {
  const problems = catchInputError(() => {
    const format = detectFormat(extname(path), readFilePrefix(path));
    if (!format && options.isDiscovered) return undefined;
    return format === CORPUS_FORMATS.lens
      ? validateLensFile(path, options)
      : validateCorpusFile(path, options);
  });
  if (!(problems instanceof InputError)) return problems?.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const isOtherLayer = options.isDiscovered && classifyUnreadableFile(path) !== 'annotations';
  return isOtherLayer ? undefined : [parseReaderMessage(path, problems.message)];
}

/** The corpus readers report a problem as `PATH:LINE: MESSAGE`. */
function parseReaderMessage(path: string, source: string): ValidationProblem {
  const match = source.startsWith(path) ? /^(?::(\d+))?: (.*)/s.exec(source.slice(path.length)) : null;
  return { line: match?.[1] ? Number(match[1]) : undefined, kind: 'format', message: match?.[2] ?? source };
}

function validateCorpusFile(path: string, { scheme, encoding, isDiscovered }: ValidationOptions) {
  const file = readCorpusFile(path, encoding);
  if (isDiscovered && file.pairSets.length === 0 && !file.documents.some(hasDiscourseLayer)) return undefined;
  return [
    ...file.warnings.map((warning) => parseReaderMessage(path, warning)),
    ...findCorpusProblems(file, readTextFile(path, { encoding }), scheme),
  ];
}

/** Reads the file as it is stored, so that the line numbers are those of the file. */
function validateLensFile(path: string, { scheme }: ValidationOptions): ValidationProblem[] {
  const file = parseLens(readTextFile(path));
  const problems = findLensProblems(file, scheme);
  if (file.errors.length > 0) return problems;
  if (file.passages.length === 0) return [{ line: 1, kind: 'text', message: 'the file annotates no text' }];
  return [...problems, ...compareWithDocument(path, file)];
}

/** An annotator's file must have all of its document's prose, and no other. */
function compareWithDocument(path: string, { passages }: LensFile): ValidationProblem[] {
  const files = findStoredFiles(path);
  if (!files) return [];
  const blocks = readDocumentBlocks(files.documentPath, files.readMarkup());
  if (!blocks) {
    return [{ line: 1, kind: 'text', message: 'its document was deleted, renamed or never saved' }];
  }
  const paragraphs = passages.flatMap(({ text, lines }) => {
    const firstLines = lines.filter(({ opensParagraph }) => opensParagraph);
    return firstLines.map(({ start, number }, index) => ({
      number,
      text: text.slice(start, firstLines.at(index + 1)?.start).trim(),
    }));
  });
  const blockTexts = blocks.map(({ text }) => collapseWhitespace(text).toWellFormed());
  const currentTexts = new Set(blockTexts);
  const obsolete = paragraphs.filter(({ text }) => !currentTexts.has(text));
  if (obsolete.length > 0) {
    const message =
      'the document no longer has this paragraph as it is here; its annotator must open and save the document';
    return obsolete.map(({ number }) => ({ line: number, kind: 'text', message }));
  }
  const index = blockTexts.findIndex((text, blockIndex) => text !== paragraphs.at(blockIndex)?.text);
  if (index < 0 && paragraphs.length === blocks.length) return [];
  const message = `the file has ${paragraphs.length} paragraph(s) and its document ${blocks.length}; they differ from paragraph ${(index < 0 ? blocks.length : index) + 1} on`;
  return [{ line: (paragraphs.at(index) ?? paragraphs.at(-1))?.number, kind: 'text', message }];
}
