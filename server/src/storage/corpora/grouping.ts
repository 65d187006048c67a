import { basename, relative, resolve, sep } from 'node:path';
import { compileRegex } from '../../queries/user-regex';
import { createTimedRegexRunner, DEFAULT_REGEX_TIMEOUT_MS } from '../../runtime/regex-timeout';
import { findCommonDirectory } from './common-directory';

/** Returns a document's group, or undefined if it is in none. */
export type GroupResolver = (document: {
  readonly path: string;
  readonly name: string;
}) => string | undefined;

export function isDirectoryGrouping(by: string): boolean {
  return by.toLowerCase() === 'directory';
}

/**
 * `by` is `directory`, for the first directory in which the `files` differ, or a regular expression for a document's name
 * or else its path. The group is then the text of the capture groups, or else of the match.
 */
export function createGroupResolver(
  by: string,
  files: readonly string[],
  regexTimeoutMs = DEFAULT_REGEX_TIMEOUT_MS,
): GroupResolver {
  if (isDirectoryGrouping(by)) {
    const root = findCommonDirectory(files);
    return ({ path }) => {
      const parts = relative(root, resolve(path)).split(sep);
      return parts.length > 1 ? parts[0] : `${basename(root)}/.`;
    };
  }
  const pattern = compileRegex(by, '', '--by');
  const runWithTimeout = createTimedRegexRunner(by);
  return ({ path, name }) => {
    const findMatch = () => pattern.exec(name) ?? pattern.exec(path.replaceAll(sep, '/'));
    const match = runWithTimeout(findMatch, path, regexTimeoutMs);
    return (match && (match.length > 1 ? match.slice(1).filter(Boolean).join(' ') : match[0])) || undefined;
  };
}
