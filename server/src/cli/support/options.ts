// The options that several subcommands share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../errors/input-error';
import { TABLE_FORMATS, type TableFormat } from '../../evaluation/result-table';
import { AUTO_LANGUAGE } from '../../storage/models/model-registry';
import { LEARNERS, type RetrainingSettings } from '../../training/adaptation/options';

export interface InputOptions {
  readonly encoding?: string;
}

export interface OutputOptions {
  readonly out?: string;
  readonly force?: boolean;
}

export interface TableOptions extends InputOptions, OutputOptions {
  readonly format: TableFormat;
}

export interface TrainingOptions extends Partial<RetrainingSettings>, InputOptions, OutputOptions {
  readonly out: string;
  readonly language: string;
  readonly learner: RetrainingSettings['learner'];
}

export const CORPUS_HELP = 'files or directories in any corpus format';

export function createLanguageOption(): Option {
  return new Option('--language <code>', 'the language of the text, such as en, pt or tr');
}

export function createModelOption(): Option {
  return new Option(
    '--model <dir>',
    'a directory from train or self-train, to use instead of the bundled models',
  );
}

export function createPatternsOption(): Option {
  return new Option('--patterns <file...>', 'lexical patterns that take precedence over the bundled ones');
}

export function addTableOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--format <format>', 'the output format').choices(TABLE_FORMATS).default('markdown'),
    )
    .option('--out <dir>', 'a directory to also write the tables to, as Markdown and as CSV');
}

export function addTrainingOptions(command: Command): Command {
  return command
    .requiredOption('--out <dir>', 'the directory to write the model to')
    .addOption(createLanguageOption().default(AUTO_LANGUAGE))
    .addOption(
      new Option('--learner <learner>', 'the classifier for relations and senses')
        .choices(LEARNERS)
        .default('maxent'),
    )
    .option('--from-scratch', 'train without the bundled discourse weights');
}

/** Adds `--encoding` to a subcommand that reads files, and `--force` if it has `--out`. */
export function addFileOptions(command: Command): void {
  if (command.options.some(({ long }) => long === '--out')) {
    command.addOption(new Option('--force', 'replace existing files at --out, but never an input'));
  }
  command
    .option('--encoding <name>', 'the encoding of input that declares none; by default it is detected')
    .hook('preAction', async () => {
      const { encoding } = command.opts<InputOptions>();
      if (
        encoding === undefined ||
        (await import('../../storage/files/decoding')).isSupportedEncoding(encoding)
      ) {
        return;
      }
      throw new InputError(`--encoding: expected a name such as utf-8 or windows-1252, got "${encoding}"`);
    });
}

export function createIntegerParser(min: number, max: number): (argument: string) => number {
  return (argument) => {
    const value = parseNumber(argument);
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Expected an integer from ${min} to ${max}.`);
  };
}

export function parseFraction(argument: string): number {
  const value = parseNumber(argument);
  if (value >= 0 && value <= 1) return value;
  throw new InvalidArgumentError('Expected a number from 0 to 1, such as 0.7.');
}

/** Unlike `Number`, returns NaN for a blank string. */
function parseNumber(argument: string): number {
  return argument.trim() ? Number(argument) : NaN;
}
