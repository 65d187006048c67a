import { type Command, InvalidArgumentError, Option } from 'commander';
import type { SplitOptions } from '../split';
import { createGroupingOption, createSeedOption } from '../support/query-options';
import { CORPUS_HELP } from '../support/options';

export function addSplitSubcommand(program: Command): void {
  program
    .command('split')
    .description('divide the documents of a corpus into train.list, dev.list and test.list')
    .argument('<corpus...>', CORPUS_HELP)
    .requiredOption('--out <dir>', 'the directory to write the lists to')
    .addOption(
      new Option('--ratio <train:dev:test>', 'the relative sizes of the lists, in documents')
        .argParser(parseRatio)
        .default([80, 10, 10], '80:10:10'),
    )
    .addOption(createSeedOption())
    .addOption(createGroupingOption('split each group in the same ratio'))
    .action(async (paths: string[], options: SplitOptions) =>
      (await import('../split')).runSplit(paths, options),
    );
}

function parseRatio(argument: string): number[] {
  const weights = argument
    .split(/[:,/]/)
    .map((part) => (/^\s*\d*\.?\d+\s*$/.test(part) ? Number(part) : NaN));
  if (weights.length === 3 && weights.every(Number.isFinite) && weights[0] > 0) return weights;
  throw new InvalidArgumentError('Expected three numbers such as 80:10:10, the first above 0.');
}
