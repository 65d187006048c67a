import { join } from 'node:path';
import envPaths from 'env-paths';

/** Returns a subdirectory of the user's cache directory. */
export function getCacheDirectory(name: 'bytecode' | 'vectors'): string {
  return join(envPaths('discourse-lens', { suffix: '' }).cache, name);
}
