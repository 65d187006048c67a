import { InputError } from '../../errors/input-error';
import type { ExportResult } from '../../formats/export';
import { saveFiles } from '../../storage/corpora/corpus-output';
import type { OverwritePolicy } from '../../storage/files/overwrite-guard';
import { writeStdout } from './context';

/** Saves an export at `outputPath`, or else prints it, and reports its losses on stderr. */
export async function outputExport(
  { files, losses }: ExportResult,
  outputPath: string | undefined,
  policy: OverwritePolicy,
): Promise<void> {
  if (outputPath !== undefined) saveFiles(files, outputPath, policy);
  else if (files.length === 1) await writeStdout(files[0].content);
  else throw new InputError(`this makes ${files.length} files: name a directory for them with --out`);

  for (const loss of losses) console.error(loss);
  if (outputPath === undefined && files[0].rawText !== undefined) {
    console.error('The offsets refer to a raw text, which --out would write beside the file.');
  }
}
