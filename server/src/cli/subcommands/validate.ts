import { type Command, Option } from 'commander';
import { CORPUS_HELP, type InputOptions } from '../support/options';
import { createSchemeOption, type SchemeOptions } from '../support/scheme-option';

export interface ValidateOptions extends InputOptions, SchemeOptions {
  readonly format: 'text' | 'json';
}

export function addValidateSubcommand(program: Command): void {
  program
    .command('validate')
    .description('fail on drafts, broken trees and labels that the scheme lacks')
    .argument('<corpus...>', CORPUS_HELP)
    .addOption(createSchemeOption())
    .addOption(new Option('--format <format>', 'the output format').choices(['text', 'json']).default('text'))
    .action(async (paths: readonly string[], options: ValidateOptions) =>
      (await import('../validate')).validateCorpus(paths, options),
    );
}
