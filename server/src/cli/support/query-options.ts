// The options that `search`, `stats` and `split` share.
import { type Command, Option } from 'commander';
import { AUTO_LANGUAGE } from '../../storage/models/model-registry';
import { MARKUP_NAMES, type MarkupName } from '../../text/markup/registry';
import type { ModelOptions } from './context';
import { createIntegerParser, createLanguageOption, createModelOption } from './options';
import { createSchemeOption, type SchemeOptions } from './scheme-option';

export interface PredictionOptions extends ModelOptions, SchemeOptions {
  readonly markup?: MarkupName;
  readonly corrections: boolean;
  readonly annotator?: string;
}

/** Adds the options with which raw text is analysed. They are those of `analyze`. */
export function addPredictionOptions(command: Command): Command {
  return command
    .addOption(createLanguageOption().default(AUTO_LANGUAGE))
    .addOption(createModelOption())
    .addOption(createSchemeOption())
    .addOption(
      new Option('--markup <markup>', 'of raw texts; by default detected from the extension').choices(
        MARKUP_NAMES,
      ),
    )
    .option('--no-corrections', 'ignore the corrections made to raw texts in the editor')
    .option('--annotator <name>', "apply this annotator's corrections to raw texts");
}

export function createGroupingOption(purpose: string): Option {
  return new Option(
    '--by <directory|regex>',
    `${purpose}: "directory", or a regular expression that captures the group from a document's name or path`,
  );
}

export function createSeedOption(): Option {
  return new Option('--seed <number>', 'the seed of the random generator')
    .argParser(createIntegerParser(0, 2 ** 31 - 1))
    .default(1);
}
