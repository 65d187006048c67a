import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { LabelScheme } from '../discourse/scheme/scheme';
import { catchInputError, InputError } from '../errors/input-error';
import { LENS_EXTENSION } from '../formats/lens/parser';
import { readScheme } from '../formats/scheme/reader';
import { getFileStamp } from './files/file-stamp';
import { withPathContext } from './files/path-errors';
import { readTextFile } from './files/read-files';
import { findAncestorStorages } from './workspace-storage';

export const SCHEME_FILE_NAME = 'discourse-scheme.json';

/**
 * Returns the nearest scheme file in the directory `path`, or in a directory above `path`. An annotation file in a
 * workspace's storage has the scheme of its document.
 */
export function findSchemeFile(path: string): string | undefined {
  for (let directory = findAnnotatedPath(resolve(path)); ; directory = dirname(directory)) {
    const candidate = join(directory, SCHEME_FILE_NAME);
    if (existsSync(candidate)) return candidate;
    if (directory === dirname(directory)) return undefined;
  }
}

function findAnnotatedPath(path: string): string {
  if (!path.endsWith(LENS_EXTENSION)) return path;
  const owners = findAncestorStorages(path).flatMap((storage) => storage.findOwner(path) ?? []);
  return owners.at(0)?.getDocumentPath(path) ?? path;
}

const CACHE = new Map<string, { readonly stamp: string; readonly result: LabelScheme | InputError }>();

/** Returns the same object while the file is unchanged. Throws an `InputError` with the path and line of an error. */
export function readSchemeFile(path: string): LabelScheme {
  const stamp = getFileStamp(path);
  let entry = CACHE.get(path);
  if (entry?.stamp !== stamp) {
    const result = catchInputError(() => withPathContext(path, () => readScheme(readTextFile(path))));
    CACHE.set(path, (entry = { stamp, result }));
  }
  if (entry.result instanceof InputError) throw entry.result;
  return entry.result;
}

/** Returns the scheme that applies to the file or directory `path`. Throws like `readSchemeFile`. */
export function findScheme(path: string): LabelScheme | undefined {
  const schemePath = findSchemeFile(path);
  return schemePath === undefined ? undefined : readSchemeFile(schemePath);
}
