import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { type EngineSelection, openModels } from '../../api/models';
import { addEngineOptions } from '../support/engine-options';

export function addLspSubcommand(program: Command): void {
  const command = program
    .command('lsp')
    .description('run the language server')
    .option('--stdio', 'communicate over standard input and output, which is the default')
    .option('--clientProcessId <pid>', 'exit when this process does')
    .action(runLanguageServer);
  addEngineOptions(command);
}

async function runLanguageServer(selection: EngineSelection): Promise<void> {
  const { startLanguageServer } = await import('../../lsp/server');
  // V8 scales the heap with the machine's memory by default, which is too much for a background process.
  setFlagsFromString('--heap-growing-percent=60 --semi-space-growth-factor=1');
  startLanguageServer(process.stdin, process.stdout, await openModels(selection));
}
