import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

/** Returns the standard output, or undefined outside a repository and without git. */
function runGit(directory: string, args: readonly string[]): Promise<string | undefined> {
  // A repository's own configuration must not start a program.
  const globalArgs = ['--literal-pathspecs', '-c', 'core.fsmonitor=false'];
  return promisify(execFile)('git', [...globalArgs, ...args], { cwd: directory, maxBuffer: Infinity }).then(
    ({ stdout }) => stdout,
    () => undefined,
  );
}

/**
 * Returns the absolute paths that `git ls-files` lists below `directory`, or undefined outside a repository and
 * without git. It lists no file of a nested repository, and none behind a symbolic link.
 */
export async function listGitFiles(
  directory: string,
  flags: readonly string[],
): Promise<Set<string> | undefined> {
  const output = await runGit(directory, ['ls-files', '-z', '--exclude-standard', ...flags]);
  const names = output?.split('\0').filter(Boolean);
  return names && new Set(names.map((name) => join(directory, name)));
}

/** Returns the path of the index of the repository or worktree that contains `directory`. It need not exist. */
export async function findGitIndex(directory: string): Promise<string | undefined> {
  const output = await runGit(directory, ['rev-parse', '--git-path', 'index']);
  return output && resolve(realpathSync(directory), output.replace(/\n$/, ''));
}
