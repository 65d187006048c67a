import { catchInputError, InputError } from '../errors/input-error';
import { joinLines } from '../formats/lines';
import { listCorpusCandidates } from '../storage/corpora/corpus-directory';
import { validateFile } from '../storage/corpora/file-validation';
import { isDirectoryOnDisk } from '../storage/files/read-files';
import { SCHEME_FILE_NAME } from '../storage/scheme-files';
import type { ValidateOptions } from './subcommands/validate';
import { printWarning, reportError, writeStdout } from './support/context';
import { resolveScheme } from './support/scheme-option';

/** Prints each problem as `file:line: message`, or as a line of JSON, and sets the exit status to 1 if there is any. */
export async function validateCorpus(paths: readonly string[], options: ValidateOptions): Promise<void> {
  const counts = { files: 0, invalidFiles: 0, problems: 0, filesWithoutScheme: 0 };
  for (const path of new Set(paths)) {
    const isDirectory = catchInputError(() => isDirectoryOnDisk(path));
    if (isDirectory instanceof InputError) {
      reportError(isDirectory.message);
      continue;
    }
    const initialFileCount = counts.files;
    for (const file of isDirectory ? listCorpusCandidates(path) : [path]) {
      const scheme = resolveScheme(options.scheme, file);
      const problems = validateFile(file, { scheme, encoding: options.encoding, isDiscovered: isDirectory });
      if (!problems) continue;
      counts.files++;
      counts.invalidFiles += +(problems.length > 0);
      counts.problems += problems.length;
      counts.filesWithoutScheme += +(!scheme && options.scheme === undefined);
      const lines = problems.map(({ line, kind, message }) =>
        options.format === 'json'
          ? JSON.stringify({ file, line: line ?? null, kind, message })
          : `${[file, line].filter(Boolean).join(':')}: ${message}`,
      );
      // Set at once, since the process ends early if the reader closes the pipe.
      if (problems.length > 0) process.exitCode = 1;
      await writeStdout(joinLines(lines));
    }
    if (counts.files === initialFileCount) reportError(`${path}: no annotated file found`);
  }
  if (counts.filesWithoutScheme > 0) {
    printWarning(
      `the labels of ${counts.filesWithoutScheme} file(s) were not checked: no ${SCHEME_FILE_NAME} applies to them`,
    );
  }
  if (counts.problems > 0) {
    reportError(`${counts.problems} problem(s) in ${counts.invalidFiles} of ${counts.files} file(s)`);
  } else if (counts.files > 0) console.error(`No problem in ${counts.files} file(s).`);
}
