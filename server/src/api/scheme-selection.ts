import { existsSync } from 'node:fs';
import { findSimilarName } from '../discourse/scheme/label-check';
import { findBuiltInScheme, BUILT_IN_SCHEME_NAMES } from '../discourse/scheme/built-in-schemes';
import type { LabelScheme } from '../discourse/scheme/scheme';
import { mergeSchemes } from '../discourse/scheme/scheme-building';
import { InputError } from '../errors/input-error';
import { readSchemeFile } from '../storage/scheme-files';

export const NO_SCHEME = 'none';

/** `argument` is `NO_SCHEME`, the names of built-in schemes, or the path of a scheme file. */
export function loadScheme(argument: string): LabelScheme | undefined {
  if (argument === NO_SCHEME) return undefined;
  const scheme = findCombinedScheme(argument);
  if (scheme) return scheme;
  if (existsSync(argument)) return readSchemeFile(argument);
  throw createUnknownSchemeError(argument);
}

const COMBINED_SCHEMES = new Map<string, LabelScheme>();

/** Returns the union of the built-in schemes in `names`, which are separated by `+`: the same object for each input file. */
export function findCombinedScheme(names: string): LabelScheme | undefined {
  const schemes = names.split('+').map(findBuiltInScheme);
  if (!schemes.every((scheme) => !!scheme)) return undefined;
  const combined = COMBINED_SCHEMES.get(names) ?? mergeSchemes(schemes);
  COMBINED_SCHEMES.set(names, combined);
  return combined;
}

export function createUnknownSchemeError(argument: string): InputError {
  const unknownName = argument.split('+').find((name) => !findBuiltInScheme(name)) ?? argument;
  const similar = findSimilarName(BUILT_IN_SCHEME_NAMES, unknownName);
  return new InputError(
    `${argument}: no such file, and none of the built-in schemes ${BUILT_IN_SCHEME_NAMES.join(', ')}${similar ? ` (did you mean "${similar}"?)` : ''}`,
  );
}
