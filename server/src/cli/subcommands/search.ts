import { type Command, InvalidArgumentError, Option } from 'commander';
import type { SearchCommandOptions } from '../search';
import { createIntegerParser } from '../support/options';
import { addPredictionOptions } from '../support/query-options';

const FILTER_HELP = {
  '--relation <name>': 'an RST relation, such as adversative-concession, adversative or concession',
  '--class <name>': 'a DISRPT class, such as causal',
  '--nuclearity <name>': 'NS, SN or NN',
  '--sense <name>': 'a PDTB sense at any level, such as Contingency.Cause or Reason',
  '--type <name>': 'a PDTB type, such as Explicit or Implicit',
  '--connective <words>': 'a connective, such as "even if"',
};
const MAX_CONTEXT_WORDS = 1000;

export function addSearchSubcommand(program: Command): void {
  const command = program
    .command('search')
    .description('list the relations of gold corpora and raw texts that satisfy all filters')
    .argument('<path...>', 'annotated files, document lists, raw texts, or directories of them');
  for (const [flags, description] of Object.entries(FILTER_HELP)) {
    command.option(flags, description, collectValues);
  }
  command
    .option('--text <regex>', 'a regular expression that one of the two spans contains, ignoring case')
    .option('--no-find-connectives', 'run no model on corpora that have only trees')
    .option('--secondary', 'also search the secondary edges of eRST')
    .option(
      '--context <words|all>',
      'the number of words on each side; all prints both whole spans',
      parseContext,
      6,
    )
    .addOption(
      new Option('--format <format>', 'json prints one line for each hit')
        .choices(['text', 'csv', 'json'])
        .default('text'),
    );
  addPredictionOptions(command)
    .addHelpText(
      'after',
      '\nA label or connective filter takes several values, separated by commas, and matches any of them.',
    )
    .action(async (paths: string[], options: SearchCommandOptions) =>
      (await import('../search')).runSearch(paths, options),
    );
}

function collectValues(argument: string, previous: readonly string[] = []): string[] {
  const values = argument.split(',').flatMap((value) => value.trim() || []);
  if (values.length === 0) throw new InvalidArgumentError('Expected at least one value.');
  return [...previous, ...values];
}

function parseContext(argument: string): number {
  return argument === 'all' ? Infinity : createIntegerParser(0, MAX_CONTEXT_WORDS)(argument);
}
