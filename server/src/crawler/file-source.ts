import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import picomatch from 'picomatch';
import { InputError } from '../errors/input-error';
import { NON_PROSE_GLOBS } from '../storage/documents/prose-files';
import { toInputError } from '../storage/files/path-errors';
import { isDirectoryOnDisk } from '../storage/files/read-files';
import type { CrawledText, TextSource, TextSourceContext } from './text-source';
import { listTextFiles, readUnlabelledDocuments, TEXT_FILE_GLOBS } from './unlabelled-text';

const HIDDEN_OR_DEPENDENCY_PATH = /(?:^|[\\/])(?:\.[^\\/]|node_modules)/;
const isTextFile = picomatch(TEXT_FILE_GLOBS, { nocase: true, ignore: [...NON_PROSE_GLOBS] });

export interface FileSourceOptions {
  /** Whether to watch a directory for added and changed files. */
  readonly watch: boolean;
  readonly isExcluded: (path: string) => boolean;
}

/** The text of a file, or of the files in a directory. */
export class FileSource implements TextSource {
  readonly isUnbounded: boolean;
  private readonly queuedFiles = new Set<string>();
  private watcher: FSWatcher | undefined;
  private currentTexts: AsyncIterator<CrawledText, undefined> | undefined;

  private constructor(
    path: string,
    private readonly context: TextSourceContext,
  ) {
    this.isUnbounded = isDirectoryOnDisk(path);
  }

  static async open(
    path: string,
    context: TextSourceContext,
    options: FileSourceOptions,
  ): Promise<FileSource> {
    const source = new FileSource(path, context);
    if (source.isUnbounded && options.watch) await source.watchDirectory(resolve(path), options);
    for (const file of listTextFiles(resolve(path))) {
      if (!options.isExcluded(file)) source.queuedFiles.add(file);
    }
    return source;
  }

  async readNext(): Promise<CrawledText | undefined> {
    for (;;) {
      const text = (await this.currentTexts?.next())?.value;
      if (text || this.queuedFiles.size === 0) return text;
      const [file] = this.queuedFiles;
      this.queuedFiles.delete(file);
      this.currentTexts = this.readFile(file);
    }
  }

  async close(): Promise<void> {
    await this.watcher?.close();
  }

  private watchDirectory(directory: string, { isExcluded }: FileSourceOptions): Promise<void> {
    const enqueueFile = (file: string) => isTextFile(relative(directory, file)) && this.queuedFiles.add(file);
    const watcher = watch(directory, {
      ignoreInitial: true,
      awaitWriteFinish: { stabilityThreshold: 500 },
      ignored: (path) => isExcluded(path) || HIDDEN_OR_DEPENDENCY_PATH.test(relative(directory, path)),
    });
    this.watcher = watcher;
    watcher.on('add', enqueueFile).on('change', enqueueFile);
    watcher.on('error', (error) => this.context.onWarning(`${directory}: ${(error as Error).message}`));
    return new Promise((onReady) => watcher.once('ready', onReady));
  }

  private async *readFile(file: string): AsyncGenerator<CrawledText, undefined> {
    const { isProcessed, encoding, onWarning } = this.context;
    try {
      const { size, mtimeMs } = statSync(file);
      const resourceId = `${file} ${size} ${mtimeMs}`;
      if (size === 0 || isProcessed(resourceId)) return;
      for await (const paragraphs of readUnlabelledDocuments(file, { encoding, onWarning })) {
        yield { location: file, paragraphs };
      }
      yield { location: file, paragraphs: [], resourceId };
    } catch (error) {
      const inputError = toInputError(file, error);
      onWarning(
        inputError instanceof InputError ? inputError.message : `${file}: ${(error as Error).message}`,
      );
    }
  }
}
