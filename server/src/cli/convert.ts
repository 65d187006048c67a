import { dirname, extname, join, parse, relative } from 'node:path';
import { group, groups, rollup } from 'd3-array';
import type { LabelScheme } from '../discourse/scheme/scheme';
import type { AnnotatedDocument } from '../discourse/types';
import { catchInputError, InputError } from '../errors/input-error';
import { exportCorpus, type ExportResult } from '../formats/export';
import type { CorpusContent, OutputFile } from '../formats/format';
import type { ExportFormatName } from '../formats/format-names';
import { findCommonDirectory } from '../storage/corpora/common-directory';
import { buildCorpus, type Corpus } from '../storage/corpora/corpus';
import {
  type CorpusFiles,
  isOtherLayerFile,
  type LoadedFile,
  readCorpusFiles,
} from '../storage/corpora/corpus-files';
import { getPathKey, isDirectoryPath, saveFiles } from '../storage/corpora/corpus-output';
import { removeRedundantPairs } from '../storage/corpora/training-corpus';
import { withPathContext } from '../storage/files/path-errors';
import { findMarkupByExtension } from '../text/markup/registry';
import { printWarning, reportError } from './support/context';
import { outputExport } from './support/export-output';
import type { InputOptions, OutputOptions } from './support/options';
import { resolveScheme, type SchemeOptions } from './support/scheme-option';

export interface ConvertOptions extends InputOptions, OutputOptions, SchemeOptions {
  readonly to: ExportFormatName;
  /** What `scheme` resolves to. */
  readonly labelScheme?: LabelScheme;
}

/** A message about one input file. Equal messages are printed once, with the number of files. */
interface FileMessage {
  readonly path: string;
  readonly message: string;
}

export async function runConvert(paths: readonly string[], flags: ConvertOptions): Promise<void> {
  const options = { ...flags, labelScheme: resolveScheme(flags.scheme, paths[0]) };
  const { out, encoding } = options;
  const corpusFiles = readCorpusFiles(paths, encoding);
  corpusFiles.problems.forEach(reportError);
  const files = corpusFiles.files.filter((file) => !isOtherLayerFile(file));
  if (files.length === 0) {
    if (corpusFiles.problems.length > 0) return;
    throw new InputError(`no annotated file found in ${paths.join(', ')}`);
  }
  if (paths.length === 1 && !files[0].isDiscovered) await convertFile(files[0], options);
  else if (out !== undefined && (isDirectoryPath(out) || !extname(out))) {
    corpusFiles.warnings.forEach(printWarning);
    convertSeparately(files, corpusFiles.inputPaths, { ...options, out });
  } else await convertTogether(corpusFiles, options);
}

function exportContent(
  path: string,
  content: CorpusContent,
  name: string,
  { to, labelScheme }: ConvertOptions,
): ExportResult {
  const keepsNames = to === 'lens' || !content.documents.some(({ confirmations }) => confirmations);
  const documents = keepsNames ? content.documents : removeProseExtensions(content.documents);
  const baseName = keepsNames ? name : removeProseExtension(name);
  return withPathContext(path, () =>
    exportCorpus(to, { ...content, documents, scheme: labelScheme }, baseName),
  );
}

/** The annotations of `essay.txt` are in `essay.txt.lens`, whose passages are `essay.txt-1` and so on. */
function removeProseExtension(name: string): string {
  const [, stem, extension, number = ''] = /^(.+)(\.\w+)(-\d+)?$/.exec(name) ?? [];
  return extension && findMarkupByExtension(extension) ? stem + number : name;
}

/** Keeps the names that would become equal. */
function removeProseExtensions(documents: readonly AnnotatedDocument[]): AnnotatedDocument[] {
  const namesByStem = group(new Set(documents.map(({ name }) => name)), removeProseExtension);
  return documents.map((document) => {
    const name = removeProseExtension(document.name);
    return document.confirmations && namesByStem.get(name)?.length === 1 ? { ...document, name } : document;
  });
}

function exportFile(file: LoadedFile, options: ConvertOptions) {
  const { documents, pairSets, maskedMessages, omittedContent } = file.prepareConversion(options.to);
  file.warnings.forEach(printWarning);
  for (const message of maskedMessages) console.error(message);
  return {
    ...exportContent(file.path, { documents, pairSets }, parse(file.path).name, options),
    omittedContent,
  };
}

async function convertFile(file: LoadedFile, options: ConvertOptions): Promise<void> {
  const exported = exportFile(file, options);
  await outputExport(exported, options.out, { force: options.force, inputs: file.inputPaths });
  printOmissions([{ path: file.path, message: exported.omittedContent.join('; ') }]);
}

