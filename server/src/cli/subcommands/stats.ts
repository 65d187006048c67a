import type { Command } from 'commander';
import type { StatsOptions } from '../stats';
import { addTableOptions, CORPUS_HELP, createIntegerParser } from '../support/options';
import { addPredictionOptions, createGroupingOption, createSeedOption } from '../support/query-options';

export function addStatsSubcommand(program: Command): void {
  const command = addTableOptions(program.command('stats'))
    .description('count the labels of a corpus and the senses of its connectives, or compare its groups')
    .argument('<corpus...>', `${CORPUS_HELP}; with --predict, also raw texts`)
    .addOption(createGroupingOption('compare the rates of groups'))
    .option('--per-document', 'print the counts of each document instead')
    .option(
      '--permutations <count>',
      'the number of permutations in each test',
      createIntegerParser(99, 999_999),
      9999,
    )
    .addOption(createSeedOption())
    .option('--predict', "count a model's labels for the texts");
  addPredictionOptions(command).action(async (paths: string[], options: StatsOptions) =>
    (await import('../stats')).runStats(paths, options),
  );
}
