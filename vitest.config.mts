import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

// For the processes that tests start. A test of the transformer passes `--engine`, `--model` or the setting.
Object.assign(process.env, { DISCOURSE_LENS_ENGINE: 'linear', DISCOURSE_LENS_CACHE_SIZE: '0' });

/** The files that call `vi.mock`. Each needs its own module cache, which the other fast tests share. */
const MODULE_MOCKING_TESTS = ['test/unit/{http-client,teacher}.test.ts'];
const FAST_TEST_TIMEOUT_MS = process.env.FUZZ ? 0 : 60_000;

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'fast',
          alias: { vscode: fileURLToPath(new URL('test/support/fake-vscode.ts', import.meta.url)) },
          include: ['test/{unit,protocol,cli}/**/*.test.ts'],
          exclude: MODULE_MOCKING_TESTS,
          isolate: false,
          testTimeout: FAST_TEST_TIMEOUT_MS,
        },
      },
      { test: { name: 'fast-isolated', include: MODULE_MOCKING_TESTS, testTimeout: FAST_TEST_TIMEOUT_MS } },
      {
        test: {
          name: 'encoder',
          include: ['test/encoder/*.test.ts'],
          testTimeout: 60_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'packaged',
          include: ['test/packaged/**/*.test.ts'],
          testTimeout: 300_000,
          hookTimeout: 120_000,
          fileParallelism: false,
        },
      },
    ],
    // The default leaves one core to the main thread, which is idle once the modules are transformed.
    maxWorkers: '100%',
  },
});
