import { type Command, Option } from 'commander';
import { EXPORT_FORMAT_NAMES } from '../../formats/format-names';
import type { ConvertOptions } from '../convert';
import { CORPUS_HELP } from '../support/options';
import { createSchemeOption } from '../support/scheme-option';

export function addConvertSubcommand(program: Command): void {
  program
    .command('convert')
    .description('write annotated files in another format, and report what is lost')
    .argument('<corpus...>', CORPUS_HELP)
    .addOption(
      new Option('--to <format>', 'the format to write').choices(EXPORT_FORMAT_NAMES).makeOptionMandatory(),
    )
    .option('--out <path>', 'a file or directory to write to, instead of standard output')
    .addOption(createSchemeOption())
    .action(async (paths: string[], options: ConvertOptions) =>
      (await import('../convert')).runConvert(paths, options),
    );
}
