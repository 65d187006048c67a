import type { TableReport } from '../../evaluation/result-table';
import {
  createTableFiles,
  formatTablesAsCsv,
  formatTablesAsMarkdown,
} from '../../evaluation/table-formatting';
import type { OutputFile } from '../../formats/format';
import { saveFiles } from '../../storage/corpora/corpus-output';
import { writeStdout } from './context';
import type { TableOptions } from './options';

/** Prints before it saves, so that a long run is not lost if `out` is not writable. */
export async function outputTables(
  report: TableReport,
  subcommand: string,
  { format, out, force }: TableOptions,
  inputs: readonly string[],
  extraFiles: readonly OutputFile[] = [],
): Promise<void> {
  await writeStdout(format === 'csv' ? formatTablesAsCsv(report) : formatTablesAsMarkdown(report));
  if (format === 'csv') for (const note of report.notes) console.error(note);
  if (out === undefined) return;
  const writtenPaths = saveFiles([...createTableFiles(report, subcommand), ...extraFiles], out, {
    force,
    inputs,
  });
  console.error(`Wrote ${writtenPaths.length} files to ${out}.`);
}
