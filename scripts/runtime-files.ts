// Copies ONNX Runtime beside the bundle. As a dependency, its install script would download CUDA libraries.
import { cpSync, globSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { UNIVERSAL_TARGET } from './targets';

const OUTPUT_DIRECTORY = 'dist/node_modules';
const COMMON_PATTERNS = ['onnxruntime-common/package.json', 'onnxruntime-common/dist/cjs/*.{js,json}'];
const WEB_ASSEMBLY_PATTERNS = [
  'onnxruntime-web/package.json',
  'onnxruntime-web/dist/{ort.node.min.js,ort-wasm-simd-threaded.{mjs,wasm}}',
];
/** A copy of the library that the binding does not link to. */
const UNUSED_PATTERNS = ['**/libonnxruntime.*.*.*.dylib'];

function getPatterns(target: string): string[] {
  if (target === UNIVERSAL_TARGET) return WEB_ASSEMBLY_PATTERNS;
  const binaries = `onnxruntime-node/bin/*/${target.replace('-', '/')}/*`;
  return ['onnxruntime-node/package.json', 'onnxruntime-node/dist/*.js', binaries];
}

/** Replaces the runtime in `dist` with those of `targets`. */
export function copyRuntimeFiles(targets: readonly string[]): void {
  rmSync(OUTPUT_DIRECTORY, { recursive: true, force: true });
  const patterns = [...COMMON_PATTERNS, ...targets.flatMap(getPatterns)];
  for (const path of globSync(patterns, { cwd: 'node_modules', exclude: UNUSED_PATTERNS })) {
    cpSync(join('node_modules', path), join(OUTPUT_DIRECTORY, path));
  }
}
