import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { AS_ES_MODULE, FOR_NODE } from '../../scripts/bundling';
import { InputError, NoTrainingDataError } from '../../server/src/errors/input-error';
import { WorkerPool } from '../../server/src/runtime/worker-pool';
import { createTempDirectory } from '../support/command';

const WORKER_SOURCE = `
  import { workerEmit } from 'workerpool';
  import { InputError, NoTrainingDataError } from './server/src/errors/input-error';
  import { registerTasks } from './server/src/runtime/worker-thread';
  registerTasks({
    echo: (value) => value,
    throwError(name) { throw new ({ Error, InputError, NoTrainingDataError })[name]('a.txt: invalid'); },
    exit: () => process.exit(3),
    spin() { workerEmit('started'); for (;;); },
  });`;

function createPool() {
  const outfile = join(createTempDirectory({}), 'worker.mjs');
  buildSync({
    ...FOR_NODE,
    ...AS_ES_MODULE,
    stdin: { contents: WORKER_SOURCE, resolveDir: process.cwd() },
    outfile,
  });
  const pool = new WorkerPool<Record<string, (value?: unknown) => unknown>, string>(pathToFileURL(outfile));
  onTestFinished(() => pool.terminate());
  return pool;
}

test('arguments and results are structured clones', async () => {
  const value = new Map([['en', Int8Array.of(1, 2)]]);
  expect(await createPool().runTask('echo', [value])).toEqual(value);
});

test.each([Error, InputError, NoTrainingDataError])(
  'a thrown error keeps its class and message (%#)',
  async (ErrorClass) => {
    const error = await createPool()
      .runTask('throwError', [ErrorClass.name])
      .catch((reason: unknown) => reason);
    expect(error).toMatchObject({ constructor: ErrorClass, message: 'a.txt: invalid' });
  },
);

test('a thread that exits rejects its task, and is replaced', async () => {
  const pool = createPool();
  await expect(pool.runTask('exit', [])).rejects.toThrow('exitCode: `3`');
  expect(await pool.runTask('echo', [1])).toBe(1);
});

test('terminate stops a synchronous computation', async () => {
  const pool = createPool();
  const started = Promise.withResolvers<string>();
  const rejection = expect(pool.runTask('spin', [], { onEvent: started.resolve })).rejects.toThrow(
    'terminated',
  );
  expect(await started.promise).toBe('started');
  await pool.terminate();
  await rejection;
});
