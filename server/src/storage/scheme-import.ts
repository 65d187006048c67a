import { extname } from 'node:path';
import type { LabelScheme } from '../discourse/scheme/scheme';
import { createSchemeFromUsage } from '../discourse/scheme/scheme-building';
import { InputError } from '../errors/input-error';
import { listLabelUsage, readHeaderRelations } from '../formats/scheme/label-usage';
import { readCorpus } from './corpora/corpus';
import { withPathContext } from './files/path-errors';
import { isDirectoryOnDisk, readTextFile } from './files/read-files';

/** RSTTool keeps a relation set in a `.rel` file, which has the header of an `.rs3` file. */
const HEADER_EXTENSIONS = new Set(['.rs3', '.rs4', '.rel']);

/** Returns the labels that the corpora at `paths` use, and the relations that their headers declare. */
export function importScheme(paths: readonly string[], encoding?: string): LabelScheme {
  const hasHeader = (path: string) => HEADER_EXTENSIONS.has(extname(path).toLowerCase());
  const readFile = (path: string) => readTextFile(path, { encoding });
  const templatePaths = paths.filter(
    (path) => !isDirectoryOnDisk(path) && hasHeader(path) && !/<segment\b/i.test(readFile(path)),
  );
  const corpus = readCorpus(
    paths.filter((path) => !templatePaths.includes(path)),
    { merge: false, encoding },
  );
  // A scheme without the labels of an unreadable file would later reject them.
  if (corpus.problems.length > 0) throw new InputError(corpus.problems.join('\n'));
  const declared = [...templatePaths, ...corpus.inputPaths.filter(hasHeader)].flatMap((path) =>
    withPathContext(path, () => readHeaderRelations(readFile(path))),
  );
  const { relations, senses } = listLabelUsage(corpus);
  const scheme = createSchemeFromUsage({ relations: [...declared, ...relations], senses });
  if (!scheme.relations && !scheme.senses) {
    throw new InputError(`${paths.join(', ')}: found no relations or senses`);
  }
  return scheme;
}
