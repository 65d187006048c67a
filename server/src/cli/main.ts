// Each subcommand imports its implementation in its action, so that the language server starts without the others.
import { Command } from 'commander';
import { description, name, version } from '../../../package.json';
import { addAdjudicateSubcommand } from './subcommands/adjudicate';
import { addAgreementSubcommand } from './subcommands/agreement';
import { addAnalyzeSubcommand } from './subcommands/analyze';
import { addCheckSubcommand } from './subcommands/check';
import { addConvertSubcommand } from './subcommands/convert';
import { addEvaluateSubcommand } from './subcommands/evaluate';
import { addExperimentSubcommand } from './subcommands/experiment';
import { addLspSubcommand } from './subcommands/lsp';
import { addOutlineSubcommand } from './subcommands/outline';
import { addPredictSubcommand } from './subcommands/predict';
import { addSchemeSubcommand } from './subcommands/scheme';
import { addSearchSubcommand } from './subcommands/search';
import { addSelfTrainSubcommand } from './subcommands/self-train';
import { addSplitSubcommand } from './subcommands/split';
import { addStatsSubcommand } from './subcommands/stats';
import { addStatusSubcommand } from './subcommands/status';
import { addTrainSubcommand } from './subcommands/train';
import { addValidateSubcommand } from './subcommands/validate';
import { closeModelRegistry, reportError, reportInputErrors } from './support/context';
import { addEngineOptions } from './support/engine-options';
import { addFileOptions } from './support/options';

const program = new Command(name)
  .description(description)
  .version(version)
  .showHelpAfterError('(add --help for usage)');

addAnalyzeSubcommand(program);
addPredictSubcommand(program);
addEvaluateSubcommand(program);
addTrainSubcommand(program);
addSelfTrainSubcommand(program);
addConvertSubcommand(program);
addExperimentSubcommand(program);
addAgreementSubcommand(program);
addStatsSubcommand(program);
addSearchSubcommand(program);
addSplitSubcommand(program);
addOutlineSubcommand(program);
// A subcommand with `--model` analyses text.
program.commands
  .filter(({ options }) => options.some(({ long }) => long === '--model'))
  .forEach(addEngineOptions);
addValidateSubcommand(program);
addCheckSubcommand(program);
// Every subcommand above reads files.
program.commands.forEach(addFileOptions);
addSchemeSubcommand(program);
addStatusSubcommand(program);
addAdjudicateSubcommand(program);
addLspSubcommand(program);

// A reader such as `head` may close the pipe early, which is not an error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportError(error.message);
  process.exit();
});

await reportInputErrors(() => program.parseAsync()).finally(closeModelRegistry);
