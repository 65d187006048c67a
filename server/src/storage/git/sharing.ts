// Git ignores everything in a storage directory. Sharing a file adds one negated rule for it to its .gitignore.
import { relative, sep } from 'node:path';
import type { WorkspaceStorage } from '../workspace-storage';
import { readIgnoreRules, writeIgnoreRules } from './gitignore';

function formatRule(storage: WorkspaceStorage, path: string): string {
  const pattern = relative(storage.directory, path).split(sep).join('/');
  // A rule cannot contain a line break, so `?` matches it.
  return `!/${pattern.replace(/[\\*?[]| $/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}

/** Returns those of `paths` that have a sharing rule. Git may track others from an earlier commit. */
export function filterShared(storage: WorkspaceStorage, paths: readonly string[]): string[] {
  const rules = new Set(readIgnoreRules(storage.directory));
  return paths.filter((path) => rules.has(formatRule(storage, path)));
}

/** Adds or removes the sharing rules of `paths`, which are absolute paths of files below `storage.directory`. */
export function setShared(storage: WorkspaceStorage, paths: readonly string[], isShared: boolean): void {
  if (paths.length === 0) return;
  storage.ensureDirectory();
  const rules = new Set(paths.map((path) => formatRule(storage, path)));
  const otherRules = readIgnoreRules(storage.directory).filter((rule) => !rules.has(rule));
  writeIgnoreRules(storage.directory, isShared ? [...otherRules, ...rules] : otherRules);
}
