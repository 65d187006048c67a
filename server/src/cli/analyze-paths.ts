import type { AnnotatedDocument } from '../discourse/types';
import { InputError } from '../errors/input-error';
import { findAnnotationFiles } from '../storage/annotations/current-annotations';
import { isDirectoryPath } from '../storage/corpora/corpus-output';
import { listProseFiles, PROSE_OR_NOTEBOOK_GLOB } from '../storage/documents/prose-files';
import { OverwriteGuard } from '../storage/files/overwrite-guard';
import { withPathContext } from '../storage/files/path-errors';
import { globFiles, isDirectoryOnDisk } from '../storage/files/read-files';
import type { ModelRegistry } from '../storage/models/model-registry';
import { analyzeFile, type AnalyzeFileOptions, type AnalyzeFileResult, STANDARD_INPUT } from './analyze-file';
import { planWorkers } from './analyze-plan';
import {
  openModelRegistry,
  printWarning,
  reportError,
  reportInputErrors,
  writeStdout,
} from './support/context';
import type { OutputOptions } from './support/options';
import { createProgressBar } from './support/progress-bar';
import { resolveScheme } from './support/scheme-option';

export interface AnalyzeOptions extends AnalyzeFileOptions, OutputOptions {
  readonly followIncludes?: boolean;
}

const STANDARD_INPUT_DESCRIPTOR = 0;

export async function runAnalyze(paths: readonly string[], options: AnalyzeOptions): Promise<void> {
  const { format, out, force } = options;
  if (out !== undefined && (format === 'text' || format === 'json')) {
    throw new InputError(
      `--out is not supported with --format ${format}, which is written to standard output`,
    );
  }
  // Each file finds its own scheme. This one is for the exported headers, and fails early if it is invalid.
  const scheme = resolveScheme(options.scheme, paths.at(0) ?? options.units ?? '.');
  const registry = await openModelRegistry(options);
  const unitFiles =
    options.units === undefined
      ? []
      : (await import('../storage/documents/unit-files')).listUnitFiles(options.units);
  const readsUnitFiles = paths.length === 0;
  const fileLists = readsUnitFiles ? [unitFiles] : [];
  for (const path of paths) await reportInputErrors(() => fileLists.push(expandInputPath(path)));
  const { files, rootPaths } = options.followIncludes
    ? (await import('./analyze-includes')).addIncludedFiles(fileLists.flat(), options.markup)
    : { files: fileLists.flat(), rootPaths: undefined };
  const policy = {
    force,
    inputs: out === undefined ? [] : [...listInputs(files, options.model), ...unitFiles],
  };
  // Fail before the analysis where the output's name is already known.
  if (out !== undefined && !isDirectoryPath(out)) new OverwriteGuard(policy).resolveWritablePaths([out]);

  const documents: AnnotatedDocument[] = [];
  const progressBar = await createProgressBar(files.length, 'files');
  // An engine that cannot load fails for every file, with the same message.
  const errorMessages = new Set<string>();
  let completedCount = 0;
  for await (const result of analyzeFiles(files, registry, { ...options, rootPaths, readsUnitFiles })) {
    if (result.warnings?.length) progressBar?.clear();
    result.warnings?.forEach(printWarning);
    const title = format === 'text' && files.length > 1 ? `==> ${files[completedCount]} <==\n` : '';
    if ('documents' in result) {
      if (title || result.stdout) await writeStdout(title + result.stdout);
      documents.push(...result.documents);
    } else if (!errorMessages.has(result.errorMessage)) {
      errorMessages.add(result.errorMessage);
      progressBar?.clear();
      reportError(result.errorMessage);
    }
    completedCount++;
    progressBar?.update(completedCount);
  }
  progressBar?.clear();
  if (format === 'text' || documents.length === 0) return;

  const { exportCorpus } = await import('../formats/export');
  const { outputExport } = await import('./support/export-output');
  const name = documents.length === 1 ? documents[0].name : 'corpus';
  const exported = withPathContext((readsUnitFiles ? [options.units] : paths).join(', '), () =>
    exportCorpus(format, { documents, pairSets: [], scheme }, name),
  );
  await outputExport(exported, out, policy);
}

/** The texts, their corrections and the model. Standard input may be redirected from a file. */
function listInputs(files: readonly string[], modelDirectory?: string): (string | number)[] {
  return [
    ...files.flatMap<string | number>((file) =>
      file === STANDARD_INPUT ? STANDARD_INPUT_DESCRIPTOR : [file, ...findAnnotationFiles(file)],
    ),
    ...(modelDirectory === undefined ? [] : globFiles(modelDirectory, '*')),
  ];
}

async function* analyzeFiles(
  files: readonly string[],
  registry: ModelRegistry,
  options: AnalyzeOptions,
): AsyncGenerator<AnalyzeFileResult> {
  const plan = planWorkers(files, registry, options);
  const workerCount = files.includes(STANDARD_INPUT) ? 1 : Math.min(files.length, plan.workerCount);
  if (workerCount > 1) {
    yield* (await import('./analyze-pool')).analyzeFilesInWorkers(files, options, { ...plan, workerCount });
  } else for (const file of files) yield await analyzeFile(file, registry, options);
}

function expandInputPath(path: string): string[] {
  if (path === STANDARD_INPUT || !isDirectoryOnDisk(path)) return [path];
  const files = listProseFiles(path, PROSE_OR_NOTEBOOK_GLOB);
  if (files.length === 0) throw new InputError(`${path}: no file matches ${PROSE_OR_NOTEBOOK_GLOB}`);
  return files;
}
