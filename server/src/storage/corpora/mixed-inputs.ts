import { basename, parse, resolve, sep } from 'node:path';
import { catchInputError } from '../../errors/input-error';
import { getContainedPath } from '../annotations/annotation-paths';
import { listProseFiles } from '../documents/prose-files';
import { isDirectoryOnDisk } from '../files/read-files';
import { STORAGE_DIRECTORY_NAME } from '../workspace-storage';
import { isCorpusFile } from './corpus-file';
import { type CorpusFiles, isOtherLayerFile, type LoadedFile, readCorpusFiles } from './corpus-files';
import { isDocumentList } from './document-list';

export interface MixedInputs extends CorpusFiles {
  /** The raw texts, which are not read yet. */
  readonly textPaths: readonly string[];
}

/** Nobody expects these to be searched, so skipping them needs no warning. */
const DOCUMENTATION_PATTERN = /^(?:readme|licen[cs]e|copying|changelog|citation)\b/i;

/**
 * Reads the annotated files among `paths`, and lists the raw texts. A directory with annotated files outside
 * `.discourse` is a corpus, whose documentation must not add predictions to its gold.
 */
export function readMixedInputs(paths: readonly string[], encoding?: string): MixedInputs {
  const isDirectory = (path: string) => catchInputError(() => isDirectoryOnDisk(path)) === true;
  const isText = (path: string) =>
    !isDocumentList(path) && catchInputError(() => isCorpusFile(path)) === false;
  const directories = paths.filter(isDirectory);
  const namedTexts = paths.filter((path) => !isDirectory(path) && isText(path));
  const corpusFiles = readCorpusFiles(
    paths.filter((path) => !namedTexts.includes(path)),
    encoding,
  );
  const textPaths = [...namedTexts];
  const corpusTexts: string[] = [];
  const storedFiles = new Set<LoadedFile>();
  const problems = [...corpusFiles.problems];
  for (const directory of directories) {
    const getSegments = ({ path }: LoadedFile) =>
      getContainedPath(resolve(directory), resolve(path))?.split(sep);
    const annotated = corpusFiles.files.filter((file) => getSegments(file) && !isOtherLayerFile(file));
    const proseFiles = listProseFiles(directory);
    if (annotated.some((file) => !getSegments(file)?.includes(STORAGE_DIRECTORY_NAME))) {
      corpusTexts.push(...proseFiles);
    } else if (proseFiles.length > 0) {
      textPaths.push(...proseFiles);
      // The analysis of each text applies its stored corrections.
      for (const file of annotated) if (file.isDiscovered) storedFiles.add(file);
    } else if (annotated.length === 0) problems.push(`${directory}: no annotated file and no text found`);
  }
  const usedPaths = new Set([...corpusFiles.inputPaths, ...textPaths].map((path) => resolve(path)));
  const documentNames = new Set(
    corpusFiles.files.flatMap(({ documents }) => documents.map(({ name }) => name)),
  );
  // A text that is named like an annotated document is its original.
  const skipped = corpusTexts.filter(
    (path) =>
      !usedPaths.has(resolve(path)) &&
      !documentNames.has(parse(path).name) &&
      !DOCUMENTATION_PATTERN.test(basename(path)),
  );
  const skipWarning = `skipped ${skipped.length} raw text(s) among annotated files, such as ${skipped[0]}; name them, or their own directory, to include them`;
  return {
    files: corpusFiles.files.filter((file) => !storedFiles.has(file)),
    problems,
    warnings: [...corpusFiles.warnings, ...(skipped.length > 0 ? [skipWarning] : [])],
    inputPaths: [...corpusFiles.inputPaths, ...textPaths],
    textPaths: [...new Map(textPaths.map((path) => [resolve(path), path])).values()],
  };
}
