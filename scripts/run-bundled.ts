// Bundles a script and runs it. tsx wraps every closure to preserve its name, which slows training severely.
import { spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { buildSync } from 'esbuild';
import { AS_ES_MODULE, copyLanguageIdentifierAssets, FOR_NODE } from './bundling';

const [script, ...args] = process.argv.slice(2);
const outfile = 'node_modules/.cache/discourse-lens/script.mjs';
// Playwright reads files relative to its own modules, so it cannot be bundled.
buildSync({ ...FOR_NODE, ...AS_ES_MODULE, entryPoints: [script], outfile, external: ['playwright-core'] });
copyLanguageIdentifierAssets(dirname(outfile));
process.exitCode =
  spawnSync(process.execPath, ['--max-old-space-size=8000', outfile, ...args], { stdio: 'inherit' }).status ??
  1;
