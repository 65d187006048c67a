import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withPathContext } from './path-errors';

/**
 * Creates the parent directories. A kill or a full disk leaves the file unchanged. `write-file-atomic` and `atomically`
 * are unsuitable: they ignore a short write, which is the first symptom of a full disk.
 */
export function writeFileAtomic(path: string, content: string | Uint8Array): void {
  const temporaryPath = join(dirname(path), `.${randomUUID()}.tmp`);
  withPathContext(path, () => {
    const existingStats = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe must not be replaced.
    if (existingStats?.isFile() === false) {
      writeFileSync(path, content);
      return;
    }
    mkdirSync(dirname(path), { recursive: true });
    try {
      // Keeps the permissions of the replaced file.
      writeFileSync(temporaryPath, content, { flush: true, mode: existingStats?.mode });
      renameSync(temporaryPath, path);
    } finally {
      rmSync(temporaryPath, { force: true });
    }
  });
}
