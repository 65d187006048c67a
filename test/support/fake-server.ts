import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { AS_ES_MODULE, FOR_NODE } from '../../scripts/bundling';

/** One file for each Vitest worker, since workers may run in parallel. */
const BUNDLE_PATH = resolve(`node_modules/.cache/fake-server-${process.env.VITEST_POOL_ID ?? 0}.mjs`);
let isBuilt = false;

/** Returns the arguments for `node` that start the language server on `FakeEngine`. Needs `npm run build`. */
export function getFakeServerArguments(delayMs = 0): string[] {
  if (!isBuilt) {
    buildSync({
      ...FOR_NODE,
      ...AS_ES_MODULE,
      entryPoints: ['test/support/fake-server-main.ts'],
      outfile: BUNDLE_PATH,
      // The server then finds its worker scripts and assets in dist/.
      define: { 'import.meta.url': JSON.stringify(pathToFileURL('dist/discourse-lens.mjs')) },
    });
    isBuilt = true;
  }
  return [BUNDLE_PATH, resolve('server/models'), String(delayMs)];
}
