import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type LexicalPattern, readPatterns } from '../../formats/patterns';
import type { DecodeOptions } from '../files/decoding';
import { withPathContext } from '../files/path-errors';
import { readTextFile } from '../files/read-files';
import type { ModelRegistry } from '../models/model-registry';

export interface PatternOptions {
  readonly patterns?: readonly string[];
  /** May contain one file per language, such as `pt.txt`. */
  readonly patternDirectory?: string;
}

/** Returns the user's patterns, which take precedence, followed by the bundled ones for `language`. */
export function loadPatterns(
  { patterns = [], patternDirectory }: PatternOptions,
  language: string,
  { bundledDirectory }: ModelRegistry,
  options?: DecodeOptions,
): LexicalPattern[] {
  const findFile = (directory: string) => [join(directory, `${language}.txt`)].filter(existsSync);
  const readFile = (path: string, decodeOptions?: DecodeOptions) =>
    withPathContext(path, () => readPatterns(readTextFile(path, decodeOptions)));
  const userFiles = [...patterns, ...(patternDirectory ? findFile(patternDirectory) : [])];
  return [
    ...userFiles.flatMap((path) => readFile(path, options)),
    ...findFile(join(bundledDirectory, '..', 'patterns')).flatMap((path) => readFile(path)),
  ];
}
