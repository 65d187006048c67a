import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { LENS_EXTENSION } from '../../formats/lens/parser';

/** A document's URI scheme, and its file system path or its path within that scheme. */
export interface DocumentLocation {
  readonly scheme: string;
  readonly path: string;
}

const getSchemeDirectory = (scheme: string) => `_${scheme}_`;
const percentEncode = (text: string) =>
  Array.from(text, (character) => `%${character.charCodeAt(0).toString(16)}`).join('');

/** The annotation files of one annotator in a workspace, one for each document, in a tree that mirrors the documents'. */
export class AnnotationPaths {
  /** `localDirectory` has the state that is never shared. `annotator` is undefined for annotations without a name. */
  constructor(
    readonly directory: string,
    readonly localDirectory: string,
    private readonly root: string | undefined,
    readonly annotator?: string,
  ) {}

  getAnnotationPath(document: DocumentLocation): string {
    return this.getMirrorPath(document) + LENS_EXTENSION;
  }

  /** Maps the path of a file or directory into the annotations directory. */
  getMirrorPath({ scheme, path }: DocumentLocation): string {
    const relativePath = scheme === 'file' && this.root !== undefined && getContainedPath(this.root, path);
    // Escaped so that a directory such as `_drafts_` is not mistaken for a scheme directory.
    if (relativePath) {
      return join(this.directory, relativePath.replace(/^_(?=[^\\/]*_(?:[\\/]|$))/, percentEncode));
    }
    const segments = path
      .split(/[\\/]/)
      .map((segment) => segment.replace(/^\.\.$|[<>:"|?*%]/g, percentEncode));
    return join(this.directory, getSchemeDirectory(scheme), ...segments);
  }

  /** The inverse of `getAnnotationPath`. Returns undefined for a document that is not a file, such as an untitled one. */
  getDocumentPath(annotationPath: string): string | undefined {
    const [first, ...rest] = relative(this.directory, annotationPath)
      .slice(0, -LENS_EXTENSION.length)
      .split(sep);
    if (first === getSchemeDirectory('file')) {
      const path = decodeURIComponent(rest.join(sep).replace(/%(?![0-7][0-9a-f])/g, '%25'));
      return isAbsolute(path) ? path : sep + path;
    }
    if (this.root === undefined || /^_.*_$/.test(first)) return undefined;
    return join(this.root, first.replace(/^%5f/, '_'), ...rest);
  }
}

export function listLensFiles(directory: string): string[] {
  return existsSync(directory)
    ? globSync(`**/*${LENS_EXTENSION}`, { cwd: directory, dot: true })
        .sort()
        .map((file) => join(directory, file))
    : [];
}

/** Returns `path` relative to `root`, or undefined if it is outside. */
export function getContainedPath(root: string, path: string): string | undefined {
  const relativePath = relative(root, path);
  return isAbsolute(relativePath) || relativePath.split(sep)[0] === '..' ? undefined : relativePath;
}
