import { join } from 'node:path';
import type { Command } from 'commander';
import type { SelfTrainingEvent, SelfTrainingJob } from '../../api/self-training';
import { writeFileAtomic } from '../../storage/files/atomic-write';
import {
  DEFAULT_BATCH_SIZE,
  DEFAULT_SELF_TRAINING_CONFIG,
  MAX_BATCH_SIZE,
} from '../../training/self-training/config';
import { BUNDLED_MODELS, reportError } from '../support/context';
import {
  addTrainingOptions,
  CORPUS_HELP,
  createIntegerParser,
  createPatternsOption,
  parseFraction,
  type TrainingOptions,
} from '../support/options';

interface SelfTrainOptions extends TrainingOptions {
  readonly corpus: readonly string[];
  readonly text: readonly string[];
  readonly patterns?: readonly string[];
  readonly iterations?: number;
  readonly watch?: boolean;
  readonly batchSize: number;
  readonly confidence: number;
  readonly tolerance: number;
  readonly seed: number;
}

export function addSelfTrainSubcommand(program: Command): void {
  const { confidence, tolerance } = DEFAULT_SELF_TRAINING_CONFIG;
  addTrainingOptions(program.command('self-train'))
    .description('train on a corpus, then continue on unlabelled text; run it again to resume')
    .requiredOption('--corpus <corpus...>', CORPUS_HELP)
    .requiredOption('--text <source...>', 'files, directories, or the URLs of feeds and pages')
    .option(
      '--iterations <count>',
      'stop after this many batches in total, or when the text is exhausted',
      createIntegerParser(0, 1e9),
    )
    .option('--watch', 'wait for more text even with --iterations')
    .addOption(createPatternsOption())
    .option(
      '--batch-size <count>',
      'documents per batch',
      createIntegerParser(1, MAX_BATCH_SIZE),
      DEFAULT_BATCH_SIZE,
    )
    .option(
      '--confidence <fraction>',
      'the minimum probability for a prediction to become a pseudo-label',
      parseFraction,
      confidence,
    )
    .option(
      '--tolerance <fraction>',
      'the maximum drop of the validation F-measure below its best value',
      parseFraction,
      tolerance,
    )
    .option(
      '--seed <number>',
      'the random seed of the split into training, validation and test sets',
      createIntegerParser(0, 1e9),
      1,
    )
    .action(runSelfTrain);
}

async function runSelfTrain(options: SelfTrainOptions): Promise<void> {
  const { createLogUpdate } = await import('log-update');
  const { runSelfTrainingJob } = await import('../../api/self-training');
  const { CHART_FILE, SELF_TRAINING_SUMMARIES } = await import('../../training/self-training/report');
  const { printTrainingReport } = await import('../support/training-output');
  const { out, learner, fromScratch = false } = options;
  const job: SelfTrainingJob = {
    ...options,
    paths: options.corpus,
    sources: options.text,
    outputDirectory: out,
    stateDirectory: join(out, 'self-training'),
    settings: { learner, fromScratch },
    waitForText: options.watch ?? options.iterations === undefined,
  };
  const statusLine = process.stderr.isTTY ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  const onEvent = (event: SelfTrainingEvent) => {
    if ('problem' in event) {
      statusLine?.clear();
      console.error(event.problem);
      return;
    }
    if (event.chart) writeFileAtomic(join(out, CHART_FILE), event.chart);
    (statusLine ?? console.error)(event.status);
  };

  const { model, problems } = await runSelfTrainingJob(
    job,
    BUNDLED_MODELS,
    onEvent,
    createInterruptSignal(),
  ).finally(() => statusLine?.done());
  problems.forEach(reportError);
  if (model) await printTrainingReport(out, model, SELF_TRAINING_SUMMARIES);
}

/**
 * Aborts at the first SIGINT or SIGTERM; a second one terminates the process. Call it after importing the libraries
 * with exit handlers, since it removes their listeners, which would terminate the process at the first signal.
 */
function createInterruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.removeAllListeners(name).once(name, () => controller.abort());
  }
  return controller.signal;
}
