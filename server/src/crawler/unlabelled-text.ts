import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { InputError } from '../errors/input-error';
import { FormatError } from '../formats/format-error';
import { NON_PROSE_GLOBS, PROSE_FILE_GLOB } from '../storage/documents/prose-files';
import { type DecodeOptions, decodeText } from '../storage/files/decoding';
import { withPathContext } from '../storage/files/path-errors';
import { globFiles, isDirectoryOnDisk } from '../storage/files/read-files';
import { detectMarkup, MARKUPS } from '../text/markup/registry';

export const TEXT_FILE_GLOBS = [PROSE_FILE_GLOB, `${PROSE_FILE_GLOB}.gz`, '**/*.{html,htm}'];
const GZIP_EXTENSION = /\.gz$/i;
const MAX_DECOMPRESSED_BYTES = 200_000_000;

/** Returns the paragraphs of each document in the files and directories at `paths`. */
export async function readUnlabelledTexts(
  paths: readonly string[],
  options?: DecodeOptions,
): Promise<string[][]> {
  const documents: string[][] = [];
  for (const path of paths) {
    const previousCount = documents.length;
    for (const file of listTextFiles(path)) {
      for await (const paragraphs of readUnlabelledDocuments(file, options)) documents.push(paragraphs);
    }
    if (documents.length === previousCount) throw new InputError(`${path}: there is no text here`);
  }
  return documents;
}

export function listTextFiles(path: string): string[] {
  return isDirectoryOnDisk(path) ? globFiles(path, TEXT_FILE_GLOBS, NON_PROSE_GLOBS) : [path];
}

/** A `# newdoc` line starts another document. HTML is reduced to its main text. */
export async function* readUnlabelledDocuments(
  file: string,
  options?: DecodeOptions,
): AsyncGenerator<string[]> {
  const name = file.replace(GZIP_EXTENSION, '');
  const readBlocks = await MARKUPS[detectMarkup(name)].createReader();
  const isHtml = /\.html?$/i.test(name);
  const splitParagraphs = isHtml
    ? (await import('./page-text')).extractMainText
    : (text: string) => readBlocks(text).map((block) => block.text);
  const content = withPathContext(file, () =>
    decodeText(readDecompressed(file), file, { ...options, isHtml }),
  );
  for (const text of content.split(/^# newdoc\b.*$/m)) {
    const paragraphs = splitParagraphs(text);
    if (paragraphs.length > 0) yield paragraphs;
  }
}

function readDecompressed(file: string): Buffer {
  const bytes = readFileSync(file);
  try {
    return GZIP_EXTENSION.test(file) ? gunzipSync(bytes, { maxOutputLength: MAX_DECOMPRESSED_BYTES }) : bytes;
  } catch {
    throw new FormatError(
      `invalid gzip data, or more than ${MAX_DECOMPRESSED_BYTES / 1e6} MB after decompression`,
    );
  }
}
