import { type Command, Option } from 'commander';
import { TABLE_FORMATS } from '../../evaluation/result-table';
import type { AgreementOptions } from '../agreement';

export function addAgreementSubcommand(program: Command): void {
  program
    .command('agreement')
    .description('compare two annotations of the same texts')
    .argument('<first>', 'a file or directory in any corpus format')
    .argument('<second>', 'another; texts are paired by their content')
    .option('--list', 'add scores by document and by label, and list each disagreement')
    .addOption(
      new Option('--format <format>', 'the output format; json prints one line for each disagreement')
        .choices([...TABLE_FORMATS, 'json'])
        .default('markdown'),
    )
    .option('--out <dir>', 'a directory to also write the tables to, as Markdown and as CSV')
    .action(async (firstPath: string, secondPath: string, options: AgreementOptions) =>
      (await import('../agreement')).runAgreement([firstPath, secondPath], options),
    );
}
