import { type Command, Option } from 'commander';
import type { OutlineOptions } from '../outline';
import { createIntegerParser } from '../support/options';
import { addPredictionOptions } from '../support/query-options';

export function addOutlineSubcommand(program: Command): void {
  const command = program
    .command('outline')
    .description("print each paragraph's key sentence, and how it relates to the paragraphs before it")
    .argument('<path...>', 'texts, annotated files with a tree, or directories of either')
    .option(
      '--depth <levels>',
      'add this many levels of supporting sentences',
      createIntegerParser(0, 100),
      0,
    )
    .addOption(
      new Option('--format <format>', 'json is one line for each document')
        .choices(['text', 'json'])
        .default('text'),
    );
  addPredictionOptions(command).action(async (paths: string[], options: OutlineOptions) =>
    (await import('../outline')).runOutline(paths, options),
  );
}
