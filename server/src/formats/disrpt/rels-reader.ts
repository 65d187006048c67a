import { least } from 'd3-array';
import { getDisrptClass } from '../../discourse/labels';
import type { ExcerptPair, PairSet, SenseType, SentenceExcerpt } from '../../discourse/types';
import type { Range } from '../../text/range';
import { FormatError } from '../format-error';
import { createSpellingNormalizer } from '../label-spelling';
import { collapseWhitespace, joinLines, type NumberedLine, splitNumberedLines } from '../lines';
import { areMostlyPdtbSenses, parseSenseType } from '../pdtb/senses';
import { readRows, throwRowError } from '../row-errors';
import { createSourceData } from '../source-records';
import { isCorpusLabel } from './corpus-labels';

export interface RelsRow {
  readonly line: number;
  /** The row as the file has it. */
  readonly text: string;
  readonly document: string;
  readonly pair: ExcerptPair;
  /** The `label` column, in lower case. */
  readonly label: string;
  /** The `orig_label` column, if present and not empty. */
  readonly ownLabel?: string;
  /** The `rel_type` column, if present and valid. */
  readonly type?: SenseType;
}

export interface RelsTable {
  readonly header: string;
  /** The index of the `label` column. */
  readonly labelIndex: number;
  /** The editions up to 2023 have no `rel_type` column. */
  readonly hasTypeColumn: boolean;
  readonly rows: readonly RelsRow[];
}

const REQUIRED_COLUMNS = [
  'doc',
  'unit1_toks',
  'unit2_toks',
  'unit1_txt',
  'unit2_txt',
  's1_toks',
  's2_toks',
  'unit1_sent',
  'unit2_sent',
  'dir',
  'label',
] as const;
type RequiredCells = Record<(typeof REQUIRED_COLUMNS)[number], string>;

export const DISCONTINUITY_MARKER = '<*>';
const HEADER_PATTERN = /(?:^|\t)[ "]*unit1_toks[ "]*\t/im;
const TOKEN_NUMBERS_PATTERN = /^\d+(?:[-,]\d+)*$/;

export function looksLikeRels(content: string): boolean {
  return HEADER_PATTERN.test(content);
}

/** DISRPT names its files `language.framework.corpus_part`. */
export function isPdtbFileName(name: string): boolean {
  return /(?:^|\.)pdtb(?:\.|$)/i.test(name);
}

/** Reads the rows that have a label. The labels of an edition before 2025 are mapped to DISRPT classes. */
export function readLabelledRels(content: string, name: string, onRowError = throwRowError): PairSet {
  const { header, hasTypeColumn, rows: allRows } = readRels(content, onRowError);
  if (!allRows.some(({ label }) => hasValue(label))) throw new FormatError('no row has a label');
  const labelledRows = readRows(allRows, requireLabel, onRowError);
  const hasCorpusLabels = !hasTypeColumn || labelledRows.some(({ label }) => isCorpusLabel(label));
  const rows = hasCorpusLabels ? labelledRows.map(mapLabelToClass) : labelledRows;
  const ownLabels = rows.map(({ ownLabel = '' }) => ownLabel);
  const normalizeSpelling = createSpellingNormalizer(ownLabels);
  return {
    task: isPdtbFileName(name) || areMostlyPdtbSenses(ownLabels) ? 'senses' : 'relations',
    byClass: true,
    rows: rows.map(({ document, pair, label, ownLabel, type }) => ({
      document,
      pair,
      label,
      ...(ownLabel && { ownLabel: normalizeSpelling(ownLabel) }),
      ...(type && { type }),
    })),
    formatData: createSourceData('rels', joinLines([header, ...rows.map(({ text }) => text)])),
  };
}

const hasValue = (cell: string | undefined) => !!cell && cell !== '_';

function requireLabel(row: RelsRow): RelsRow {
  if (hasValue(row.label)) return row;
  throw new FormatError('label is empty', row.line);
}

/** `orig_label` decides, since one label of 2023, such as `joint`, may span several classes. */
function mapLabelToClass(row: RelsRow): RelsRow {
  const { label, ownLabel } = row;
  // An `orig_label` that lists several senses does not say which one `label` was derived from.
  const ownClass = ownLabel && !/[;,]/.test(ownLabel) ? getDisrptClass(ownLabel) : null;
  return {
    ...row,
    label: ownClass ?? getDisrptClass(label) ?? label,
    ownLabel: ownLabel ?? (isCorpusLabel(label) ? label : undefined),
  };
}

/** Reads a DISRPT `.rels` file. Title rows above its header are skipped. */
export function readRels(content: string, onRowError = throwRowError): RelsTable {
  const allLines = splitNumberedLines(content).filter(({ text }) => text.trim());
  const lines = allLines.slice(
    Math.max(
      0,
      allLines.findIndex(({ text }) => HEADER_PATTERN.test(text)),
    ),
  );
  const header = lines.at(0)?.text ?? '';
  const quotesEveryCell = header.startsWith('"');
  const splitCells = (text: string) =>
    text.split('\t').map((cell) => collapseWhitespace(unquoteCell(cell, quotesEveryCell)).normalize());
  const columnNames = splitCells(header.trimEnd().toLowerCase());
  const missingColumns = REQUIRED_COLUMNS.filter((name) => !columnNames.includes(name));
  if (missingColumns.length > 0) {
    throw new FormatError(
      `expected a tab-separated header with ${missingColumns.join(', ')}`,
      lines.at(0)?.number,
    );
  }
  // Concatenated files repeat the header.
  const dataLines = lines.filter(({ text }) => text.trim() !== header.trim());
  return {
    header,
    labelIndex: columnNames.indexOf('label'),
    hasTypeColumn: columnNames.includes('rel_type'),
    rows: readRows(dataLines, (line) => readRow(line, splitCells(line.text), columnNames), onRowError),
  };
}

