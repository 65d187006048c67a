/** A score or proportion. `margin` is half the width of its 95% confidence interval. */
export interface ScoreEstimate {
  readonly value: number;
  readonly margin?: number;
  /** The number of decimals to print; by default 3. */
  readonly decimalCount?: number;
}

/** A plain number is a count, and undefined is a missing value. */
export type TableCell = string | number | ScoreEstimate | undefined;

export interface ResultTable {
  /** The suffix of its CSV file's name, without the extension. */
  readonly name: string;
  /** `title` and `caption` are not escaped, so they must not contain user input. */
  readonly title: string;
  readonly caption?: string;
  /** It is input for other programs, so alone in a CSV stream it starts with its header instead of its title. */
  readonly isDataSet?: boolean;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly TableCell[])[];
}

/** The output of an experiment, agreement or statistics run. It is plain data, so a worker can return it. */
export interface TableReport {
  readonly tables: readonly ResultTable[];
  /** What was skipped or assumed, and why. */
  readonly notes: readonly string[];
}

export const TABLE_FORMATS = ['markdown', 'csv'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

export function omitEmptyTables(tables: readonly ResultTable[]): ResultTable[] {
  return tables.filter(({ rows }) => rows.length > 0);
}

export function createScoreCell(value: number | undefined): TableCell {
  return value === undefined ? undefined : { value };
}
