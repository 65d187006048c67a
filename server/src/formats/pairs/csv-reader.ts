import { groups, median, mode } from 'd3-array';
import { type LabelledPair, type PairSet, SENSELESS_TYPES } from '../../discourse/types';
import { FormatError } from '../format-error';
import { createSpellingNormalizer } from '../label-spelling';
import { readRows, type RowErrorListener } from '../row-errors';
import { endsWithTerminator } from '../tokens';
import {
  countCellWords,
  inferColumns,
  parseDirection,
  parseTypeCell,
  type ResolvedColumns,
} from './column-inference';
import { createExcerpts } from './excerpts';
import { areSenseLabels, expandSenseName } from './sense-names';
import { countNonEmptyCells, readSheet, sampleSheet, type SheetRow } from './sheet';
import { hasRequiredColumns, isHeaderRow, isSenseColumnName, validateTextOrder } from './sheet-header';

interface Table {
  readonly header: SheetRow | undefined;
  readonly columnCount: number;
  readonly columns: ResolvedColumns;
  readonly rows: readonly SheetRow[];
}

const MAX_TITLE_ROWS = 20;

/** Without a header only tab-separated content matches, since prose contains commas too. */
export function looksLikeCsv(prefix: string): boolean {
  const { dialect, rows } = sampleSheet(prefix);
  if (rows.slice(0, MAX_TITLE_ROWS).some(hasRequiredColumns)) return true;
  const nonEmptyRows = rows.filter((row) => countNonEmptyCells(row) > 0);
  const isPairRow = (row: SheetRow) =>
    countNonEmptyCells(row) >= 3 && row.cells.filter((cell) => countCellWords(cell) > 1).length >= 2;
  return dialect.delimiter === '\t' && nonEmptyRows.filter(isPairRow).length > nonEmptyRows.length / 2;
}

/** Whether the sheet has a header that names the texts or the label. */
export function namesPairColumns(prefix: string): boolean {
  return sampleSheet(prefix).rows.slice(0, MAX_TITLE_ROWS).some(isHeaderRow);
}

/** Reads rows of two texts and a label. Rows with an empty label are skipped. */
export function readCsv(content: string, name: string, onRowError: RowErrorListener): PairSet[] {
  const table = findTable(readSheet(content));
  const { header, columns, rows } = table;
  const entries = readRows(
    rows.filter((row) => findShapeError(row, table) ?? getLabel(row, columns)),
    (row) => ({ pair: readPair(row, table, name), taskName: getCell(row, columns.task).toLowerCase() }),
    onRowError,
  );
  if (entries.length === 0) throw new FormatError('no row has a label');
  const labels = entries.map(({ pair }) => pair.label);
  const normalizeSpelling = createSpellingNormalizer(labels);
  const hasPdtbColumn =
    columns.type !== undefined || (!!header && isSenseColumnName(getCell(header, columns.label)));
  const inferredTask = areSenseLabels(labels, hasPdtbColumn) ? 'senses' : 'relations';
  return groups(entries, ({ taskName }) =>
    taskName === 'relations' || taskName === 'senses' ? taskName : inferredTask,
  ).map(([task, taskEntries]) => ({
    task,
    byClass: false,
    rows: taskEntries.map(({ pair: { type, ...pair } }) => {
      const label = normalizeSpelling(pair.label);
      return task === 'senses'
        ? { ...pair, label: expandSenseName(label), ...(type && { type }) }
        : { ...pair, label };
    }),
  }));
}

