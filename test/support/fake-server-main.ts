// The language server on the fake engine. Arguments: the directory of the bundled models, and the delay for each block.
import { startLanguageServer } from '../../server/src/lsp/server';
import { FakeRegistry } from './fake-engine';

const [bundledDirectory, delayMs] = process.argv.slice(2);
startLanguageServer(process.stdin, process.stdout, new FakeRegistry(bundledDirectory, Number(delayMs)));
