import { Search } from '../api/search';
import { NEVER_ABORTED } from '../discourse/engine';
import { createConcordanceFormatter, CSV_FORMATTER, JSON_FORMATTER } from '../queries/search/hit-formatting';
import type { SearchQuery } from '../queries/search/query';
import { buildCorpus } from '../storage/corpora/corpus';
import { readMixedInputs } from '../storage/corpora/mixed-inputs';
import { printWarning, reportError, writeStdout } from './support/context';
import type { PredictionOptions } from './support/query-options';
import { resolveScheme } from './support/scheme-option';
import { analyzeTextFiles, createEngineResolver } from './support/text-analysis';

export interface SearchCommandOptions extends SearchQuery, PredictionOptions {
  readonly context: number;
  readonly format: 'text' | 'csv' | 'json';
}

/** Bounds the memory for a book, whose spans add up to many times its length. */
const MAX_BUFFER_LENGTH = 1e6;

export async function runSearch(paths: readonly string[], options: SearchCommandOptions): Promise<void> {
  const { context, format, encoding, scheme } = options;

  const search = new Search(
    {
      query: options,
      contextWordCount: Number.isFinite(context) ? context : 0,
      encoding,
      // The transformer would take minutes for the connectives of a corpus.
      resolveEngine: createEngineResolver(options, 'linear'),
      resolveScheme: (path) => resolveScheme(scheme, path),
    },
    NEVER_ABORTED,
  );
  const inputs = readMixedInputs(paths, encoding);
  const corpus = buildCorpus(inputs);
  corpus.problems.forEach(reportError);
  [...corpus.warnings, ...corpus.maskedMessages].forEach(printWarning);
  const formatter = { text: createConcordanceFormatter(context), csv: CSV_FORMATTER, json: JSON_FORMATTER }[
    format
  ];
  let { header } = formatter;
  let hitCount = 0;
  for await (const hits of search.findHits(
    corpus,
    analyzeTextFiles(inputs.textPaths, createEngineResolver(options), options),
  )) {
    let output = header;
    header = '';
    for (const hit of hits) {
      hitCount++;
      output += formatter.formatHit(hit);
      if (output.length < MAX_BUFFER_LENGTH) continue;
      await writeStdout(output);
      output = '';
    }
    if (output) await writeStdout(output);
  }
  search.listWarnings().forEach(printWarning);
  if (format === 'text') console.error(`${hitCount.toLocaleString('en')} hit(s).`);
}
