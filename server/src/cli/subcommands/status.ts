import { type Command, Option } from 'commander';

export interface StatusOptions {
  readonly annotator?: string;
  readonly format: 'text' | 'json';
}

export function addStatusSubcommand(program: Command): void {
  program
    .command('status')
    .description('show what each annotator has confirmed in each document')
    .argument('[path...]', 'documents, or directories of them', ['.'])
    .option('--annotator <name>', 'show this annotator only')
    .addOption(new Option('--format <format>', 'the output format').choices(['text', 'json']).default('text'))
    .action(async (paths: readonly string[], options: StatusOptions) =>
      (await import('../status')).printStatus(paths, options),
    );
}
