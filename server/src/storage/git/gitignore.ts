import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileAtomic } from '../files/atomic-write';
import { withPathContext } from '../files/path-errors';

/** Returns the lines of the `.gitignore` in `directory`. */
export function readIgnoreRules(directory: string): string[] {
  const path = join(directory, '.gitignore');
  const content = existsSync(path) ? withPathContext(path, () => readFileSync(path, 'utf8')) : '';
  return content ? content.replace(/\r?\n$/, '').split(/\r?\n/) : [];
}

export function writeIgnoreRules(directory: string, rules: readonly string[]): void {
  writeFileAtomic(join(directory, '.gitignore'), [...rules, ''].join('\n'));
}

/** Puts `rules` first in the `.gitignore` of `directory` if one is missing, so that later rules override them. */
export function ignoreInGit(directory: string, rules: readonly string[]): void {
  const existingRules = readIgnoreRules(directory);
  if (rules.every((rule) => existingRules.includes(rule))) return;
  writeIgnoreRules(directory, [...rules, ...existingRules.filter((rule) => !rules.includes(rule))]);
}
