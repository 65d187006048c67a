import { type Command, Option } from 'commander';
import { ENGINE_CHOICES } from '../../discourse/engine';
import { createIntegerParser } from './options';

/** The vectors of about a million words. */
const DEFAULT_CACHE_MEGABYTES = 600;

/** Adds the options of `EngineSelection` to a subcommand that analyses text. */
export function addEngineOptions(command: Command): void {
  command
    .addOption(
      new Option('--engine <engine>', 'auto is the most accurate installed one for the language')
        .choices(ENGINE_CHOICES)
        .default('auto')
        .env('DISCOURSE_LENS_ENGINE'),
    )
    .addOption(
      new Option('--cache-size <megabytes>', "the limit of the transformer's disk cache; 0 disables it")
        .argParser(createIntegerParser(0, 1_000_000))
        .default(DEFAULT_CACHE_MEGABYTES)
        .env('DISCOURSE_LENS_CACHE_SIZE'),
    )
    .hook('preAction', () => {
      // The environment names a default for the bundled models, which does not contradict `--model`.
      if (command.getOptionValue('model') !== undefined && command.getOptionValueSource('engine') === 'env') {
        command.setOptionValue('engine', 'auto');
      }
    });
}
