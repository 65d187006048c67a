import type { Command } from 'commander';
import { BUNDLED_MODELS, printProgress, reportError } from '../support/context';
import { addTrainingOptions, CORPUS_HELP, type TrainingOptions } from '../support/options';
import { createSchemeOption, resolveScheme, type SchemeOptions } from '../support/scheme-option';

export function addTrainSubcommand(program: Command): void {
  addTrainingOptions(program.command('train'))
    .description('adapt the bundled model to a corpus, or train one for a new language')
    .argument('<corpus...>', CORPUS_HELP)
    .addOption(createSchemeOption())
    .action(runTrain);
}

async function runTrain(paths: readonly string[], options: TrainingOptions & SchemeOptions): Promise<void> {
  const { runTrainingJob } = await import('../../api/training');
  const { assertModelWritable } = await import('../../storage/models/model-output');
  const { VERDICT_MESSAGES } = await import('../../training/adaptation/comparison');
  const { printTrainingReport } = await import('../support/training-output');
  const { out, force, language, encoding, learner, fromScratch = false } = options;
  assertModelWritable(out, { force, inputs: paths });
  const settings = { learner, fromScratch };
  const result = runTrainingJob(
    {
      paths,
      outputDirectory: out,
      language,
      encoding,
      settings,
      scheme: resolveScheme(options.scheme, paths[0]),
    },
    BUNDLED_MODELS,
    printProgress,
  );
  result.problems.forEach(reportError);
  for (const note of result.notes) console.error(note);
  await printTrainingReport(out, result, VERDICT_MESSAGES);
}
