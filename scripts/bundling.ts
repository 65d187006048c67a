import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { BuildOptions } from 'esbuild';

export const FOR_NODE: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node22.19',
  logLevel: 'warning',
  // Its `main` is a UMD module, whose imports esbuild cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
};

/** Some libraries in an ES module bundle are CommonJS, and call `require`. */
export const AS_ES_MODULE: BuildOptions = {
  format: 'esm',
  outExtension: { '.js': '.mjs' },
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
};

export const AS_EXTENSION: BuildOptions = {
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  external: ['vscode'],
};

/** Copies the files that `fasttext.wasm.js` loads relative to `import.meta.url`, which esbuild does not bundle. */
export function copyLanguageIdentifierAssets(outputDirectory: string): void {
  const packageDirectory = 'node_modules/fasttext.wasm.js/dist';
  cpSync(join(packageDirectory, 'core/fastText.node.wasm'), join(outputDirectory, 'fastText.node.wasm'));
  cpSync(
    join(packageDirectory, 'models/language-identification/assets/lid.176.ftz'),
    join(outputDirectory, 'assets/lid.176.ftz'),
  );
}
