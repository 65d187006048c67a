// Resolves the files that a LaTeX document includes. The caller provides the file access.

import { LatexBlockScanner } from './latex-blocks';
import { findDefinitions } from './latex-definitions';
import { createMacroTable } from './latex-macros';

/**
 * Returns a file's text, or undefined if it is unavailable. `path` is normalised, uses `/`, is relative to
 * the document's directory, and may start with `../`.
 */
export type ReadLatexFile = (path: string) => string | undefined;

export interface LatexFile {
  readonly path: string;
  readonly text: string;
}

/** A file, and the directories in which its includes are looked up, in order. */
interface IncludedFile extends LatexFile {
  readonly searchDirectories: readonly string[];
}

/** TeX's own limit is 15 open files. It also ends a cycle through symbolic links. */
const MAX_INCLUDE_DEPTH = 15;
const INCLUDE_PATTERN = String.raw`\\(?<command>input|include|subfile|(?:sub)?import|usepackage|RequirePackage)(?![a-zA-Z])\*? *(?:\[[^[\]]{0,500}\] *)?(?:(?<=import\*? ?)\{(?<directory>[^{}\n]*)\} *)?(?:\{(?<name>[^{}]*)\}|(?<=input +)(?<unbracedName>[\w./-]+))`;
const INCLUDE = new RegExp(INCLUDE_PATTERN, 'y');
const PREAMBLE_TOKEN = new RegExp(
  String.raw`%.*|\\[\\%]|(?<bodyStart>\\begin *\{document\})|${INCLUDE_PATTERN}`,
  'g',
);
const ROOT_REFERENCE =
  /^\ufeff?[ \t]*(?:% *!\s?TeX +root *= *(\S.*)|\\documentclass\[([^[\]\n]+)\]\{subfiles\})/im;
/** Editors read the `% !TeX root` comment only near the start of a file. */
const ROOT_REFERENCE_MAX_OFFSET = 2_000;
/** An absolute path, or one that a macro or a shell command would compute. */
const UNRESOLVABLE_NAME = /^(?:[/~|]|[a-zA-Z]:)|[\\#]/;

/** The source of the files that the preamble includes, and of the root file's preamble if `text` names one. */
export function loadLatexPreamble(text: string, readFile: ReadLatexFile): string {
  const resolver = new IncludeResolver(readFile);
  const sources: string[] = [];
  const visitPreamble = (file: IncludedFile, depth: number) => {
    let preambleEnd = file.text.length;
    for (const { groups = {}, index } of file.text.matchAll(PREAMBLE_TOKEN)) {
      if (groups.bodyStart) {
        preambleEnd = index;
        break;
      }
      if (!groups.command || depth === MAX_INCLUDE_DEPTH) continue;
      for (const included of resolver.resolveCommand(groups, file)) visitPreamble(included, depth + 1);
    }
    if (depth > 0) sources.push(file.text.slice(0, preambleEnd));
  };
  const root = resolver.resolveRoot(text);
  if (root) visitPreamble(root, 1);
  visitPreamble({ path: '', text, searchDirectories: getSearchDirectories(root) }, 0);
  return sources.join('\n\n');
}

/**
 * The files that the running text includes, depth first, each once. A file that is included inside a table,
 * a figure or a comment is not prose, and is not listed.
 */
export function listLatexIncludes(
  text: string,
  readFile: ReadLatexFile,
): { files: LatexFile[]; missingPaths: string[] } {
  const macros = createMacroTable(findDefinitions(`${loadLatexPreamble(text, readFile)}\n\n${text}`));
  const resolver = new IncludeResolver(readFile);
  const files: LatexFile[] = [];
  const visitBody = (file: IncludedFile, depth: number) => {
    const scanner = new LatexBlockScanner(file.text, macros);
    scanner.scan();
    for (const offset of depth < MAX_INCLUDE_DEPTH ? scanner.includeOffsets : []) {
      INCLUDE.lastIndex = offset;
      const groups = INCLUDE.exec(file.text)?.groups;
      for (const included of groups ? resolver.resolveCommand(groups, file) : []) {
        // A file with the document's own text is the document, reached through a cycle.
        if (included.text === text) continue;
        files.push({ path: included.path, text: included.text });
        visitBody(included, depth + 1);
      }
    }
  };
  const root = new IncludeResolver(readFile).resolveRoot(text);
  visitBody({ path: '', text, searchDirectories: getSearchDirectories(root) }, 0);
  return { files, missingPaths: [...resolver.missingPaths] };
}

/** TeX resolves a path from the root file's directory. */
function getSearchDirectories(root: IncludedFile | undefined): string[] {
  return [...(root?.searchDirectories ?? []), ''];
}

/** Reads each file once. */
class IncludeResolver {
  readonly missingPaths = new Set<string>();
  private readonly visitedPaths = new Set<string>();

  constructor(private readonly readFile: ReadLatexFile) {}

  resolveRoot(text: string): IncludedFile | undefined {
    const match = ROOT_REFERENCE.exec(text.slice(0, ROOT_REFERENCE_MAX_OFFSET));
    const file = match && this.resolveName(match.at(1) ?? match[2], '.tex', ['']);
    return file ? { ...file, searchDirectories: [joinPath(file.path, '..')] } : undefined;
  }

  /** Yields the unvisited files that a match of `INCLUDE_PATTERN` in `parent` names. */
  *resolveCommand(groups: Partial<Record<string, string>>, parent: IncludedFile): Generator<IncludedFile> {
    const { command = '', directory, unbracedName = '', name = unbracedName } = groups;
    const isPackage = /package/i.test(command);
    for (const fileName of isPackage ? name.split(',') : [name]) {
      const path = directory ? `${directory}/${fileName}` : fileName;
      const file = this.resolveName(path, isPackage ? '.sty' : '.tex', parent.searchDirectories);
      if (!file) continue;
      // `\import` and `\subfile` make the file's own directory the first to be searched.
      const ownDirectories = /import|subfile/.test(command) ? [joinPath(file.path, '..')] : [];
      yield { ...file, searchDirectories: [...ownDirectories, ...parent.searchDirectories] };
    }
  }

  private resolveName(
    rawName: string,
    extension: string,
    directories: readonly string[],
  ): LatexFile | undefined {
    const name = rawName.replaceAll('"', '').trim();
    if (!name) return undefined;
    const fileNames = name.endsWith(extension) ? [name] : [name + extension];
    if (extension === '.tex' && /\.(?!tex$)\w+$/.test(name)) fileNames.push(name);
    const paths = UNRESOLVABLE_NAME.test(name)
      ? []
      : directories.flatMap((directory) => fileNames.map((fileName) => joinPath(directory, fileName)));
    for (const path of paths) {
      if (this.visitedPaths.has(path)) return undefined;
      const text = this.readFile(path);
      if (text === undefined) continue;
      this.visitedPaths.add(path);
      return { path, text };
    }
    this.missingPaths.add(paths.at(0) ?? name);
    return undefined;
  }
}

function joinPath(directory: string, path: string): string {
  const segments: string[] = [];
  for (const segment of `${directory}/${path}`.split('/')) {
    if (segment === '..' && (segments.at(-1) ?? '..') !== '..') segments.pop();
    else if (segment && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}
