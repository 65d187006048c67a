// Whether git tracks a file depends on the index alone, so the answer is reused until the index is replaced.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getFileStamp } from '../files/file-stamp';
import { findGitIndex, listGitFiles } from './git-files';

interface IndexState {
  /** Changes when a repository is created, removed or moved in or above the directory. */
  readonly repositoryStamp: string;
  readonly indexPath: string | undefined;
  readonly indexStamp: string;
  readonly isTrackedByPath: Map<string, boolean>;
}

const statesByDirectory = new Map<string, IndexState>();

function listRepositoryPaths(directory: string): string[] {
  const parent = dirname(directory);
  return [
    ...[join(directory, '.git')].filter(existsSync),
    ...(parent === directory ? [] : listRepositoryPaths(parent)),
  ];
}

/** Whether the repository of `directory` tracks the absolute `path`. A failure of git is not cached. */
export async function isTrackedFile(directory: string, path: string): Promise<boolean> {
  if (!existsSync(directory)) return false;
  const repositoryStamp = listRepositoryPaths(realpathSync(directory)).map(getFileStamp).join(' ');
  let state = statesByDirectory.get(directory);
  if (state?.repositoryStamp !== repositoryStamp || state.indexStamp !== getFileStamp(state.indexPath)) {
    const indexPath = await findGitIndex(directory);
    state = { repositoryStamp, indexPath, indexStamp: getFileStamp(indexPath), isTrackedByPath: new Map() };
    if (indexPath !== undefined || repositoryStamp === '') statesByDirectory.set(directory, state);
  }
  if (state.indexPath === undefined) return false;
  const cached = state.isTrackedByPath.get(path);
  if (cached !== undefined) return cached;
  const trackedPaths = await listGitFiles(directory, ['--cached', '--', path]);
  if (trackedPaths) state.isTrackedByPath.set(path, trackedPaths.size > 0);
  return !!trackedPaths?.size;
}
