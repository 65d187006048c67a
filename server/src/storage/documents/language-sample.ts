import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { catchInputError, InputError } from '../../errors/input-error';
import { parsePlainText } from '../../text/plain-text';
import type { ProseBlock } from '../../text/prose-block';
import { isLikelyProse } from '../../text/prose-detection';
import { withPathContext } from '../files/path-errors';
import { readFilePrefix } from '../files/read-files';
import { NON_PROSE_GLOBS, PROSE_FILE_GLOB } from './prose-files';

/** Both limits bound the time for which sampling blocks the server, whatever the size of the workspace. */
const MAX_FILE_COUNT = 12;
const MAX_DIRECTORY_COUNT = 50;

/** The opening blocks of a few prose files below `rootDirectory`, by path. Skips unreadable files. */
export function sampleProseFiles(rootDirectory: string): Map<string, ProseBlock[]> {
  const paths = listShallowProseFiles(rootDirectory);
  const stride = Math.ceil(paths.length / MAX_FILE_COUNT);
  const samples = new Map<string, ProseBlock[]>();
  for (const path of paths.filter((_, index) => index % stride === 0)) {
    const blocks = catchInputError(() => parsePlainText(readFilePrefix(path)));
    if (!(blocks instanceof InputError) && isLikelyProse(blocks)) samples.set(path, blocks);
  }
  return samples;
}

/** Breadth-first, since a glob can limit the depth but not the number of directories read. */
function listShallowProseFiles(rootDirectory: string): string[] {
  const isExcluded = picomatch([...NON_PROSE_GLOBS, '.*'], { nocase: true });
  const isProseFile = picomatch(PROSE_FILE_GLOB, { nocase: true });
  const directories = [rootDirectory];
  const paths: string[] = [];
  for (const directory of directories) {
    const entries = catchInputError(() =>
      withPathContext(directory, () => readdirSync(directory, { withFileTypes: true })),
    );
    if (entries instanceof InputError) continue;
    for (const entry of entries.filter(({ name }) => !isExcluded(name))) {
      const path = join(directory, entry.name);
      if (entry.isDirectory() && directories.length < MAX_DIRECTORY_COUNT) directories.push(path);
      if (entry.isFile() && isProseFile(entry.name)) paths.push(path);
    }
  }
  return paths;
}
