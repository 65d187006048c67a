import { type Command, Option } from 'commander';
import { AUTO_LANGUAGE } from '../../storage/models/model-registry';
import type { EvaluateOptions } from '../evaluate';
import {
  CORPUS_HELP,
  createIntegerParser,
  createLanguageOption,
  createModelOption,
} from '../support/options';
import { createSeedOption } from '../support/query-options';
import { createSchemeOption } from '../support/scheme-option';

export function addEvaluateSubcommand(program: Command): void {
  program
    .command('evaluate')
    .description('score a model against annotated files')
    .argument('<corpus...>', CORPUS_HELP)
    .addOption(createLanguageOption().default(AUTO_LANGUAGE))
    .addOption(createModelOption())
    .addOption(createSchemeOption())
    .addOption(
      new Option('--format <format>', 'the output format').choices(['markdown', 'json']).default('markdown'),
    )
    .option('--gold-units', "give the model each document's own units")
    .option('--errors', 'also list each error, with its context')
    .option(
      '--bootstrap <count>',
      'the number of resamples of the documents for the 95% intervals; 0 gives none',
      createIntegerParser(0, 100_000),
      1000,
    )
    .addOption(createSeedOption())
    .action(async (paths: string[], options: EvaluateOptions) =>
      (await import('../evaluate')).runEvaluate(paths, options),
    );
}