/** Converts each file as if it were alone, into a tree that mirrors the directories of the input. */
function convertSeparately(
  files: readonly LoadedFile[],
  inputs: readonly string[],
  options: ConvertOptions & { readonly out: string },
): void {
  const root = findCommonDirectory(files.map(({ path }) => path));
  const outputs: (OutputFile & { readonly source: string })[] = [];
  const [losses, omissions, skips]: FileMessage[][] = [[], [], []];
  for (const file of files) {
    const { path } = file;
    const exported = catchInputError(() => exportFile(file, options));
    if (exported instanceof InputError) {
      // A corpus directory often has layers that the target cannot hold.
      if (file.isDiscovered) skips.push({ path, message: exported.message.replace(`${path}: `, '') });
      else reportError(exported.message);
      continue;
    }
    // A hidden directory, such as `.discourse`, would hide the output from other subcommands.
    const directory = relative(root, dirname(path)).replace(/(?<=^|[\\/])\./g, '_');
    for (const output of exported.files) {
      outputs.push({ ...output, name: join(directory, output.name), source: path });
    }
    losses.push(...exported.losses.map((message) => ({ path, message })));
    omissions.push({ path, message: exported.omittedContent.join('; ') });
  }
  for (const [subject, message] of summarizeMessages(skips)) printWarning(`skipped ${subject}: ${message}`);
  if (outputs.length === 0) throw new InputError(`no file could be converted to ${options.to}`);
  const renamed = assignDistinctNames(outputs);
  const writtenPaths = saveFiles(renamed, join(options.out, '/'), { force: options.force, inputs });
  renamed.forEach(({ name }, index) => {
    const { source, name: takenName } = outputs[index];
    if (name !== takenName) {
      printWarning(`wrote ${source} as ${name}, since another output is named ${takenName}`);
    }
  });
  for (const [subject, message] of summarizeMessages(losses)) console.error(`${subject}: ${message}`);
  printOmissions(omissions);
  console.error(`Wrote ${writtenPaths.length} file(s) to ${options.out}.`);
}

/** Merges the files into one corpus, as `train` and `evaluate` do, for a format that holds many documents. */
async function convertTogether(corpusFiles: CorpusFiles, options: ConvertOptions): Promise<void> {
  const { to, out, force } = options;
  const corpus = buildCorpus(corpusFiles);
  const content = { documents: qualifyRepeatedNames(corpus), pairSets: removeRedundantPairs(corpus) };
  const name = out === undefined ? 'corpus' : parse(out).name;
  const exported = exportContent(out ?? 'standard output', content, name, options);
  if (exported.files.length > 1 && out !== undefined) {
    throw new InputError(
      `this makes ${exported.files.length} files: name a directory for them, as in --out ${out}/`,
    );
  }
  corpus.warnings.forEach(printWarning);
  for (const message of corpus.maskedMessages) console.error(message);
  await outputExport(exported, out, { force, inputs: corpus.inputPaths });
  printOmissions(
    corpusFiles.files.map(({ path, prepareConversion }) => ({
      path,
      message: prepareConversion(to).omittedContent.join('; '),
    })),
  );
}

/** Prefixes its directories to a name that several directories have, since rows identify a document by name alone. */
function qualifyRepeatedNames({ documents, getPath }: Corpus): AnnotatedDocument[] {
  const pathsByName = rollup(
    documents,
    (namesakes) => namesakes.map(getPath),
    ({ name }) => name,
  );
  const rootByName = new Map(
    pathsByName.entries().map(([name, paths]) => [name, findCommonDirectory(paths)]),
  );
  return documents.map((document) => {
    const directory = relative(rootByName.get(document.name) ?? '', dirname(getPath(document)));
    return directory
      ? { ...document, name: `${directory.replace(/[\\/]/g, '_')}_${document.name}` }
      : document;
  });
}

/** Adds `~2`, `~3` and so on to each repeated name. The raw text beside a file then gets a distinct name too. */
function assignDistinctNames(files: readonly OutputFile[]): OutputFile[] {
  const originalKeys = new Set(files.map(({ name }) => getPathKey(name)));
  const takenKeys = new Set<string>();
  return files.map((file) => {
    let { name } = file;
    const isTaken = () =>
      takenKeys.has(getPathKey(name)) || (name !== file.name && originalKeys.has(getPathKey(name)));
    for (let number = 2; isTaken(); number++) name = file.name.replace(/(?=\.\w+$)/, `~${number}`);
    takenKeys.add(getPathKey(name));
    return { ...file, name };
  });
}

function printOmissions(omissions: readonly FileMessage[]): void {
  for (const [subject, message] of summarizeMessages(omissions.filter(({ message }) => message))) {
    console.error(`Not carried over from ${subject}: ${message}.`);
  }
}

function summarizeMessages(messages: readonly FileMessage[]): [subject: string, message: string][] {
  return groups(messages, ({ message }) => message).map(([message, [{ path }, ...others]]) => [
    others.length > 0 ? `${path} and ${others.length} more file(s)` : path,
    message,
  ]);
}
