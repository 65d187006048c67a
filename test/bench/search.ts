import { Search } from '../../server/src/api/search';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { compareDocuments } from '../../server/src/queries/comparison/comparison-report';
import { parseQuery } from '../../server/src/queries/search/query';
import { type Corpus, readCorpus } from '../../server/src/storage/corpora/corpus';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import type { BenchmarkResults } from './timing';

const GUM_DIRECTORIES = ['gum/rst/rstweb', 'gum/rst/lisp_binary', 'gum'];
const QUERIES = ['relation:concession', 'connective:because', 'text:\\bnever\\b', 'nuclearity:NS,SN,NN'];

/** Unlike wall time, CPU time depends little on other processes. */
async function measureCpuMilliseconds<T>(
  work: () => T | Promise<T>,
): Promise<[result: T, milliseconds: number]> {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return [result, (user + system) / 1000];
}

/** Reads GUM in three forms: trees with signals, trees alone, and all layers merged. */
export async function benchSearch(corporaDirectory: string, results: BenchmarkResults): Promise<void> {
  const registry = new ModelRegistry('server/models');
  for (const directory of GUM_DIRECTORIES) {
    const [corpus, readingTime] = await measureCpuMilliseconds(() =>
      readCorpus([`${corporaDirectory}/${directory}`]),
    );
    results.addResult(`reading \`${directory}\``, readingTime, 'ms CPU');
    for (const query of QUERIES) {
      const [hitCount, time] = await measureCpuMilliseconds(() => countHits(corpus, query, registry));
      results.addResult(`\`${query}\` in \`${directory}\`, ${hitCount} hits`, time, 'ms CPU');
    }
    const sources = corpus.documents.map((document) => ({
      document,
      path: document.name,
      group: document.name.split('_')[1],
    }));
    const [, time] = await measureCpuMilliseconds(() =>
      compareDocuments(sources, 'genre', { permutationCount: 9999, seed: 1 }),
    );
    results.addResult(`comparing the genres of \`${directory}\``, time, 'ms CPU');
  }
}

async function countHits(corpus: Corpus, query: string, registry: ModelRegistry): Promise<number> {
  const search = new Search(
    {
      query: parseQuery(query),
      contextWordCount: 6,
      resolveEngine: () => registry.getEngine('en'),
      resolveScheme: () => undefined,
    },
    NEVER_ABORTED,
  );
  let hitCount = 0;
  for await (const hits of search.findHits(corpus, [])) hitCount += [...hits].length;
  return hitCount;
}
