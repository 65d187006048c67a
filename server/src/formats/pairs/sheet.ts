import { CsvError, type Options, parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { greatest, mode } from 'd3-array';
import { collapseWhitespace } from '../lines';
import { isHeaderRow } from './sheet-header';

export interface SheetRow {
  /** The 1-based line on which the row starts. */
  readonly line: number;
  readonly cells: readonly string[];
  /** Set if the row cannot be split into cells. */
  readonly error?: string;
}

/** TSV is often written without quoting, in which case a quotation mark is literal text. */
const DIALECTS: readonly Options[] = [
  { delimiter: '\t' },
  { delimiter: '\t', quote: false },
  { delimiter: ';' },
  { delimiter: ',' },
];
const SAMPLE_LENGTH = 50_000;

/** Matches a cell that a spreadsheet evaluates as a formula, or one that is already escaped with apostrophes. */
const FORMULA_PATTERN = /^'*[=+\-@＝＋－＠]/;

export function escapeFormula(cell: string): string {
  return FORMULA_PATTERN.test(cell) ? `'${cell}` : cell;
}

/** Excel decodes a file as UTF-8 only if it has a byte-order mark. */
export function writeSheet(rows: string[][]): string {
  // Quoting keeps a spreadsheet with a semicolon delimiter from starting a cell, or a formula, inside a text.
  return stringify(rows, { bom: true, quoted_match: /;/ });
}

const normalizeLineEndings = (content: string) => content.replace(/\r\n?/g, '\n');

function getParserOptions(dialect: Options): Options {
  // Hand-written CSV often has a space after the delimiter.
  return {
    ...dialect,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    ltrim: dialect.delimiter !== '\t',
  };
}

function normalizeCell(rawCell: string): string {
  const cell = collapseWhitespace(rawCell);
  return (FORMULA_PATTERN.test(cell) ? cell.replace(/^'/, '') : cell).normalize();
}

/** Parses rows for dialect and format detection, which ignores line numbers and damaged rows. */
function sampleRows(content: string, dialect: Options): SheetRow[] {
  const records = parse(normalizeLineEndings(content), {
    ...getParserOptions(dialect),
    skip_records_with_error: true,
  });
  return records.map((record, index) => ({ line: index + 1, cells: record.map(normalizeCell) }));
}

/** Parses a prefix of `content` in the dialect that yields a header, or else the most rows of equal width. */
export function sampleSheet(content: string): { dialect: Options; rows: SheetRow[] } {
  return selectDialect(content.slice(0, SAMPLE_LENGTH), DIALECTS);
}

/** The delimiter is detected from a prefix, and quoting from all of `content`: a quotation mark may occur late. */
function detectDialect(content: string): Options {
  const { delimiter } = sampleSheet(content).dialect;
  const candidates = DIALECTS.filter((dialect) => dialect.delimiter === delimiter);
  return candidates.length > 1 && content.includes('"')
    ? selectDialect(content, candidates).dialect
    : candidates[0];
}

function selectDialect(content: string, dialects: readonly Options[]) {
  const samples = dialects.map((dialect) => {
    const rows = sampleRows(content, dialect);
    const widths = rows.map(({ cells }) => cells.length).filter((width) => width >= 3);
    const modalWidth = mode(widths);
    const score =
      widths.filter((width) => width === modalWidth).length + (rows.some(isHeaderRow) ? content.length : 0);
    return { dialect, rows, score };
  });
  return greatest(samples, ({ score }) => score) ?? samples[0];
}

/** Parses CSV or TSV. Rows with fewer than two non-empty cells, such as titles and notes, are omitted. */
export function readSheet(content: string): SheetRow[] {
  const options = getParserOptions(detectDialect(content));
  const bytes = Buffer.from(normalizeLineEndings(content));
  const rows: SheetRow[] = [];
  let [offset, line] = [0, 1];
  while (offset < bytes.length) {
    const [startOffset, startLine] = [offset, line];
    try {
      parse(bytes.subarray(offset), {
        ...options,
        on_record: (record, info) => {
          const [endOffset, endLine] = [startOffset + info.bytes, startLine + info.lines];
          // An unclosed quotation mark pairs with one in a later row, which only strict parsing rejects.
          if (endLine > line + 1) {
            parse(bytes.subarray(offset, endOffset), { ...options, relax_quotes: false });
          }
          rows.push({ line, cells: record.map(normalizeCell) });
          [offset, line] = [endOffset, endLine];
          return null;
        },
      });
      break;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      rows.push({ line: line++, cells: [], error: 'unclosed quotation mark at the start of a cell' });
      offset = bytes.indexOf('\n', offset) + 1 || bytes.length;
    }
  }
  return rows.filter((row) => row.error ?? countNonEmptyCells(row) > 1);
}

export function countNonEmptyCells({ cells }: SheetRow): number {
  return cells.filter(Boolean).length;
}
