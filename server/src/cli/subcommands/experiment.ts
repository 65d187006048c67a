import { join } from 'node:path';
import { type Command, Option } from 'commander';
import type { ExperimentJob } from '../../api/experiment';
import { DEFAULT_SEED_COUNT, PAPERS } from '../../research/options';
import { OverwriteGuard } from '../../storage/files/overwrite-guard';
import { AUTO_LANGUAGE } from '../../storage/models/model-registry';
import { BUNDLED_MODELS, printProgress, reportError } from '../support/context';
import {
  addTableOptions,
  CORPUS_HELP,
  createIntegerParser,
  createLanguageOption,
  createPatternsOption,
  type TableOptions,
} from '../support/options';

type ExperimentOptions = TableOptions & Omit<ExperimentJob, 'paths'>;

const MAX_SEED_COUNT = 1000;

export function addExperimentSubcommand(program: Command): void {
  addTableOptions(program.command('experiment'))
    .description("run a paper's experiments on a corpus")
    .argument('<corpus...>', CORPUS_HELP)
    .addOption(
      new Option('--paper <paper>', 'by default, each that is applicable to the corpus').choices(PAPERS),
    )
    .option(
      '--seeds <count>',
      'the number of random splits to average over',
      createIntegerParser(1, MAX_SEED_COUNT),
      DEFAULT_SEED_COUNT,
    )
    .option('--text <path...>', 'files or directories of unlabelled text')
    .addOption(createPatternsOption())
    .addOption(createLanguageOption().default(AUTO_LANGUAGE))
    .action(runExperiment);
}

async function runExperiment(paths: readonly string[], options: ExperimentOptions): Promise<void> {
  const { runExperimentJob } = await import('../../api/experiment');
  const { listTextFiles } = await import('../../crawler/unlabelled-text');
  const { readCorpus } = await import('../../storage/corpora/corpus');
  const { outputTables } = await import('../support/table-output');
  const { out, force, text = [], patterns = [] } = options;
  let inputs: string[] = [];
  if (out !== undefined) {
    inputs = [...readCorpus(paths, options).inputPaths, ...text.flatMap(listTextFiles), ...patterns];
    // Fail before a run of minutes. The names of the CSV files are known only after it.
    new OverwriteGuard({ force, inputs }).resolveWritablePaths([join(out, 'experiment.md')]);
  }
  const result = await runExperimentJob({ ...options, paths }, BUNDLED_MODELS, printProgress);
  result.problems.forEach(reportError);
  await outputTables(result, 'experiment', options, inputs);
}
