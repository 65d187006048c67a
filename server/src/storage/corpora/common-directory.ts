import { dirname, resolve } from 'node:path';
import { getContainedPath } from '../annotations/annotation-paths';

/** Returns the deepest directory that contains all of `files`, which must not be empty, as an absolute path. */
export function findCommonDirectory(files: readonly string[]): string {
  let directory = dirname(resolve(files[0]));
  for (const file of files) {
    while (getContainedPath(directory, resolve(file)) === undefined && directory !== dirname(directory)) {
      directory = dirname(directory);
    }
  }
  return directory;
}
