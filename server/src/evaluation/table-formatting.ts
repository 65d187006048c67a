import { markdownTable } from 'markdown-table';
import type { OutputFile } from '../formats/format';
import { collapseWhitespace } from '../formats/lines';
import { escapeMarkdown } from '../formats/markdown';
import { escapeFormula, writeSheet } from '../formats/pairs/sheet';
import { createScoreCell, type ResultTable, type TableCell, type TableReport } from './result-table';

/** A table with a cell this long is not padded, because the cell would widen every row. */
const UNPADDED_CELL_LENGTH = 80;

/** Formats without a negative zero. */
const formatDecimal = (value: number, decimalCount = 3) =>
  value.toFixed(decimalCount).replace(/^-(?=0\.0+$)/, '');
const escapeMarkdownCell = (text: string) => escapeMarkdown(collapseWhitespace(text));
const escapeCsvCell = (text: string) => escapeFormula(collapseWhitespace(text));
const getMargin = (cell: TableCell) => (typeof cell === 'object' ? cell.margin : undefined);

export function formatTablesAsMarkdown({ tables, notes }: TableReport): string {
  const sections = tables.flatMap(({ title, caption, columns, rows }) => [
    `## ${title}`,
    ...(caption ? [caption] : []),
    markdownTable([columns.map(escapeMarkdownCell), ...rows.map((row) => row.map(formatMarkdownCell))], {
      align: columns.map((_, column) => (rows.some((row) => typeof row[column] === 'string') ? 'l' : 'r')),
      alignDelimiters: rows
        .flat()
        .every((cell) => typeof cell !== 'string' || cell.length < UNPADDED_CELL_LENGTH),
    }),
  ]);
  const noteList = notes.map((note) => `- ${escapeMarkdownCell(note)}`).join('\n');
  return `${[...sections, ...(noteList ? ['## Notes', noteList] : [])].join('\n\n')}\n`;
}

/** Concatenates the tables, each preceded by its title and separated by an empty row. */
export function formatTablesAsCsv({ tables }: TableReport): string {
  if (tables.length === 1 && tables[0].isDataSet) return formatTableAsCsv(tables[0]);
  return writeSheet(tables.flatMap((table) => [[table.title], ...buildCsvRows(table), []]).slice(0, -1));
}

/** Creates `baseName.md` with the whole report, and one CSV file per table. */
export function createTableFiles(report: TableReport, baseName: string): OutputFile[] {
  return [
    { name: `${baseName}.md`, content: formatTablesAsMarkdown(report) },
    ...report.tables.map((table) => createCsvFile(table, baseName)),
  ];
}

export function createCsvFile(table: ResultTable, baseName: string): OutputFile {
  return { name: `${baseName}-${table.name}.csv`, content: formatTableAsCsv(table) };
}

/** Formats one table without its title, so that the first row is the header. */
function formatTableAsCsv(table: ResultTable): string {
  return writeSheet(buildCsvRows(table));
}

function formatMarkdownCell(cell: TableCell): string {
  if (typeof cell === 'string') return escapeMarkdownCell(cell);
  if (typeof cell !== 'object') return String(cell ?? '–');
  return (
    formatDecimal(cell.value, cell.decimalCount) +
    (cell.margin === undefined ? '' : ` ± ${formatDecimal(cell.margin, cell.decimalCount)}`)
  );
}

/** Puts margins in separate columns, so that spreadsheets parse every score as a number. */
function buildCsvRows({ columns, rows }: ResultTable): string[][] {
  const hasMargins = columns.map((_, column) => rows.some((row) => getMargin(row[column]) !== undefined));
  const expandCell = (cell: TableCell, column: number) =>
    (hasMargins[column] ? [cell, createScoreCell(getMargin(cell))] : [cell]).map(formatCsvCell);
  return [
    columns
      .flatMap((name, column) => (hasMargins[column] ? [name, `${name} margin`] : name))
      .map(escapeCsvCell),
    ...rows.map((row) => row.flatMap(expandCell)),
  ];
}

function formatCsvCell(cell: TableCell): string {
  if (typeof cell === 'string') return escapeCsvCell(cell);
  return typeof cell === 'object' ? formatDecimal(cell.value, cell.decimalCount) : String(cell ?? '');
}