/** DISRPT never quotes, so `" Go "` is text. A spreadsheet program quotes such a cell and doubles its quotation marks. */
function unquoteCell(cell: string, quotesEveryCell: boolean): string {
  if (cell.length < 2 || !cell.startsWith('"') || !cell.endsWith('"')) return cell;
  const pieces = cell.slice(1, -1).split('""');
  const isQuoted = (quotesEveryCell || pieces.length > 1) && pieces.every((piece) => !piece.includes('"'));
  return isQuoted ? pieces.join('"') : cell;
}

function readRow(
  { number, text }: NumberedLine,
  cells: readonly string[],
  columnNames: readonly string[],
): RelsRow {
  if (cells.length < columnNames.length || cells.slice(columnNames.length).some(Boolean)) {
    throw new FormatError(`expected ${columnNames.length} columns, but found ${cells.length}`, number);
  }
  const row = Object.fromEntries(
    REQUIRED_COLUMNS.map((name) => [name, cells[columnNames.indexOf(name)]]),
  ) as RequiredCells;
  const ownLabel = cells[columnNames.indexOf('orig_label')];
  const type = parseSenseType(cells[columnNames.indexOf('rel_type')] ?? '');
  return {
    line: number,
    text,
    document: row.doc,
    pair: readPair(row, number),
    label: row.label.toLowerCase(),
    ...(hasValue(ownLabel) && { ownLabel }),
    ...(type && { type }),
  };
}

function readPair(row: RequiredCells, line: number): ExcerptPair {
  if (hasValue(row.dir) && row.dir !== '1>2' && row.dir !== '1<2') {
    throw new FormatError(`dir is "${row.dir}", not 1>2 or 1<2`, line);
  }
  const [left, right] = [readArgument(row, 1, line), readArgument(row, 2, line)];
  const hasSentenceNumbers = left.sentenceNumbers.length > 0 && right.sentenceNumbers.length > 0;
  return {
    left: left.excerpt,
    right: right.excerpt,
    sameSentence: hasSentenceNumbers
      ? row.s1_toks === row.s2_toks
      : left.excerpt.sentence === right.excerpt.sentence,
    tokensBetweenSentences: hasSentenceNumbers
      ? Math.max(0, right.sentenceNumbers[0] - left.sentenceNumbers[left.sentenceNumbers.length - 1] - 1)
      : 0,
    leftIsSatellite: hasValue(row.dir) ? row.dir === '1>2' : undefined,
  };
}

function readArgument(
  row: RequiredCells,
  side: 1 | 2,
  line: number,
): { excerpt: SentenceExcerpt; sentenceNumbers: number[] } {
  const parseNumbers = (column: keyof RequiredCells) => {
    if (!hasValue(row[column])) return [];
    if (TOKEN_NUMBERS_PATTERN.test(row[column])) return row[column].split(/[-,]/).map(Number);
    throw new FormatError(`${column} is "${row[column]}", not token numbers such as 4-9,12`, line);
  };
  const [numbers, sentenceNumbers] = [parseNumbers(`unit${side}_toks`), parseNumbers(`s${side}_toks`)];
  const text = row[`unit${side}_txt`];
  // With token numbers, an underscore is a masked word.
  if (!text || (text === '_' && numbers.length === 0)) {
    throw new FormatError(`unit${side}_txt is empty`, line);
  }
  const tokensBefore = numbers[0] - sentenceNumbers[0] || 0;
  return { excerpt: locateExcerpt(text, row[`unit${side}_sent`], tokensBefore), sentenceNumbers };
}

/** Locates an argument in its sentence by its text. `tokensBefore` only disambiguates repeated matches. */
function locateExcerpt(argumentText: string, sentence: string, tokensBefore: number): SentenceExcerpt {
  const pieces = argumentText
    .split(DISCONTINUITY_MARKER)
    .map((piece) => piece.trim())
    .filter(Boolean);
  const ranges: Range[] = [];
  let expectedOffset = sentence.split(' ', Math.max(0, tokensBefore)).join(' ').length;
  for (const piece of pieces) {
    const starts = findOccurrences(sentence, piece, ranges.at(-1)?.end ?? 0);
    const start = least(starts, (offset) => Math.abs(offset - expectedOffset));
    if (start === undefined) break;
    ranges.push({ start, end: (expectedOffset = start + piece.length) });
  }
  return ranges.length > 0
    ? { sentence, ranges }
    : { sentence: argumentText, ranges: [{ start: 0, end: argumentText.length }] };
}

function findOccurrences(text: string, piece: string, startOffset: number): number[] {
  const starts: number[] = [];
  for (let offset = text.indexOf(piece, startOffset); offset >= 0; offset = text.indexOf(piece, offset + 1)) {
    starts.push(offset);
  }
  return starts;
}
