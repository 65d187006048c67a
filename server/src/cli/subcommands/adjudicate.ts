import { type Command, InvalidArgumentError } from 'commander';
import type { AdjudicateOptions } from '../adjudicate';
import { addFileOptions } from '../support/options';

export function addAdjudicateSubcommand(program: Command): void {
  const command = program.command('adjudicate');
  // Before `--out`, so that it gets no `--force`: an adjudicator's work is never replaced.
  addFileOptions(command);
  command
    .description('merge two annotations into .lens files with both options at each dispute')
    .argument('<first>', 'a file or directory in any corpus format')
    .argument('<second>', 'another; texts are paired by their content')
    .requiredOption('--out <dir>', 'the directory to write to; edited files in it are kept')
    .option('--names <first,second>', "the annotators' names; by default those of the two paths", parseNames)
    .action(async (firstPath: string, secondPath: string, options: AdjudicateOptions) =>
      (await import('../adjudicate')).runAdjudicate([firstPath, secondPath], options),
    );
}

function parseNames(argument: string): string[] {
  const names = argument.split(',').map((name) => name.trim());
  if (names.length === 2 && names.every(Boolean) && names[0] !== names[1]) return names;
  throw new InvalidArgumentError('Expected two different names, such as ann1,ann2.');
}
