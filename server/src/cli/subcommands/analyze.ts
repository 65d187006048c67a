import { type Command, Option } from 'commander';
import { EXPORT_FORMAT_NAMES } from '../../formats/format-names';
import { OFFSET_UNITS } from '../../formats/offsets';
import { AUTO_LANGUAGE } from '../../storage/models/model-registry';
import { MARKUP_NAMES } from '../../text/markup/registry';
import { type AnalyzeFlags, dispatchAnalyze, INPUT_FORMATS } from '../analyze-input';
import { createIntegerParser, createLanguageOption, createModelOption } from '../support/options';
import { createSchemeOption } from '../support/scheme-option';

export function addAnalyzeSubcommand(program: Command): void {
  program
    .command('analyze')
    .description('segment text into units and label their relations and senses')
    .argument('[path...]', 'files, directories, or - for standard input; optional with --units')
    .addOption(createLanguageOption().default(AUTO_LANGUAGE))
    .addOption(createModelOption())
    .addOption(createSchemeOption())
    .addOption(
      new Option(
        '--format <format>',
        'by default text, or json for JSON Lines input; json prints one line for each document',
      ).choices(['text', ...EXPORT_FORMAT_NAMES]),
    )
    .addOption(
      new Option('--offsets <unit>', 'what the offsets of json count; by default utf16').choices(
        OFFSET_UNITS,
      ),
    )
    .addOption(
      new Option(
        '--input <format>',
        'jsonl has one record a line; by default it is assumed for .jsonl and .ndjson files',
      ).choices(INPUT_FORMATS),
    )
    .option('--text-field <name>', 'the field of a JSON Lines record with its text; by default text')
    .option('--id-field <name>', 'the field of a JSON Lines record to print as id; by default id')
    .option('--out <path>', 'a file or directory to write to, for every format but text and json')
    .option(
      '--jobs <count>',
      'the number of cores to use; by default up to 8, depending on the input size',
      createIntegerParser(1, 64),
    )
    .option('--units <path>', 'your own units: one a line, a corpus file, or a directory of such files')
    .option('--follow-includes', 'also analyse the files that a LaTeX document includes')
    .option('--no-corrections', 'ignore the corrections made in the editor')
    .option('--annotator <name>', "apply this annotator's corrections instead of those without a name")
    .addOption(
      new Option(
        '--markup <markup>',
        'by default detected from the extension; plain for standard input',
      ).choices(MARKUP_NAMES),
    )
    .action(async (paths: string[], options: AnalyzeFlags, command: Command) => {
      if (paths.length === 0 && options.units === undefined) {
        command.error("error: missing required argument 'path'");
      }
      await dispatchAnalyze(paths, options);
    });
}
