import { AUTO_LANGUAGE, type ModelRegistry } from '../storage/models/model-registry';
import type { Hit } from '../queries/search/hits';
import type { SearchQuery } from '../queries/search/query';
import { readCorpus } from '../storage/corpora/corpus';
import { findScheme } from '../storage/scheme-files';
import type { ProgressCallback } from '../training/adaptation/retrain';
import type { AnalyzedText } from './analyzed-text';
import { Search } from './search';

export interface SearchJob {
  readonly query: SearchQuery;
  readonly corpusPaths: readonly string[];
  /** The caller analyses raw texts, since a process can load the transformer in only one thread. */
  readonly texts: readonly AnalyzedText[];
  /** Further hits are only counted. */
  readonly maxHitCount: number;
  /** The length to which each span is cut, away from the position of the hit. */
  readonly maxSpanLength: number;
}

export interface SearchJobResult {
  readonly hits: readonly Hit[];
  readonly hitCount: number;
  readonly warnings: readonly string[];
}

const CONTEXT_WORD_COUNT = 12;

/** Reads the corpora and searches them and the texts. It writes nothing. */
export async function runSearchJob(
  { query, corpusPaths, texts, maxHitCount, maxSpanLength }: SearchJob,
  registry: ModelRegistry,
  onProgress: ProgressCallback,
  signal: AbortSignal,
): Promise<SearchJobResult> {
  const search = new Search(
    {
      query,
      contextWordCount: CONTEXT_WORD_COUNT,
      resolveEngine: (_, blocks, language = AUTO_LANGUAGE) => registry.getEngine(language, blocks),
      resolveScheme: findScheme,
    },
    signal,
  );
  if (corpusPaths.length > 0) onProgress('reading the corpus', 0);
  const corpus = readCorpus(corpusPaths);
  onProgress('searching', 0);
  const hits: Hit[] = [];
  let hitCount = 0;
  for await (const documentHits of search.findHits(corpus, texts)) {
    for (const hit of documentHits) {
      if (++hitCount > maxHitCount) continue;
      const { left, right } = hit;
      hits.push({
        ...hit,
        left: left.length > maxSpanLength ? `…${left.slice(-maxSpanLength)}` : left,
        right: right.length > maxSpanLength ? `${right.slice(0, maxSpanLength)}…` : right,
      });
    }
  }
  return { hits, hitCount, warnings: [...corpus.problems, ...search.listWarnings(), ...corpus.warnings] };
}
