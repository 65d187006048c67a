import { existsSync, statSync } from 'node:fs';

/** Returns a string that changes whenever the file does. */
export function getFileStamp(path: string | undefined): string {
  const stats =
    path !== undefined && existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return [stats?.ino, stats?.size, stats?.mtimeMs].join();
}
