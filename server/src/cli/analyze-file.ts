import { extname, parse } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { GivenUnit } from '../annotations/given-units';
import {
  analyzeSource,
  prepareSource,
  type Source,
  toAnalysisResult,
  toExportDocument,
} from '../api/source-analysis';
import { NEVER_ABORTED } from '../discourse/engine';
import type { AnnotatedDocument } from '../discourse/types';
import { InputError } from '../errors/input-error';
import type { ExportFormatName } from '../formats/format-names';
import { terminateJsonLine } from '../formats/json-lines';
import type { OffsetUnit } from '../formats/offsets';
import { writeReadable } from '../formats/readable';
import { loadCorrections } from '../storage/annotations/current-annotations';
import { assertNotData } from '../storage/documents/data-files';
import type { UnitIndex } from '../storage/documents/unit-files';
import { type DecodeOptions, decodeText } from '../storage/files/decoding';
import { withPathContext } from '../storage/files/path-errors';
import { readTextFile } from '../storage/files/read-files';
import { type ModelRegistry, NoModelError } from '../storage/models/model-registry';
import { withScheme } from '../storage/models/scheme-registry';
import { detectMarkup, type MarkupName } from '../text/markup/registry';
import type { ProseBlock } from '../text/prose-block';
import type { ModelOptions } from './support/context';
import { resolveScheme, type SchemeOptions } from './support/scheme-option';

export const STANDARD_INPUT = '-';
const NO_MODEL_HINT = '; --language picks one, and `discourse-lens train` makes one from an annotated corpus';

export interface AnalyzeFileOptions extends ModelOptions, SchemeOptions {
  readonly format: 'text' | ExportFormatName;
  readonly markup?: MarkupName;
  readonly offsets?: OffsetUnit;
  readonly corrections: boolean;
  /** Whose corrections apply; by default those without a name. */
  readonly annotator?: string;
  /** For each included LaTeX file, the document that includes it. */
  readonly rootPaths?: ReadonlyMap<string, string>;
  /** A file or directory with the user's own units. */
  readonly units?: string;
  /** The analysed files are those of `units`, which then also give the text. */
  readonly readsUnitFiles?: boolean;
}

/** It imports the corpus readers, which take time to load. */
const loadUnitFiles = () => import('../storage/documents/unit-files');
/** Shared by all files that this thread analyses. */
let unitIndex: UnitIndex | undefined;

/** Plain data, so that a worker thread can return it. */
export type AnalyzeFileResult = (AnalyzeOutput | { errorMessage: string }) & {
  readonly warnings?: readonly string[];
};

/** Each text of a file adds to `stdout` or to `documents`, depending on the format. */
interface AnalyzeOutput {
  readonly stdout: string;
  readonly documents: readonly AnnotatedDocument[];
}

interface NamedSource extends Source {
  readonly name: string;
  readonly units?: readonly GivenUnit[];
}

export async function analyzeFile(
  file: string,
  registry: ModelRegistry,
  options: AnalyzeFileOptions,
): Promise<AnalyzeFileResult> {
  const warnings: string[] = [];
  try {
    const sources = await readSources(file, options, (message) => warnings.push(message));
    const models = withScheme(registry, resolveScheme(options.scheme, file));
    const outputs: AnalyzeOutput[] = [];
    for (const source of sources) outputs.push(await analyzeText(file, source, models, options));
    const getTitle = (index: number) =>
      options.format === 'text' && sources.length > 1 ? `==> ${sources[index].name} <==\n` : '';
    return {
      stdout: outputs.map(({ stdout }, index) => getTitle(index) + stdout).join(''),
      documents: outputs.flatMap(({ documents }) => documents),
      warnings,
    };
  } catch (error) {
    if (error instanceof InputError) return { errorMessage: error.message, warnings };
    throw error;
  }
}

async function readSources(
  file: string,
  { encoding, markup, rootPaths, units, readsUnitFiles }: AnalyzeFileOptions,
  onWarning: (message: string) => void,
): Promise<NamedSource[]> {
  const decodeOptions = { encoding, onWarning };
  if (readsUnitFiles) return (await loadUnitFiles()).readUnitFile(file, decodeOptions);
  const content = await readInput(file, decodeOptions);
  const source = {
    name: file === STANDARD_INPUT ? 'stdin' : parse(file).name,
    ...(await resolveMarkup(file, content, rootPaths?.has(file) ? 'latex' : markup)),
  };
  if (units === undefined) return [source];
  const { UnitIndex } = await loadUnitFiles();
  if (unitIndex?.path !== units) unitIndex = new UnitIndex(units);
  return [{ ...source, units: unitIndex.findUnits(file, source.text, decodeOptions) }];
}

async function readInput(file: string, options: DecodeOptions): Promise<string> {
  if (file !== STANDARD_INPUT) return readTextFile(file, options);
  const bytes = await buffer(process.stdin);
  return withPathContext('standard input', () => decodeText(bytes, 'standard input', options));
}

/** Selects the text to analyse and its markup. Data is refused unless `requestedMarkup` is set. */
async function resolveMarkup(
  file: string,
  content: string,
  requestedMarkup?: MarkupName,
): Promise<Pick<Source, 'text' | 'markup'>> {
  try {
    if (extname(file).toLowerCase() === '.ipynb') {
      const { extractMarkdownCells } = await import('../storage/documents/notebook');
      return { text: extractMarkdownCells(content), markup: requestedMarkup ?? 'markdown' };
    }
    if (!requestedMarkup) assertNotData(file, content);
    return { text: content, markup: requestedMarkup ?? detectMarkup(file) };
  } catch (error) {
    throw addFileName(file, error);
  }
}

function addFileName(file: string, error: unknown): unknown {
  if (!(error instanceof InputError)) return error;
  return new InputError(`${file}: ${error.message}${error instanceof NoModelError ? NO_MODEL_HINT : ''}`);
}

async function analyzeText(
  file: string,
  source: NamedSource,
  registry: ModelRegistry,
  options: AnalyzeFileOptions,
): Promise<AnalyzeOutput> {
  const { format, language, readsUnitFiles } = options;
  const { name, text, units } = source;
  const path = file === STANDARD_INPUT ? undefined : file;
  const prepared = await prepareSource(
    { ...source, path, rootPath: options.rootPaths?.get(file) },
    (blocks) => registry.getEngine(language, blocks),
  ).catch((error: unknown) => {
    throw addFileName(file, error);
  });
  const hasCorrections = options.corrections && path !== undefined && !readsUnitFiles;
  const analyzed = await analyzeSource(prepared, NEVER_ABORTED, {
    segmentation: units && { units, sourceName: path ?? name },
    loadCorrections: hasCorrections ? (blocks) => requireCorrections(file, blocks, options) : undefined,
  });
  if (format === 'text') return { stdout: writeReadable(analyzed.analysis), documents: [] };
  if (format !== 'json') return { stdout: '', documents: [await toExportDocument(analyzed, name, format)] };
  // The offsets of a unit file refer to a text that is in no file.
  const output = {
    file,
    ...(readsUnitFiles && { name, text }),
    ...toAnalysisResult(analyzed, options.offsets),
  };
  return { stdout: terminateJsonLine(JSON.stringify(output)), documents: [] };
}

function requireCorrections(file: string, blocks: readonly ProseBlock[], { annotator }: AnalyzeFileOptions) {
  const { confirmations, problem } = loadCorrections(file, blocks, annotator);
  if (problem) throw new InputError(`${problem}; --no-corrections analyses ${file} without them`);
  return confirmations;
}
