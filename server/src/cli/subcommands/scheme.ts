import { type Command, Option } from 'commander';
import { BUILT_IN_SCHEME_NAMES } from '../../discourse/scheme/built-in-schemes';
import { TABLE_FORMATS } from '../../evaluation/result-table';
import { SCHEME_FILE_NAME } from '../../storage/scheme-files';
import type { CreateSchemeOptions, ShowSchemeOptions } from '../scheme';
import { addFileOptions, createLanguageOption } from '../support/options';
import { createSchemeOption } from '../support/scheme-option';

export function addSchemeSubcommand(program: Command): void {
  const command = program
    .command('scheme')
    .description("declare a project's labels, and map the model's to them");
  const create = command
    .command('create')
    .description('write a label scheme file with the labels of all sources')
    .argument(
      '<source...>',
      `a built-in scheme (${BUILT_IN_SCHEME_NAMES.join(', ')}), a scheme file, an .rs3 file or a corpus`,
    )
    .option('--out <file>', 'the file to write', SCHEME_FILE_NAME)
    .action(async (sources: string[], options: CreateSchemeOptions) =>
      (await import('../scheme')).runCreateScheme(sources, options),
    );
  addFileOptions(create);
  command
    .command('show')
    .description("check the label scheme, and print what each of the bundled models' labels is shown as")
    .argument('[path]', 'a file or directory that the scheme applies to', '.')
    .addOption(createSchemeOption())
    .addOption(createLanguageOption())
    .addOption(
      new Option('--format <format>', 'the output format').choices(TABLE_FORMATS).default('markdown'),
    )
    .action(async (path: string, options: ShowSchemeOptions) =>
      (await import('../scheme')).runShowScheme(path, options),
    );
}
