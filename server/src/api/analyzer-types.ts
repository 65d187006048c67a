// The library's public types. Their comments are what a user's editor shows.
import type { EngineChoice } from '../discourse/engine';
import type { AnnotatedDocument } from '../discourse/types';
import type { AnalysisResult } from '../formats/analysis-result';
import type { OffsetUnit } from '../formats/offsets';
import type { MarkupName } from '../text/markup/registry';

export interface TextOptions {
  /** A language code such as `en`, or `auto`, the default. */
  readonly language?: string;
  /** By default `plain`. */
  readonly markup?: MarkupName;
  /** By default `utf16`, which `String.prototype.slice` takes. */
  readonly offsets?: OffsetUnit;
}

/** Its `TextOptions` are the defaults of every call. */
export interface AnalyzerOptions extends TextOptions {
  /** The engine of the bundled models. By default `auto`, the more accurate installed one for the language. */
  readonly engine?: EngineChoice;
  /** A directory that `train` or `self-train` wrote, to use instead of the bundled models. */
  readonly model?: string;
  /** The path of a label scheme file, or built-in schemes such as `classic` or `gum+pdtb3`. By default the model's labels. */
  readonly scheme?: string;
  /** The limit of the transformer's disk cache, in megabytes. By default 0, so nothing is written. */
  readonly cacheSize?: number;
  /** The most threads that the transformer's encoder uses. By default the number of cores, up to 4. */
  readonly threadCount?: number;
}

export interface AnalyzeOptions extends TextOptions {
  /** Once it aborts, the call rejects with its `reason`. */
  readonly signal?: AbortSignal;
}

export interface AnnotateOptions extends Omit<AnalyzeOptions, 'offsets'> {
  /** The document's name, from which writers name their files. By default `text`. */
  readonly name?: string;
}

/** A text of a stream. Its `language` and `markup` override those of the call. */
export interface TextRecord<Id = unknown> extends Omit<TextOptions, 'offsets'> {
  readonly id?: Id;
  readonly text: string;
}

/** `id` is that of the input record, or null if it has none. */
export type RecordResult<Id = unknown> =
  | (AnalysisResult & { readonly id: Id | null; readonly error?: undefined })
  | { readonly id: Id | null; readonly error: string };

/** Calls may overlap. Invalid input rejects with an `InputError`. An idle analyzer does not keep the process alive. */
export interface Analyzer {
  /** The codes of the languages that have a model. */
  readonly languages: readonly string[];
  /** Returns what `analyze --format json` prints. */
  analyze(text: string, options?: AnalyzeOptions): Promise<AnalysisResult>;
  /**
   * Yields one result for each input, in order, and takes the next input only when the next result is requested.
   * A text that cannot be analysed yields `{ id, error }`.
   */
  analyzeStream<Id = unknown>(
    texts: Iterable<string | TextRecord<Id>> | AsyncIterable<string | TextRecord<Id>>,
    options?: AnalyzeOptions,
  ): AsyncGenerator<RecordResult<Id>, void, undefined>;
  /** Returns the analysis as a document for `writeCorpus` and `formatCorpus`. Its text is the prose without markup. */
  annotate(text: string, options?: AnnotateOptions): Promise<AnnotatedDocument>;
  /** Rejects the calls in progress and all later ones, and releases the models. */
  dispose(): Promise<void>;
}
