import { realpathSync } from 'node:fs';
import { catchInputError, InputError } from '../../errors/input-error';
import { withPathContext } from '../files/path-errors';
import { isDirectoryOnDisk } from '../files/read-files';
import { listCorpusCandidates } from './corpus-directory';
import { type CorpusFile, isCorpusFile, readCorpusFile } from './corpus-file';
import { isDocumentList, collectDocumentNames, readDocumentList, selectDocuments } from './document-list';
import { classifyUnreadableFile, hasDiscourseLayer } from './other-layers';

export interface LoadedFile extends CorpusFile {
  readonly path: string;
  /** It was found in a directory or a document list, and not named by the user. */
  readonly isDiscovered: boolean;
  /** A document list selected its documents by name, so the file may have others. */
  readonly isPartial: boolean;
}

/** The files of a corpus, before those that annotate one text are merged. */
export interface CorpusFiles {
  readonly files: readonly LoadedFile[];
  /** A message for each file that could not be read. */
  readonly problems: readonly string[];
  /** The messages that concern none of `files`. */
  readonly warnings: readonly string[];
  /** Every file that was read as annotations, raw text or a list, including those in `problems`. */
  readonly inputPaths: readonly string[];
}

/** Whether `file` was discovered and has only tokens or syntax. It may still supply the original spacing of a text. */
export function isOtherLayerFile({ isDiscovered, documents, pairSets }: LoadedFile): boolean {
  return isDiscovered && pairSets.length === 0 && documents.length > 0 && !documents.some(hasDiscourseLayer);
}

/** Reads files, directories and document lists. In a directory, files in no corpus format are skipped. */
export function readCorpusFiles(paths: readonly string[], encoding?: string): CorpusFiles {
  const loader = new CorpusLoader(encoding);
  for (const path of paths) loader.addPath(path);
  return loader.getResult();
}

interface FileEntry {
  readonly file: CorpusFile;
  readonly path: string;
  isDiscovered: boolean;
  /** The listed documents, or undefined for the whole file. */
  selectedNames: Set<string> | undefined;
  allNames?: ReadonlySet<string>;
}

class CorpusLoader {
  /** By real path: a file counts once, however many links lead to it. */
  private readonly entries = new Map<string, FileEntry>();
  private readonly problems = new Set<string>();
  private readonly spreadsheetErrors: string[] = [];
  private readonly inputPaths = new Set<string>();

  constructor(private readonly encoding?: string) {}

  addPath(path: string): void {
    this.recordProblem('', () => {
      if (isDirectoryOnDisk(path)) this.addDirectory(path);
      else if (isDocumentList(path)) this.addList(path);
      else this.addFile(path, false);
    });
  }

  getResult(): CorpusFiles {
    const { spreadsheetErrors: errors } = this;
    return {
      files: [...this.entries.values()].map(({ file, path, isDiscovered, selectedNames }) => ({
        ...(selectedNames ? selectDocuments(file, selectedNames) : file),
        path,
        isDiscovered,
        isPartial: selectedNames !== undefined,
      })),
      problems: [...this.problems],
      warnings:
        errors.length > 0
          ? [`skipped ${errors.length} spreadsheet(s) without labelled pairs, such as ${errors[0]}`]
          : [],
      inputPaths: [...this.inputPaths],
    };
  }

  private addDirectory(directory: string): void {
    for (const path of listCorpusCandidates(directory)) {
      const result = catchInputError(() => isCorpusFile(path) && this.addFile(path, true));
      if (!(result instanceof InputError)) continue;
      const kind = classifyUnreadableFile(path);
      if (kind === 'annotations') this.problems.add(result.message);
      else if (kind === 'spreadsheet') this.spreadsheetErrors.push(result.message);
    }
  }

  private addList(listPath: string): void {
    this.inputPaths.add(listPath);
    for (const { path, name, line } of readDocumentList(listPath, this.encoding)) {
      this.recordProblem(`${listPath}:${line}: `, () =>
        name === undefined && isDirectoryOnDisk(path)
          ? this.addDirectory(path)
          : this.addFile(path, true, name),
      );
    }
  }

  private addFile(path: string, isDiscovered: boolean, name?: string): void {
    this.inputPaths.add(path);
    const realPath = withPathContext(path, () => realpathSync(path));
    const entry = this.entries.get(realPath) ?? {
      file: readCorpusFile(path, this.encoding),
      path,
      isDiscovered,
      selectedNames: new Set(),
    };
    this.entries.set(realPath, entry);
    entry.isDiscovered &&= isDiscovered;
    for (const source of entry.file.inputPaths) this.inputPaths.add(source);
    if (name === undefined) entry.selectedNames = undefined;
    else if ((entry.allNames ??= collectDocumentNames(entry.file)).has(name)) entry.selectedNames?.add(name);
    else throw new InputError(`${path} has no document named "${name}"`);
  }

  private recordProblem(prefix: string, operation: () => void): void {
    const result = catchInputError(operation);
    if (result instanceof InputError) this.problems.add(prefix + result.message);
  }
}