function findTable(sheet: readonly SheetRow[]): Table {
  const namedHeader = sheet.slice(0, MAX_TITLE_ROWS).find(isHeaderRow);
  const firstRow = namedHeader ?? sheet.find((row) => countNonEmptyCells(row) >= 3);
  if (!firstRow) {
    throw new FormatError(
      sheet.at(0)?.error ?? 'expected two texts and a label, separated by commas, semicolons or tabs',
      sheet.at(0)?.line,
    );
  }
  // Concatenated sheets repeat the header.
  const followingRows = sheet.filter(
    ({ line, cells }) => line > firstRow.line && cells.join() !== namedHeader?.cells.join(),
  );
  const header = namedHeader ?? (isUnknownHeader(firstRow, followingRows) ? firstRow : undefined);
  const rows = header ? followingRows : sheet.filter(({ line, error }) => error ?? line >= firstRow.line);
  if (rows.length === 0) throw new FormatError('expected at least one row after the header', firstRow.line);
  const columnCount =
    header?.cells.length ??
    mode(
      rows.filter(({ error }) => !error),
      ({ cells }) => cells.length,
    );
  const intactRows = rows.filter((row) => !findShapeError(row, { columnCount }));
  if (intactRows.length === 0) {
    throw new FormatError(findShapeError(rows[0], { columnCount }) ?? '', rows[0].line);
  }
  const columns = inferColumns(header, intactRows);
  validateTextOrder(firstRow, columns);
  return { header, columnCount, columns, rows };
}

/** Returns a message if `row` has too many cells, or lacks one of the required `columns`. */
function findShapeError(
  { cells, error }: SheetRow,
  { columnCount, columns }: Pick<Table, 'columnCount'> & Partial<Table>,
): string | undefined {
  if (error) return error;
  const message = `expected ${columnCount} columns, but found ${cells.length}`;
  if (cells.slice(columnCount).some(Boolean)) return `${message}: quote any cell that contains the delimiter`;
  return columns && cells.length <= Math.max(columns.left, columns.right, columns.label)
    ? message
    : undefined;
}

function getCell({ cells }: SheetRow, column: number | undefined): string {
  return cells.at(column ?? Infinity) ?? '';
}

/** A type without senses, such as `EntRel`, is its own label. */
function getLabel(row: SheetRow, columns: ResolvedColumns): string {
  const type = parseTypeCell(getCell(row, columns.type));
  return getCell(row, columns.label) || (type && SENSELESS_TYPES.has(type) ? type : '');
}

/** A row is a header if its cells are short, unlike the following texts, and none recurs in its column. */
function isUnknownHeader({ cells }: SheetRow, followingRows: readonly SheetRow[]): boolean {
  const getMaxWordCount = (row: readonly string[]) =>
    row.reduce((maximum, cell) => Math.max(maximum, countCellWords(cell)), 0);
  return (
    followingRows.some((row) => row.cells.length >= cells.length) &&
    getMaxWordCount(cells) <= 2 &&
    (median(followingRows, (row) => getMaxWordCount(row.cells)) ?? 0) > 2 &&
    !cells.some(
      (cell, column) =>
        endsWithTerminator(cell) || (cell && followingRows.some((row) => row.cells[column] === cell)),
    )
  );
}

function readPair(row: SheetRow, table: Table, name: string): LabelledPair {
  const { line } = row;
  const { columns } = table;
  const shapeError = findShapeError(row, table);
  if (shapeError) throw new FormatError(shapeError, line);
  const [left, right] = [getCell(row, columns.left), getCell(row, columns.right)];
  if (!left || !right) throw new FormatError(`the ${left ? 'second' : 'first'} text is empty`, line);
  const directionCell = getCell(row, columns.nuclearity);
  const direction = parseDirection(directionCell);
  if (/[\p{L}\d\p{Sm}]/u.test(directionCell) && !direction) {
    throw new FormatError(`the nuclearity "${directionCell}" is not NS, SN or NN`, line);
  }
  const leftSentence = getCell(row, columns.leftSentence ?? columns.sentence);
  const rightSentence = getCell(row, columns.rightSentence ?? columns.sentence);
  return {
    // A row without a document name is its own document, so it can be held out individually.
    document: getCell(row, columns.document) || `${name}:${line}`,
    pair: {
      ...createExcerpts(left, right, leftSentence, rightSentence),
      tokensBetweenSentences: 0,
      leftIsSatellite: direction?.leftIsSatellite,
    },
    label: getLabel(row, columns),
    type: parseTypeCell(getCell(row, columns.type)),
    ...(direction?.nuclearity && { nuclearity: direction.nuclearity }),
  };
}
