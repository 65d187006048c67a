import { type Command, InvalidArgumentError, Option } from 'commander';
import { CHECK_NAMES, type CheckName } from '../../queries/writing/finding';
import { AUTO_LANGUAGE } from '../../storage/models/model-registry';
import { MARKUP_NAMES, type MarkupName } from '../../text/markup/registry';
import { createLanguageOption, type InputOptions } from '../support/options';

export interface CheckCommandOptions extends InputOptions {
  readonly language: string;
  readonly markup?: MarkupName;
  readonly checks?: readonly CheckName[];
  readonly format: 'text' | 'json';
}

export function addCheckSubcommand(program: Command): void {
  program
    .command('check')
    .description(
      'fail on connectives that do not fit or repeat, and on sentences with no link to their neighbours',
    )
    .argument('<path...>', 'texts, or directories of them')
    .option('--checks <names>', `separated by commas; by default ${CHECK_NAMES.join(', ')}`, parseCheckNames)
    .addOption(createLanguageOption().default(AUTO_LANGUAGE))
    .addOption(
      new Option('--markup <markup>', 'by default detected from the extension').choices(MARKUP_NAMES),
    )
    .addOption(
      new Option('--format <format>', 'json prints one line for each finding')
        .choices(['text', 'json'])
        .default('text'),
    )
    .action(async (paths: readonly string[], options: CheckCommandOptions) =>
      (await import('../check')).checkFiles(paths, options),
    );
}

function parseCheckNames(argument: string, previous: readonly CheckName[] = []): CheckName[] {
  const names = argument.split(',').map((value) => {
    const name = CHECK_NAMES.find((candidate) => candidate === value.trim());
    if (!name) throw new InvalidArgumentError(`Expected ${CHECK_NAMES.join(', ')}; got "${value}".`);
    return name;
  });
  return [...previous, ...names];
}
