import { setImmediate as nextTurn } from 'node:timers/promises';
import { ENGINE_CHOICES } from '../discourse/engine';
import type { AnnotatedDocument } from '../discourse/types';
import { InputError } from '../errors/input-error';
import { TransformerUnavailableError } from '../errors/transformer-error';
import type { AnalysisResult } from '../formats/analysis-result';
import { OFFSET_UNITS } from '../formats/offsets';
import { AUTO_LANGUAGE, type ModelRegistry } from '../storage/models/model-registry';
import { withScheme } from '../storage/models/scheme-registry';
import { MARKUP_NAMES } from '../text/markup/registry';
import type {
  AnalyzeOptions,
  Analyzer,
  AnalyzerOptions,
  AnnotateOptions,
  RecordResult,
  TextOptions,
  TextRecord,
} from './analyzer-types';
import { assertChoice, assertOptionNames, assertString, createArgumentError } from './arguments';
import { openModels } from './models';
import { loadScheme, NO_SCHEME } from './scheme-selection';
import {
  type AnalyzedSource,
  analyzeSource,
  prepareSource,
  toAnalysisResult,
  toExportDocument,
} from './source-analysis';

const DEFAULT_OPTIONS: Required<TextOptions> = { language: AUTO_LANGUAGE, markup: 'plain', offsets: 'utf16' };
const TEXT_OPTION_NAMES = Object.keys(DEFAULT_OPTIONS);
const MODEL_OPTION_NAMES = ['engine', 'model', 'scheme', 'cacheSize', 'threadCount'];

/** Returns an analyzer that owns its models. */
export async function openAnalyzer(options: AnalyzerOptions): Promise<Analyzer> {
  assertOptionNames(options, [...TEXT_OPTION_NAMES, ...MODEL_OPTION_NAMES]);
  const { engine = 'auto', model, scheme = NO_SCHEME, cacheSize = 0, threadCount } = options;
  assertChoice('engine', engine, ENGINE_CHOICES);
  assertString('model', model ?? '');
  assertString('scheme', scheme);
  assertInteger('cacheSize', cacheSize, 0);
  assertInteger('threadCount', threadCount ?? 1, 1);
  const defaults = resolveTextOptions(options, DEFAULT_OPTIONS);
  const labelScheme = loadScheme(scheme);
  // A process can load ONNX Runtime only once, but a program may create many analyzers or use the runtime itself.
  const registry = await openModels({ engine, model, cacheSize, jobs: threadCount, workerType: 'process' });
  const analyzer = new TextAnalyzer(withScheme(registry, labelScheme), defaults, registry);
  try {
    if (defaults.language !== AUTO_LANGUAGE) await registry.getEngine(defaults.language);
    else if (engine === 'transformer') registry.usesTransformer(registry.languageCodes[0]);
  } catch (error) {
    await analyzer.dispose();
    throw error;
  }
  return analyzer;
}

export class TextAnalyzer implements Analyzer {
  readonly languages: readonly string[];
  private readonly defaults: Required<TextOptions>;
  /** One for each call in progress. */
  private readonly controllers = new Set<AbortController>();
  private isDisposed = false;

  /** `dispose` disposes `ownedRegistry`, of which `models` is a view. */
  constructor(
    private readonly models: ModelRegistry,
    defaults: TextOptions = {},
    private readonly ownedRegistry?: ModelRegistry,
  ) {
    this.languages = [...models.languageCodes];
    this.defaults = resolveTextOptions(defaults, DEFAULT_OPTIONS);
  }

  async analyze(text: string, options: AnalyzeOptions = {}): Promise<AnalysisResult> {
    assertOptionNames(options, [...TEXT_OPTION_NAMES, 'signal']);
    const textOptions = resolveTextOptions(options, this.defaults);
    return toAnalysisResult(await this.runAnalysis(text, textOptions, options.signal), textOptions.offsets);
  }

  async *analyzeStream<Id>(
    texts: Iterable<string | TextRecord<Id>> | AsyncIterable<string | TextRecord<Id>>,
    options: AnalyzeOptions = {},
  ): AsyncGenerator<RecordResult<Id>, void, undefined> {
    // A string is iterable too, by character.
    if (typeof texts === 'string') throw createArgumentError('texts', 'an iterable of texts', texts);
    assertOptionNames(options, [...TEXT_OPTION_NAMES, 'signal']);
    const streamOptions = { ...resolveTextOptions(options, this.defaults), signal: options.signal };
    if (streamOptions.language !== AUTO_LANGUAGE) await this.models.getEngine(streamOptions.language);
    for await (const input of texts) {
      const record = (typeof input === 'string' ? { text: input } : Object(input)) as TextRecord<Id>;
      yield await this.analyzeRecord(record, streamOptions);
    }
  }

  /** One step of `analyzeStream`. It rejects only for a failure that every later record would have too. */
  async analyzeRecord<Id>(record: TextRecord<Id>, options: AnalyzeOptions = {}): Promise<RecordResult<Id>> {
    const { id = null, text, language, markup } = record;
    const overrides = { language: language ?? options.language, markup: markup ?? options.markup };
    try {
      return { id, ...(await this.analyze(text, { ...options, ...overrides })) };
    } catch (error) {
      if (this.isDisposed || options.signal?.aborted || error instanceof TransformerUnavailableError) {
        throw error;
      }
      return { id, error: error instanceof InputError ? error.message : `internal error: ${String(error)}` };
    }
  }

  async annotate(text: string, options: AnnotateOptions = {}): Promise<AnnotatedDocument> {
    assertOptionNames(options, ['language', 'markup', 'name', 'signal']);
    const { name = 'text', signal } = options;
    assertString('name', name);
    const source = await this.runAnalysis(text, resolveTextOptions(options, this.defaults), signal);
    // Every writer accepts the prose that this format needs.
    return toExportDocument(source, name, 'rs3');
  }

  async dispose(): Promise<void> {
    if (this.isDisposed) return;
    this.isDisposed = true;
    for (const controller of this.controllers) controller.abort(createDisposedError());
    await this.ownedRegistry?.dispose();
  }

  private async runAnalysis(
    text: string,
    { language, markup }: Required<TextOptions>,
    callerSignal: AbortSignal | undefined,
  ): Promise<AnalyzedSource> {
    if (this.isDisposed) throw createDisposedError();
    assertString('text', text);
    callerSignal?.throwIfAborted();
    const controller = new AbortController();
    const signal = callerSignal ? AbortSignal.any([callerSignal, controller.signal]) : controller.signal;
    this.controllers.add(controller);
    try {
      // A short text never reaches the engine's pauses, so a loop over many would starve timers and I/O.
      await nextTurn();
      const source = await prepareSource({ text, markup }, (blocks) => {
        signal.throwIfAborted();
        return this.models.getEngine(language, blocks);
      });
      return await analyzeSource(source, signal);
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    } finally {
      this.controllers.delete(controller);
    }
  }
}

function resolveTextOptions(options: TextOptions, defaults: Required<TextOptions>): Required<TextOptions> {
  const { language = defaults.language, markup = defaults.markup, offsets = defaults.offsets } = options;
  assertString('language', language);
  assertChoice('markup', markup, MARKUP_NAMES);
  assertChoice('offsets', offsets, OFFSET_UNITS);
  return { language, markup, offsets };
}

function assertInteger(name: string, value: number, min: number): void {
  if (!Number.isInteger(value) || value < min) {
    throw createArgumentError(name, `an integer of at least ${min}`, value);
  }
}

function createDisposedError(): Error {
  return new Error('the analyzer is disposed');
}
