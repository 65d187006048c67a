import { type Command, Option } from 'commander';
import type { PredictOptions } from '../predict';
import { createLanguageOption, createModelOption } from '../support/options';
import { createSchemeOption } from '../support/scheme-option';

export function addPredictSubcommand(program: Command): void {
  program
    .command('predict')
    .description('print a DISRPT file with predictions in its last column')
    .argument('<file>', 'a .rels, .tok or .conllu file')
    .addOption(createLanguageOption().makeOptionMandatory())
    .addOption(
      new Option(
        '--task <task>',
        'what to tag tokens with; by default connectives in a *.pdtb.* file, else units',
      ).choices(['units', 'connectives']),
    )
    .addOption(createModelOption())
    .addOption(createSchemeOption())
    .action(async (file: string, options: PredictOptions) =>
      (await import('../predict')).runPredict(file, options),
    );
}
