import picomatch from 'picomatch';
import { contributes } from '../../../../package.json';
import { InputError } from '../../errors/input-error';
import { type BlockReader, MARKUPS } from '../../text/markup/registry';
import type { ProseBlock } from '../../text/prose-block';
import { globFiles } from '../files/read-files';

const PROSE_EXTENSIONS = Object.values(MARKUPS).flatMap(({ extensions }) => extensions);

/** The files whose text is prose in some markup. */
export const PROSE_FILE_GLOB = `**/*.{${PROSE_EXTENSIONS.join()}}`;
/** Only `analyze` reads notebooks, since other subcommands report positions in the file. */
export const PROSE_OR_NOTEBOOK_GLOB = `**/*.{${PROSE_EXTENSIONS.join()},ipynb}`;

/** Files that an editor opens as text although they are not prose. */
export const NON_PROSE_GLOBS: readonly string[] =
  contributes.configuration.properties['discourse.files.exclude'].default;

/** Skips hidden files and directories, such as `.ipynb_checkpoints`. */
export function listProseFiles(directory: string, glob = PROSE_FILE_GLOB): string[] {
  return globFiles(directory, glob, NON_PROSE_GLOBS);
}

/** A pattern without a leading slash matches at any depth, as in `.gitignore`. */
export function compileGlobs(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns
    .filter(Boolean)
    .map((pattern) => (pattern.startsWith('/') ? pattern : `**/${pattern}`));
  return picomatch(globs, { dot: true, nocase: true });
}

export function matchesAnyGlob(path: string, patterns: readonly string[]): boolean {
  return compileGlobs(patterns)(path);
}

/** Each limit admits a million words. Memory grows with the token and paragraph counts, not only the length. */
const SIZE_LIMITS = { characters: 12_000_000, tokens: 2_500_000, paragraphs: 200_000 };

function assertWithinLimit(quantity: keyof typeof SIZE_LIMITS, count: number): void {
  if (count <= SIZE_LIMITS[quantity]) return;
  throw new InputError(`the text is longer than ${SIZE_LIMITS[quantity].toLocaleString('en')} ${quantity}`);
}

export function readBlocksWithinLimits(text: string, readBlocks: BlockReader): ProseBlock[] {
  assertWithinLimit('characters', text.length);
  if (text.length > SIZE_LIMITS.tokens) assertWithinLimit('tokens', countTokens(text));
  const blocks = readBlocks(text);
  assertWithinLimit('paragraphs', blocks.length);
  return blocks;
}

function countTokens(text: string): number {
  const token = /[\p{L}\p{N}\p{M}]+|\S/gu;
  let count = 0;
  while (count <= SIZE_LIMITS.tokens && token.test(text)) count++;
  return count;
}
