import { resolve } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { buildSync } from 'esbuild';
import which from 'which';
import { AS_EXTENSION, FOR_NODE } from '../../scripts/bundling';
import { CodeServer } from '../support/code-server';

const TIMEOUT_MS = 300_000;
const paths = {
  extensionDevelopmentPath: resolve('.'),
  extensionTestsPath: resolve('.vscode-test/suite.cjs'),
};

async function runInCodeServer(): Promise<number> {
  const editor = await CodeServer.start();
  try {
    return await new Promise<number>((resolveExitCode, reject) => {
      setTimeout(
        () => reject(new Error(`the editor tests did not finish within ${TIMEOUT_MS} ms`)),
        TIMEOUT_MS,
      ).unref();
      const log = (_: string, args: unknown[]) => console.log(...args);
      Promise.all([
        editor.page.exposeFunction('codeAutomationLog', log),
        editor.page.exposeFunction('codeAutomationExit', resolveExitCode),
      ])
        .then(() => editor.open(paths))
        .catch(reject);
    });
  } finally {
    await editor.stop();
  }
}

// The suite expects the labels of the linear engine.
process.env.DISCOURSE_LENS_ENGINE = 'linear';
buildSync({
  ...FOR_NODE,
  ...AS_EXTENSION,
  entryPoints: ['test/editor/suite.ts'],
  outfile: paths.extensionTestsPath,
});
const exitCode = which.sync('code-server', { nothrow: true }) ? runInCodeServer() : runTests(paths);
void exitCode.then((code) => (process.exitCode = code));
