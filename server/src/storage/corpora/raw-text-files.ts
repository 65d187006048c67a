import { existsSync } from 'node:fs';
import { dirname, extname, join, parse, relative, resolve, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { isDirectoryOnDisk } from '../files/read-files';

const TEXT_EXTENSIONS = ['.txt', '', '.raw'];
/** Annotations may be in sections, as in `gold/00/`. */
const MAX_SIBLING_DEPTH = 2;

/** Returns the candidates for the raw text of a stand-off annotation file, most likely first. */
export function findRawTextFiles(
  annotationPath: string,
  isAnnotationFile: (file: string) => boolean,
): string[] {
  const file = resolve(annotationPath);
  const { base, name } = parse(file);
  const names = [
    ...(extname(file) ? TEXT_EXTENSIONS.map((extension) => name + extension) : []),
    base,
    `${base}.txt`,
  ];
  const findCandidates = (directories: Iterable<string>) =>
    [
      ...new Set([...directories].flatMap((directory) => names.map((fileName) => join(directory, fileName)))),
    ].filter(
      (path) => path !== file && existsSync(path) && !isDirectoryOnDisk(path) && !isAnnotationFile(path),
    );
  // If the conventional file no longer matches the offsets, one of the same name elsewhere matches only by chance.
  const conventionalFiles = findCandidates(listConventionalDirectories(dirname(file)));
  return conventionalFiles.length > 0
    ? conventionalFiles
    : findCandidates(listSiblingDirectories(dirname(file)));
}

function* listConventionalDirectories(directory: string): Generator<string> {
  yield directory;
  // The PDTB Annotator keeps texts in a tree called `raw`, beside the tree of annotations.
  const parts = directory.split(sep);
  for (let level = parts.length - 1; level > 0; level--) yield parts.with(level, 'raw').join(sep);
  yield join(directory, 'raw');
}

function* listSiblingDirectories(directory: string): Generator<string> {
  for (
    let level = 0, ancestor = directory;
    level < MAX_SIBLING_DEPTH;
    level++, ancestor = dirname(ancestor)
  ) {
    const parent = dirname(ancestor);
    const siblings = globSync('*', {
      cwd: parent,
      onlyDirectories: true,
      expandDirectories: false,
      deep: 0,
    }).sort();
    for (const sibling of siblings) yield join(parent, sibling, relative(ancestor, directory));
  }
}
