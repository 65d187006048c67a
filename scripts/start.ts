import { spawnSync } from 'cross-spawn';
import which from 'which';
import { getVsixName, HOST_TARGET } from './targets';

const EXAMPLE_PATH = 'examples/english.txt';
const editorCommand = ['code', 'code-insiders', 'codium'].find((command) =>
  which.sync(command, { nothrow: true }),
);

if (editorCommand) {
  process.exitCode =
    spawnSync(editorCommand, [`--extensionDevelopmentPath=${process.cwd()}`, EXAMPLE_PATH], {
      stdio: 'inherit',
    }).status ?? 1;
} else {
  process.exitCode =
    spawnSync(process.execPath, ['dist/discourse-lens.mjs', 'analyze', EXAMPLE_PATH], { stdio: 'inherit' })
      .status ?? 1;
  console.log(`
That is the analysis of ${EXAMPLE_PATH}. No VS Code is on the PATH. To see it live, open VS Code,
run "Extensions: Install from VSIX..." and choose ${getVsixName(HOST_TARGET)} in this directory.`);
}
