import { TextAnalyzer } from '../api/analyzer';
import type { TextOptions } from '../api/analyzer-types';
import { formatRecordLine, parseTextRecord, type RecordFields } from '../formats/text-records';
import type { StreamLine } from '../storage/files/line-stream';
import type { ModelRegistry } from '../storage/models/model-registry';
import { withScheme } from '../storage/models/scheme-registry';
import { resolveScheme, type SchemeOptions } from './support/scheme-option';

export interface BatchOptions extends RecordFields, TextOptions, SchemeOptions {}

/** Consecutive lines of one JSON Lines file. */
export interface Batch {
  readonly file: string;
  readonly lines: readonly StreamLine[];
}

/** Plain data, so that a worker can return it. */
export interface BatchResult {
  /** One line for each of the batch's. */
  readonly stdout: string;
  /** The `error` of each record that failed. A blank line is no record. */
  readonly errors: readonly string[];
  readonly recordCount: number;
}

export async function analyzeBatch(
  { file, lines }: Batch,
  registry: ModelRegistry,
  options: BatchOptions,
): Promise<BatchResult> {
  const analyzer = new TextAnalyzer(withScheme(registry, resolveScheme(options.scheme, file)), options);
  const errors: string[] = [];
  let recordCount = 0;
  let stdout = '';
  for (const { number, text, problem } of lines) {
    const parsed = parseTextRecord(text, options);
    const record = problem === undefined ? parsed : { id: parsed.id, error: problem };
    const result = 'error' in record ? record : await analyzer.analyzeRecord(record);
    const error = result.error && `line ${number}: ${result.error}`;
    stdout += formatRecordLine(record.id, error ? { error } : result);
    if (!problem && !text.trim()) continue;
    recordCount++;
    if (error) errors.push(error);
  }
  return { stdout, errors, recordCount };
}
