import { Argument, Command, Option } from 'commander';
import { benchCommand } from './command';
import { benchEditor } from './editor';
import { type EngineName, listInstalledEngines, selectEngine } from './engines';
import { benchLibrary } from './library';
import { benchEndurance, benchMarkups, benchServer } from './server';
import { TextSample } from './texts';
import { benchThroughput, type PeerOptions } from './throughput';
import { BenchmarkResults } from './timing';
import { benchWritingChecks } from './writing-checks';

/** Each runs once for each engine. */
const ENGINE_BENCHMARKS = {
  command: benchCommand,
  library: benchLibrary,
  server: benchServer,
  markups: benchMarkups,
  endurance: benchEndurance,
  editor: benchEditor,
};
type Part = keyof typeof ENGINE_BENCHMARKS | 'throughput' | 'retraining' | 'review' | 'search' | 'checks';
const results = new BenchmarkResults();

void new Command('npm run bench --')
  .argument(
    '<path>',
    'a text of at least 200,000 words, one paragraph a line; for retraining, review and search, the directory of corpora',
  )
  .addArgument(
    new Argument('[part...]')
      .choices([...Object.keys(ENGINE_BENCHMARKS), 'throughput', 'retraining', 'review', 'search', 'checks'])
      .default(['throughput', 'command', 'server', 'markups', 'endurance']),
  )
  .addOption(
    new Option('--engine <engine...>').choices(listInstalledEngines()).default(listInstalledEngines()),
  )
  .option('--spacy-python <path>', 'a Python with spaCy and en_core_web_sm, to time that too')
  .option('--torch-python <path>', 'a Python with torch and tokenizers, to time XLM-R large too')
  .option('--xlmr-tokenizer <path>', "XLM-R's tokenizer.json, for --torch-python")
  .action(async (path: string, parts: Part[], options: PeerOptions & { engine: EngineName[] }) => {
    for (const part of parts) {
      if (part === 'retraining') await (await import('./retraining')).benchRetraining(path, results);
      else if (part === 'review') await (await import('./review')).benchReview(path, results);
      else if (part === 'search') await (await import('./search')).benchSearch(path, results);
      else if (part === 'checks') await benchWritingChecks(new TextSample(path), results);
      else if (part === 'throughput') benchThroughput(new TextSample(path), results, options.engine, options);
      else {
        for (const engine of options.engine) {
          results.addResult(`**${part}, ${engine} engine**`, '');
          selectEngine(engine);
          await ENGINE_BENCHMARKS[part](new TextSample(path), results, engine);
        }
      }
    }
    results.print();
  })
  .parseAsync();
