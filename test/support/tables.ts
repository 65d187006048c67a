import type { ResultTable, TableCell } from '../../server/src/evaluation/result-table';

const roundCell = (cell: TableCell) => (typeof cell === 'object' ? Number(cell.value.toFixed(3)) : cell);

/** Returns the rows of the table `name` with scores rounded to three decimals, or [] if it is absent. */
export function getTableRows(tables: readonly ResultTable[], name: string) {
  return tables.find((table) => table.name === name)?.rows.map((row) => row.map(roundCell)) ?? [];
}
