// Runs copies of the built product that have no ONNX Runtime, so the result does not depend on the bundled transformer.
import { spawnSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { computeChecksum } from '../../server/src/storage/models/model-files';
import { createTempDirectory } from '../support/command';
import { HEAD_LABELS, LANGUAGE_PARAMETERS } from '../support/fake-inference';
import { LspClient } from '../support/lsp-client';

const TEXT = 'We stayed at home because it was raining.';
const MODEL_FILES = {
  'labels.json': JSON.stringify(HEAD_LABELS),
  'tokenizer.json': JSON.stringify({ model: { unk_id: 0, vocab: [['<unk>', 0]] } }),
  'encoder.onnx': '',
};
const MANIFEST = {
  format: 1,
  checksums: Object.fromEntries(
    Object.entries(MODEL_FILES).map(([name, content]) => [name, computeChecksum(Buffer.from(content))]),
  ),
  maskId: 0,
  languages: { en: LANGUAGE_PARAMETERS, pt: LANGUAGE_PARAMETERS },
  defaultLanguages: ['en'],
  trainingFingerprints: [],
};
const TRANSFORMER_FILES = { ...MODEL_FILES, 'transformer.json': JSON.stringify(MANIFEST) };

function install(transformerFiles: Record<string, string>) {
  const files = Object.entries(transformerFiles).map(
    ([name, content]) => [`server/models/transformer/${name}`, content] as const,
  );
  const cwd = createTempDirectory({ ...Object.fromEntries(files), 'server/models/.keep': '', 'a.txt': TEXT });
  cpSync('dist', join(cwd, 'dist'), { recursive: true });
  for (const code of ['en', 'pt', 'tr']) {
    symlinkSync(resolve('server/models', code), join(cwd, 'server/models', code), 'junction');
  }
  const script = join(cwd, 'dist/discourse-lens.mjs');
  const analyze = (...args: string[]) => {
    const env = { ...process.env, DISCOURSE_LENS_ENGINE: undefined, NODE_PATH: undefined };
    const { status, stderr } = spawnSync(process.execPath, [script, 'analyze', 'a.txt', ...args], {
      cwd,
      env,
    });
    return `${status} ${stderr.toString().trim()}`.trim();
  };
  return { script, analyze };
}

const expectUnavailable = (result: string, reason: string) =>
  expect(result).toMatch(
    new RegExp(`^1 .*transformer engine is unavailable: .*${reason}.*--engine linear.*$`),
  );

test('a program may have several transformer analyzers, and exits without disposing them', () => {
  const library = pathToFileURL(join(dirname(install(TRANSFORMER_FILES).script), 'library.mjs'));
  const program = `
    const { createAnalyzer } = await import('${library.href}');
    const analyzers = [await createAnalyzer({ language: 'en' }), await createAnalyzer({ language: 'en' })];
    for (const analyzer of analyzers) await analyzer.analyze('Rain.').catch(({ message }) => console.log(message));
    await analyzers[0].dispose();
    console.log('disposed');`;
  const { status, stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', program], {
    encoding: 'utf8',
    timeout: 50_000,
  });
  // The message comes from each analyzer's child process, which stays running.
  expect(stdout).toMatch(/^(?:.*ONNX Runtime failed to load.*\n){2}disposed\n$/);
  expect(status).toBe(0);
});

describe('analyze', () => {
  test('without a transformer model, the linear engine is the only one', () => {
    const { analyze } = install({});
    expect(analyze('--language', 'en')).toBe('0');
    expectUnavailable(analyze('--engine', 'transformer'), 'this installation has no model');
  });

  test('the manifest chooses the engine for each language, unless --engine does', () => {
    const { analyze } = install(TRANSFORMER_FILES);
    expectUnavailable(analyze('--language', 'en'), 'ONNX Runtime failed to load');
    expect([analyze('--language', 'pt'), analyze('--engine', 'linear')]).toEqual(['0', '0']);
    expectUnavailable(analyze('--language', 'pt', '--engine', 'transformer'), 'ONNX Runtime');
    expectUnavailable(analyze('--language', 'tr', '--engine', 'transformer'), 'language "tr"');
  });

  test('a failure in the child processes is reported once', () => {
    expectUnavailable(install(TRANSFORMER_FILES).analyze('./a.txt', '--jobs', '2'), 'ONNX Runtime');
  });

  test.each(['transformer.json', 'labels.json', 'encoder.onnx'])('a damaged %s is named', (name) => {
    expectUnavailable(install({ ...TRANSFORMER_FILES, [name]: '{}' }).analyze('--language', 'en'), name);
  });

  test('--model decides the engine', () => {
    const { analyze } = install(TRANSFORMER_FILES);
    expect(analyze('--model', 'server/models/en')).toBe('0');
    expect(analyze('--model', 'server/models/en', '--engine', 'transformer')).toMatch(
      /^1 .*on the linear engine$/,
    );
  });
});

test('if the runtime cannot load, the status says why, and the setting selects the linear engine', async () => {
  const client = new LspClient(undefined, undefined, [
    install(TRANSFORMER_FILES).script,
    'lsp',
    '--engine',
    'auto',
  ]);
  onTestFinished(() => client.stop());
  const messages: string[] = [];
  client.connection.onNotification(
    'window/showMessage',
    ({ message }: { message: string }) => void messages.push(message),
  );
  await client.initialize();
  await client.open(TEXT);
  expect((await client.getView()).status).toMatchObject({ analysed: false, isTransformerUnavailable: true });
  expect([await client.getHover(0, 20), await client.getDiagnostics()]).toEqual([undefined, []]);
  expect(messages).toEqual([expect.stringMatching(/ONNX Runtime failed to load.*discourse\.engine/)]);
  await client.configure({ engine: 'linear' });
  expect((await client.getView()).status).toMatchObject({ analysed: true, engine: 'linear' });
});
