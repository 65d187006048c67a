// Reads a user's own segmentation: one unit a line, or any corpus format that has units.
import { parse, resolve } from 'node:path';
import { group } from 'd3-array';
import type { GivenUnit } from '../../annotations/given-units';
import { InputError } from '../../errors/input-error';
import { splitNumberedLines } from '../../formats/lines';
import { removeWhitespace } from '../../text/alignment';
import { isCorpusFile, readCorpusFile } from '../corpora/corpus-file';
import { globFiles, isDirectoryOnDisk, readTextFile } from '../files/read-files';

export interface SegmentedText {
  readonly name: string;
  /** For a file of lines, its content with spaces for the line breaks inside a paragraph. */
  readonly text: string;
  readonly tokenised?: boolean;
  /** Not empty. */
  readonly units: readonly GivenUnit[];
}

export interface UnitFileOptions {
  readonly encoding?: string;
  readonly onWarning: (message: string) => void;
}

/** Returns the files of a directory, or else `path` itself. */
export function listUnitFiles(path: string): string[] {
  const files = isDirectoryOnDisk(path) ? globFiles(path) : [path];
  if (files.length === 0) throw new InputError(`${path}: this directory has no files`);
  return files;
}

/** Returns at least one text, or throws an `InputError`. */
export function readUnitFile(path: string, options: UnitFileOptions): SegmentedText[] {
  const texts = isCorpusFile(path) ? readCorpusUnits(path, options) : [readLineUnits(path, options)];
  const segmented = texts.filter(({ units }) => units.length > 0);
  if (segmented.length === 0) throw new InputError(`${path}: this file has no units`);
  return segmented;
}

function readLineUnits(path: string, options: UnitFileOptions): SegmentedText {
  const content = readTextFile(path, options);
  const units = splitNumberedLines(content)
    .filter(({ text }) => text.trim())
    .map(({ number, text }) => ({ text, location: `${path}:${number}` }));
  const text = content.replace(/\s+/g, (gap) =>
    splitNumberedLines(gap).length === 2 ? ' '.repeat(gap.length) : gap,
  );
  return { name: parse(path).name, text, units };
}

function readCorpusUnits(path: string, { encoding, onWarning }: UnitFileOptions): SegmentedText[] {
  const { documents, warnings, maskedMessages } = readCorpusFile(path, encoding);
  for (const message of [...warnings, ...maskedMessages.values()]) onWarning(message);
  return documents.map(({ name, text, tokenised, units = [] }) => ({
    name,
    text,
    tokenised,
    // Text between two units belongs to the first.
    units: units
      .map(({ start }, index) => ({
        text: text.slice(index === 0 ? 0 : start, units.at(index + 1)?.start),
        location: `${path}: ${documents.length > 1 ? `${name}, ` : ''}unit ${index + 1}`,
      }))
      .filter((unit) => unit.text.trim()),
  }));
}

/** Finds the units of many documents in one file or directory, which it reads once. */
export class UnitIndex {
  private readonly filesByName: ReadonlyMap<string, string[]> | undefined;
  private lastRead: { path: string; texts: SegmentedText[] } | undefined;

  constructor(readonly path: string) {
    this.filesByName = isDirectoryOnDisk(path) ? group(listUnitFiles(path), getBaseName) : undefined;
  }

  /** In a directory, the file has the document's base name. In a file of several texts, name or text must be equal. */
  findUnits(documentPath: string, text: string, options: UnitFileOptions): readonly GivenUnit[] {
    const path = this.findFile(documentPath);
    if (this.lastRead?.path !== path) this.lastRead = { path, texts: readUnitFile(path, options) };
    const { texts } = this.lastRead;
    const { name } = parse(documentPath);
    const characters = removeWhitespace(text);
    const match =
      texts.find((candidate) => texts.length === 1 || candidate.name === name) ??
      texts.find((candidate) => removeWhitespace(candidate.text) === characters);
    if (match) return match.units;
    throw new InputError(
      `${path}: none of its ${texts.length} documents has the name or text of ${documentPath}`,
    );
  }

  private findFile(documentPath: string): string {
    if (!this.filesByName) return this.path;
    const name = getBaseName(documentPath);
    const candidates = (this.filesByName.get(name) ?? []).filter(
      (file) => resolve(file) !== resolve(documentPath),
    );
    if (candidates.length === 1) return candidates[0];
    throw new InputError(
      `${documentPath}: expected one file named ${name}.* in ${this.path}, got ${candidates.join(', ') || 'none'}`,
    );
  }
}

/** `a.txt`, `a.rs3` and `a.txt.lens` have the same base name. */
function getBaseName(path: string): string {
  return parse(path.replace(/(?<=\.(?:txt|md|tex|typ|rst))\.\w+$/i, '')).name;
}
