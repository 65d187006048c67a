import { FormatError } from './format-error';

/** Receives the error of a damaged row or element, which the reader then skips. */
export type RowErrorListener = (error: FormatError) => void;

/** The listener for callers that accept no damaged row. */
export const throwRowError: RowErrorListener = (error) => {
  throw error;
};

/**
 * Maps `rows` with `readRow`, and skips each row for which it throws a `FormatError`. If it throws for every row,
 * the file itself is invalid, so the first error is thrown instead.
 */
export function readRows<Row, Result>(
  rows: readonly Row[],
  readRow: (row: Row) => Result,
  onRowError: RowErrorListener,
): Result[] {
  const results: Result[] = [];
  const errors: FormatError[] = [];
  for (const row of rows) {
    try {
      results.push(readRow(row));
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      errors.push(error);
    }
  }
  if (results.length === 0 && errors.length > 0) throw errors[0];
  for (const error of errors) onRowError(error);
  return results;
}
