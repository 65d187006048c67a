// Usage: package.ts [TARGET…|host] [--base-content-url URL --base-images-url URL] builds a .vsix for each target, by default for all.
// `package.ts npm` prepares `dist` for the npm package, which serves every platform.
// With `repository` in package.json, the links and pictures of the README point into that repository.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { copyRuntimeFiles } from './runtime-files';
import { ALL_TARGETS, getVsixName, HOST_TARGET, UNIVERSAL_TARGET } from './targets';

/** vsce derives the two base URLs for GitHub and GitLab. Any other host needs them as options. */
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'base-content-url': { type: 'string' }, 'base-images-url': { type: 'string' } },
});

async function packageExtension(targets: readonly string[]): Promise<void> {
  const { repository } = JSON.parse(readFileSync('package.json', 'utf8')) as { repository?: unknown };
  const isPublishable = repository !== undefined || options['base-content-url'] !== undefined;
  if (!isPublishable) {
    console.warn(
      'package.json has no `repository`, so this package is for local use: see docs/publishing.md.',
    );
  }
  for (const target of new Set(targets)) {
    if (!ALL_TARGETS.includes(target)) {
      throw new Error(`unknown target "${target}": expected host, ${ALL_TARGETS.join(', ')}`);
    }
    copyRuntimeFiles([target]);
    await createVSIX({
      target: target === UNIVERSAL_TARGET ? undefined : target,
      packagePath: getVsixName(target),
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: isPublishable,
      baseContentUrl: options['base-content-url'],
      baseImagesUrl: options['base-images-url'],
    });
  }
}

const names = positionals.map((name) => (name === 'host' ? HOST_TARGET : name));
if (names[0] === 'npm') copyRuntimeFiles(ALL_TARGETS);
else void packageExtension(names.length > 0 ? names : ALL_TARGETS);
