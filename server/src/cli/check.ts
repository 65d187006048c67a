import { TextDocument } from 'vscode-languageserver-textdocument';
import { runWritingChecks } from '../api/writing-checks';
import { NEVER_ABORTED } from '../discourse/engine';
import { catchInputError, InputError } from '../errors/input-error';
import { joinLines } from '../formats/lines';
import { getLanguage } from '../languages';
import { listAvailableChecks } from '../queries/writing/check-writing';
import { CHECK_NAMES, type WritingFinding } from '../queries/writing/finding';
import { listProseFiles, PROSE_FILE_GLOB } from '../storage/documents/prose-files';
import { isDirectoryOnDisk } from '../storage/files/read-files';
import type { Range } from '../text/range';
import type { CheckCommandOptions } from './subcommands/check';
import { BUNDLED_MODELS, printWarning, reportError, writeStdout } from './support/context';
import { analyzeTextFiles } from './support/text-analysis';

/** Prints each finding as `file:line:column: message`, or as a line of JSON, and sets the exit status to 1 if there is any. */
export async function checkFiles(paths: readonly string[], options: CheckCommandOptions): Promise<void> {
  const { checks = CHECK_NAMES, format } = options;
  const counts = { files: 0, failedFiles: 0, findings: 0 };
  const languageCodes = new Set<string>();
  const texts = analyzeTextFiles(
    [...new Set(paths.flatMap(listTextFiles))],
    (_, blocks) => BUNDLED_MODELS.getEngine(options.language, blocks),
    { ...options, corrections: false },
  );
  for await (const { path, document, prose } of texts) {
    const { text, language: languageCode = options.language } = document;
    const findings = await runWritingChecks(
      { text, prose, languageCode },
      checks,
      BUNDLED_MODELS,
      NEVER_ABORTED,
    );
    languageCodes.add(languageCode);
    counts.files++;
    counts.failedFiles += +(findings.length > 0);
    counts.findings += findings.length;
    // Set at once, since the process ends early if the reader closes the pipe.
    if (findings.length > 0) process.exitCode = 1;
    await writeStdout(joinLines(formatFindings(path, text, findings, format)));
  }
  for (const code of languageCodes) {
    const missing = checks.filter((name) => !listAvailableChecks(code).includes(name));
    if (missing.length > 0) {
      printWarning(`not available for ${getLanguage(code).name}: ${missing.join(', ')}`);
    }
  }
  if (counts.findings > 0) {
    reportError(`${counts.findings} finding(s) in ${counts.failedFiles} of ${counts.files} file(s)`);
  } else if (counts.files > 0) console.error(`No finding in ${counts.files} file(s).`);
}

function listTextFiles(path: string): string[] {
  const files = catchInputError(() => (isDirectoryOnDisk(path) ? listProseFiles(path) : [path]));
  if (files instanceof InputError) {
    reportError(files.message);
    return [];
  }
  if (files.length === 0) reportError(`${path}: no file matches ${PROSE_FILE_GLOB}`);
  return files;
}

function formatFindings(
  file: string,
  text: string,
  findings: readonly WritingFinding[],
  format: CheckCommandOptions['format'],
): string[] {
  const document = TextDocument.create(file, '', 0, text);
  const locateRange = (range: Range) => {
    const [start, end] = [range.start, range.end].map((offset) => document.positionAt(offset));
    return {
      line: start.line + 1,
      column: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
    };
  };
  return findings.map((finding) => {
    const { check, message, start, end } = finding;
    const location = locateRange(finding);
    if (format === 'text') return `${file}:${location.line}:${location.column}: ${message} [${check}]`;
    const fixes = finding.fixes.map((fix) => ({
      title: fix.title,
      ...locateRange(fix),
      newText: fix.newText,
    }));
    return JSON.stringify({ file, ...location, check, message, text: text.slice(start, end), fixes });
  });
}
