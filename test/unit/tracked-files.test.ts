import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { isTrackedFile } from '../../server/src/storage/git/tracked-files';
import { createTempDirectory } from '../support/command';

const runGit = (directory: string, ...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], {
    cwd: directory,
    stdio: 'pipe',
  });

test('the answer follows a new repository, and each change of the index of a worktree', async () => {
  const directory = createTempDirectory({ 'main/texts/a.txt': 'A.' });
  const check = (name: string) =>
    isTrackedFile(join(directory, name, 'texts'), join(directory, name, 'texts/a.txt'));
  const main = join(directory, 'main');
  expect(await check('main')).toBe(false);
  runGit(main, 'init');
  expect(await check('main')).toBe(false);
  runGit(main, 'add', '-A');
  expect(await check('main')).toBe(true);
  runGit(main, 'commit', '-m', 'test');
  runGit(main, 'worktree', 'add', '../linked');
  expect(await check('linked')).toBe(true);
  runGit(join(directory, 'linked'), 'rm', '--cached', 'texts/a.txt');
  expect(await check('linked')).toBe(false);
});

test('git is not started while the index is unchanged', async () => {
  const directory = createTempDirectory({ 'a.txt': 'A.' });
  runGit(directory, 'init');
  runGit(directory, 'add', '-A');
  const check = () => isTrackedFile(directory, join(directory, 'a.txt'));
  await check();
  vi.stubEnv('PATH', '');
  const isTracked = await check().finally(() => vi.unstubAllEnvs());
  expect(isTracked).toBe(true);
});
