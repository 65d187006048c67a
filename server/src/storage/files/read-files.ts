import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { FormatError } from '../../formats/format-error';
import { type DecodeOptions, decodeText } from './decoding';
import { withPathContext } from './path-errors';

const MAX_FILE_MEGABYTES = 200;
/** The product's own formats are UTF-8 by definition, whatever `DecodeOptions.encoding` says. */
const UTF8_EXTENSIONS = new Set(['.lens', '.json', '.jsonl']);

export function readTextFile(path: string, options?: DecodeOptions): string {
  return withPathContext(path, () => {
    if (statSync(path).size > MAX_FILE_MEGABYTES * 1e6) {
      throw new FormatError(`this file is larger than ${MAX_FILE_MEGABYTES} MB: split it`);
    }
    return decodeFile(readFileSync(path), path, options);
  });
}

function decodeFile(bytes: Buffer, path: string, options?: DecodeOptions): string {
  const isUtf8Format = UTF8_EXTENSIONS.has(extname(path).toLowerCase());
  return decodeText(bytes, path, isUtf8Format ? { ...options, charset: 'UTF-8' } : options);
}

const PREFIX_BYTES = 16_000;

/** Returns enough text to detect the file's format, or an empty string for a binary file. */
export function readFilePrefix(path: string): string {
  return withPathContext(path, () => {
    const bytes = Buffer.alloc(PREFIX_BYTES);
    const descriptor = openSync(path, 'r');
    try {
      return decodeFile(bytes.subarray(0, readSync(descriptor, bytes)), path);
    } catch (error) {
      if (error instanceof FormatError) return '';
      throw error;
    } finally {
      closeSync(descriptor);
    }
  });
}

/** Returns the sorted paths below `directory` that match `pattern`, ignoring case. */
export function globFiles(
  directory: string,
  pattern: string | readonly string[] = '**/*',
  ignore: readonly string[] = [],
): string[] {
  return globSync(pattern, { cwd: directory, caseSensitiveMatch: false, ignore })
    .sort()
    .map((file) => join(directory, file));
}

export function isDirectoryOnDisk(path: string): boolean {
  return withPathContext(path, () => statSync(path).isDirectory());
}
