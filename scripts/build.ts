import { rmSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { AS_ES_MODULE, AS_EXTENSION, copyLanguageIdentifierAssets, FOR_NODE } from './bundling';
import { writeLicences } from './licences';

rmSync('dist', { recursive: true, force: true });
const common = {
  ...FOR_NODE,
  outdir: 'dist',
  metafile: true,
  minifyWhitespace: true,
  minifySyntax: true,
} as const;
const results = [
  buildSync({
    ...common,
    ...AS_ES_MODULE,
    entryPoints: {
      'discourse-lens': 'server/src/cli/bin.ts',
      library: 'server/src/api/library.ts',
      worker: 'server/src/api/worker.ts',
      'inference-worker': 'server/src/runtime/inference/worker.ts',
      'analyze-worker': 'server/src/cli/analyze-worker.ts',
    },
    splitting: true,
  }),
  buildSync({ ...common, ...AS_EXTENSION, entryPoints: { extension: 'client/src/extension.ts' } }),
  buildSync({
    ...common,
    platform: 'browser',
    target: 'es2023',
    outdir: 'dist/webview',
    entryPoints: [
      { in: 'client/webview/main.ts', out: 'tree' },
      { in: 'client/webview/tree.css', out: 'tree' },
    ],
  }),
];
copyLanguageIdentifierAssets('dist');
writeLicences(
  [
    ...results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})),
    'node_modules/onnxruntime-node',
  ],
  'dist/third-party-licences.txt',
);
