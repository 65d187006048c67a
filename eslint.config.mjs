import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import importPlugin, { createNodeResolver } from 'eslint-plugin-import-x';
import nodePlugin from 'eslint-plugin-n';
import tseslint from 'typescript-eslint';

/** The directories of `server/src` that compute only. Each may import from its own row and from earlier rows. */
const PURE_LAYERS = [
  ['errors', 'text', 'ml'],
  ['languages'],
  ['discourse'],
  ['engines'],
  ['formats', 'annotations', 'diagram'],
  ['evaluation'],
  ['training'],
  ['research', 'queries'],
];
const IO_LAYERS = [['storage', 'crawler', 'runtime'], ['api']];
const LAYERS = [...PURE_LAYERS, ...IO_LAYERS, ['protocol'], ['lsp'], ['cli']];
/** Everything else uses an engine through the interface in `discourse`. */
const LINEAR_ENGINE_IMPORTERS =
  'server/src/{engines,training,research,runtime,storage/models,storage/self-training}/**';

const EDITOR_MODULES = ['vscode', 'vscode-*'];
const IO_MODULES = [
  'node:*',
  '!node:timers',
  'chokidar',
  'env-paths',
  'proper-lockfile',
  'tinyglobby',
  'undici',
  'workerpool',
];
/** The Node.js versions of the VS Code releases that `engines.vscode` accepts. */
const EDITOR_NODE_VERSION = '^22.19.0 || >=24';

const toServerPath = (directory) => `server/src/${directory}`;
const toServerGlobs = (layers) => layers.flat().map((directory) => `${toServerPath(directory)}/**`);

const LAYER_ZONES = LAYERS.map((directories, index) => ({
  target: directories.map(toServerPath),
  from: [...LAYERS.slice(index + 1).flatMap((later) => later.map(toServerPath)), 'client', 'scripts', 'test'],
  message: 'See the layers in docs/architecture.md.',
}));

function restrictImports(files, patterns) {
  return { files, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['dist', '.vscode-test'] },
  js.configs.recommended,
  {
    files: ['**/*.{ts,mts}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { 'import-x': importPlugin },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.js', '.json'] })],
    },
    rules: {
      curly: ['error', 'multi-line'],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': ['error', { zones: LAYER_ZONES }],
    },
  },
  {
    files: ['server/src/**'],
    ignores: [LINEAR_ENGINE_IMPORTERS],
    rules: {
      'import-x/no-restricted-paths': [
        'error',
        {
          zones: [
            ...LAYER_ZONES,
            {
              target: 'server/src',
              from: 'server/src/engines',
              message: 'Use the engine interface in discourse/.',
            },
          ],
        },
      ],
    },
  },
  {
    files: ['server/src/**', 'client/src/**'],
    plugins: { n: nodePlugin },
    settings: { node: { version: EDITOR_NODE_VERSION } },
    rules: {
      'n/no-unsupported-features/es-builtins': 'error',
      'n/no-unsupported-features/node-builtins': 'error',
    },
  },
  restrictImports(toServerGlobs(PURE_LAYERS), [
    { group: [...IO_MODULES, ...EDITOR_MODULES], message: 'This layer uses no disk, network or editor API.' },
  ]),
  restrictImports(toServerGlobs(IO_LAYERS), [
    { group: EDITOR_MODULES, message: 'Only lsp/ and protocol/ use editor APIs.' },
  ]),
  restrictImports(
    ['client/webview/**'],
    [
      { regex: 'server/src/(?!diagram/|protocol/)', message: 'The webview only renders diagrams.' },
      { group: ['node:*', ...EDITOR_MODULES], message: 'The webview runs in a browser.' },
    ],
  ),
  restrictImports(
    ['client/src/**'],
    [
      { regex: 'server/src/(?!protocol/)', message: 'The client contains no analysis code.' },
      {
        regex: 'server/src/protocol/',
        allowTypeImports: true,
        message: 'The client imports only the message types.',
      },
    ],
  ),
);
