// The library's corpus readers and writers. They are imported on first use, since they take time to load.
import type { AnnotatedDocument, PairSet } from '../discourse/types';
import { InputError } from '../errors/input-error';
import type { ExportResult } from '../formats/export';
import { EXPORT_FORMAT_NAMES, type ExportFormatName } from '../formats/format-names';
import { assertChoice, assertOptionNames, assertString, createArgumentError } from './arguments';

/** All offsets count UTF-16 code units. */
export interface Annotations {
  readonly documents?: readonly AnnotatedDocument[];
  /** Labelled pairs without their document, as in a DISRPT `.rels` file or a spreadsheet. */
  readonly pairSets?: readonly PairSet[];
}

export interface Corpus extends Required<Annotations> {
  /** A message for each damaged row, undecodable byte sequence, conflict and masked document. */
  readonly warnings: readonly string[];
  /** The files that were read, which `writeCorpus` never replaces with this corpus. */
  readonly inputPaths: readonly string[];
}

export interface ReadCorpusOptions {
  /** Whether the files that annotate one text become one document. By default they do. */
  readonly merge?: boolean;
  /** The encoding of files that declare none. By default it is detected. */
  readonly encoding?: string;
  /** Receives the message for each file that cannot be read, which is then skipped. Without it, the call rejects. */
  readonly onError?: (message: string) => void;
}

export interface FormatCorpusOptions {
  readonly format: ExportFormatName;
  /** The label scheme to declare in a format with a header, as for `createAnalyzer`. */
  readonly scheme?: string;
}

export interface WriteCorpusOptions extends FormatCorpusOptions {
  /** Whether existing files may be replaced. */
  readonly force?: boolean;
}

export interface WrittenCorpus {
  readonly paths: readonly string[];
  /** One message for each kind of information that the format cannot represent. */
  readonly losses: readonly string[];
}

/** Reads files and directories in any corpus format, which is detected for each file. */
export async function readCorpus(
  paths: string | readonly string[],
  options: ReadCorpusOptions = {},
): Promise<Corpus> {
  assertOptionNames(options, ['merge', 'encoding', 'onError']);
  const pathList = [paths].flat();
  for (const path of pathList) assertString('path', path);
  const corpus = (await import('../storage/corpora/corpus')).readCorpus(pathList, options);
  const { documents, pairSets, problems, warnings, maskedMessages, inputPaths } = corpus;
  if (problems.length > 0 && !options.onError) throw new InputError(problems.join('\n'));
  for (const message of problems) options.onError?.(message);
  return { documents, pairSets, warnings: [...warnings, ...maskedMessages], inputPaths };
}

/** Returns the files of `annotations` in a format, without writing them. */
export async function formatCorpus(
  annotations: Annotations,
  options: FormatCorpusOptions,
): Promise<ExportResult> {
  assertOptionNames(options, ['format', 'scheme']);
  const { loadScheme, NO_SCHEME } = await import('./scheme-selection');
  const { format, scheme = NO_SCHEME } = options;
  assertChoice('format', format, EXPORT_FORMAT_NAMES);
  const { documents = [], pairSets = [] } = annotations;
  documents.forEach(assertDocument);
  const { exportCorpus } = await import('../formats/export');
  const name = documents.length === 1 ? documents[0].name : 'corpus';
  return exportCorpus(format, { documents, pairSets, scheme: loadScheme(scheme) }, name);
}

/** Writes one file as `path`, or several into that directory. If one of them is refused, none is written. */
export async function writeCorpus(
  annotations: Annotations & Partial<Pick<Corpus, 'inputPaths'>>,
  path: string,
  options: WriteCorpusOptions,
): Promise<WrittenCorpus> {
  assertString('path', path);
  assertOptionNames(options, ['format', 'scheme', 'force']);
  const { force, ...formatOptions } = options;
  const { files, losses } = await formatCorpus(annotations, formatOptions);
  const { saveFiles } = await import('../storage/corpora/corpus-output');
  return { paths: saveFiles(files, path, { force, inputs: annotations.inputPaths ?? [] }), losses };
}

/** A caller may build a document from the result of `analyze`. */
function assertDocument(document: AnnotatedDocument, index: number): void {
  assertString(`documents[${index}].name`, document.name);
  assertString(`documents[${index}].text`, document.text);
  if ('offsets' in document && document.offsets !== 'utf16') {
    throw createArgumentError(`documents[${index}].offsets`, 'utf16', document.offsets);
  }
}
