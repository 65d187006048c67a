import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import type { TableCell, TableReport } from '../../server/src/evaluation/result-table';
import { estimateMean } from '../../server/src/evaluation/significance';
import {
  createTableFiles,
  formatTablesAsCsv,
  formatTablesAsMarkdown,
} from '../../server/src/evaluation/table-formatting';

const createReport = (...row: TableCell[]): TableReport => ({
  tables: [{ name: 'one', title: 'One', columns: row.map((_, index) => `c${index}`), rows: [row] }],
  notes: ['skipped <b>'],
});
const parseCsvRows = (text: string) => parse(text, { bom: true, relax_column_count: true });

test('Markdown formats counts, scores with margins, and missing values', () => {
  expect(
    formatTablesAsMarkdown(createReport(3, { value: 2 / 3, margin: 0.05 }, { value: -0.0001 }, undefined)),
  ).toMatch(/\| +3 \| 0\.667 ± 0\.050 \| 0\.000 \| +– \|/);
});

test('Markdown escapes cells and notes', () => {
  const markdown = formatTablesAsMarkdown(createReport('a|b\n*c*'));
  expect(markdown).toContain(String.raw`| a\|b \*c\* |`);
  expect(markdown).toContain(String.raw`- skipped \<b\>`);
});

test('CSV escapes formulas but not negative scores, and has a separate margin column', () => {
  expect(
    parseCsvRows(
      formatTablesAsCsv(createReport('=1+1', '-ken, "x"', { value: -0.25, margin: 0.5 }, undefined)),
    ),
  ).toEqual([['One'], ['c0', 'c1', 'c2', 'c2 margin', 'c3'], ["'=1+1", `'-ken, "x"`, '-0.250', '0.500', '']]);
});

test("a table's CSV file starts with the header row", () => {
  const files = createTableFiles(createReport(1), 'stats');
  expect(files.map(({ name }) => name)).toEqual(['stats.md', 'stats-one.csv']);
  expect(parseCsvRows(files[1].content)).toEqual([['c0'], ['1']]);
});

test("estimateMean gives Student's interval for two or more scores", () => {
  const { value, margin } = estimateMean([1, 2, 3, 4, 5]);
  expect(value).toBe(3);
  expect(margin).toBeCloseTo(1.9632, 4);
  expect(estimateMean([0.5])).toEqual({ value: 0.5 });
});
