import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { name, version } from '../../package.json';
import { createTempDirectory } from '../support/command';

const [ANALYZER_EXAMPLE, CORPUS_EXAMPLE] = Array.from(
  readFileSync('docs/library.md', 'utf8').matchAll(/^```ts\n(.*?)^```/gms),
  ([, code]) => code,
);
/** Fails to compile if the types are missing or too loose. */
const TYPE_CHECKS = `
import { createAnalyzer } from 'discourse-lens';
const analyzer = await createAnalyzer();
// @ts-expect-error
await analyzer.analyze('', { markup: 'html' });
for await (const result of analyzer.analyzeStream([{ id: 1n, text: '' }])) {
  result.id satisfies bigint | null;
  // @ts-expect-error
  result.units;
}`;
const COMPILER_OPTIONS = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  skipLibCheck: false,
  module: 'nodenext',
  types: [],
  noEmit: true,
};

function createTarball(cwd: string): string {
  execFileSync('npm', ['pack', '--silent', '--pack-destination', cwd]);
  return join(cwd, `${name}-${version}.tgz`);
}

test.each([
  ['a tarball', createTarball],
  ['the last commit', () => `git+${pathToFileURL(resolve('.')).href}`],
])('the command and the library work when installed from %s', (_, getSource) => {
  const cwd = createTempDirectory({
    'package.json': '{}',
    'tsconfig.json': JSON.stringify({ compilerOptions: COMPILER_OPTIONS }),
    'a.txt': 'We stayed at home because it was raining.',
    'analyzer.mts': ANALYZER_EXAMPLE,
    'corpus.mts': CORPUS_EXAMPLE,
    'types.mts': TYPE_CHECKS,
  });
  const runNode = (...args: string[]) => execFileSync(process.execPath, args, { cwd, encoding: 'utf8' });
  execFileSync('npm', ['install', '--silent', getSource(cwd)], { cwd });
  expect(
    execFileSync(join(cwd, 'node_modules/.bin', name), ['analyze', 'a.txt'], { cwd, encoding: 'utf8' }),
  ).toContain('causal-cause');
  expect(runNode('analyzer.mts')).toContain('causal-cause because it was raining.');
  expect(runNode('corpus.mts')).toContain('rain.dis');
  expect(runNode('-p', `require('${name}/analysis.schema.json').title`)).toContain('Discourse Lens analysis');
  const compiler = resolve('node_modules/typescript/bin/tsc');
  expect(spawnSync(process.execPath, [compiler], { cwd, encoding: 'utf8' })).toMatchObject({
    stdout: '',
    status: 0,
  });
});
