import { existsSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { catchInputError, InputError } from '../../errors/input-error';
import type { OutputFile } from '../../formats/format';
import { getOffsetVariants } from '../../formats/pdtb/raw-text';
import { writeFileAtomic } from '../files/atomic-write';
import { OverwriteGuard, type OverwritePolicy } from '../files/overwrite-guard';
import { isDirectoryOnDisk, readTextFile } from '../files/read-files';

/**
 * Writes one file as `outputPath`, or any number into that directory, each with its raw text beside it. If `policy`
 * forbids one of them, none is written. Returns the paths written.
 */
export function saveFiles(
  files: readonly OutputFile[],
  outputPath: string,
  policy: OverwritePolicy,
): string[] {
  const isDirectory = files.length > 1 || isDirectoryPath(outputPath);
  if (isDirectory && existsSync(outputPath) && !isDirectoryOnDisk(outputPath)) {
    throw new InputError(`${outputPath}: expected a directory for ${files.length} files, got a file`);
  }
  const writes = files.flatMap(({ name, content, rawText }) => {
    const path = isDirectory ? join(outputPath, name) : outputPath;
    return [{ path, content }, ...(rawText === undefined ? [] : planRawText(path, rawText))];
  });
  const paths = writes.map(({ path }) => path);
  assertDistinctPaths(paths);
  const targets = new OverwriteGuard(policy).resolveWritablePaths(paths);
  writes.forEach(({ content }, index) => writeFileAtomic(targets[index], content));
  return paths;
}

/** Ignores case, as the file systems of macOS and Windows do. */
export const getPathKey = (path: string) => path.normalize().toLowerCase();

function assertDistinctPaths(paths: readonly string[]): void {
  const keys = new Set<string>();
  for (const path of paths) {
    if (keys.has(getPathKey(path))) throw new InputError(`${path}: two output files have this name`);
    keys.add(getPathKey(path));
  }
}

/** Whether `path` is an existing directory, or names one by a trailing separator. */
export function isDirectoryPath(path: string): boolean {
  return /[\\/]$/.test(path) || (existsSync(path) && isDirectoryOnDisk(path));
}

export function getRawTextPath(annotationPath: string): string {
  return join(dirname(annotationPath), `${parse(annotationPath).name}.txt`);
}

/** Ignores differences in line endings and the byte-order mark, as the readers of offsets do. */
export function containsRawText(path: string, rawText: string): boolean {
  const text = catchInputError(() => readTextFile(path));
  return typeof text === 'string' && getOffsetVariants(text).includes(rawText);
}

function planRawText(annotationPath: string, rawText: string): { path: string; content: string }[] {
  if (parse(annotationPath).ext.toLowerCase() === '.txt') {
    throw new InputError(`${annotationPath}: the raw text needs this name, so choose another extension`);
  }
  const path = getRawTextPath(annotationPath);
  if (containsRawText(path, rawText)) return [];
  // The user did not name this path, so `force` covers it only as part of an earlier export.
  if (existsSync(path) && !existsSync(annotationPath)) {
    throw new InputError(`${path}: the raw text needs this name, but another text has it`);
  }
  return [{ path, content: rawText }];
}
