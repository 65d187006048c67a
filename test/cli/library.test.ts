// Runs programs against the built package, which they import by its name.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { runCli } from '../support/command';

const TEXT = '# Rain\n\nWe stayed at *home* because it was raining.';

/** A program that does not exit by itself has the status null. */
function runProgram(source: string, inputType = 'module') {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [`--input-type=${inputType}`, '-e', source],
    {
      encoding: 'utf8',
      timeout: 50_000,
    },
  );
  expect([status, stderr]).toEqual([0, '']);
  return JSON.parse(stdout) as unknown;
}

test('the library returns the JSON of the command, and its program exits without dispose', () => {
  const result = runProgram(`
    import { createAnalyzer } from 'discourse-lens';
    const analyzer = await createAnalyzer({ engine: 'linear', scheme: 'classic', offsets: 'bytes' });
    console.log(JSON.stringify(await analyzer.analyze(${JSON.stringify(TEXT)}, { markup: 'markdown' })));`);
  const args = 'analyze - --format json --scheme classic --offsets bytes --markup markdown'.split(' ');
  expect({ file: '-', ...(result as object) }).toEqual(JSON.parse(runCli(args, { input: TEXT }).stdout));
});

test('importing adds no global, and analysing adds no listener to the process', () => {
  const [before, imported, analysed] = runProgram(`
    const getState = () => ({
      globals: Object.getOwnPropertyNames(globalThis),
      listeners: process.eventNames().map((name) => [name, process.listenerCount(name)]),
    });
    const states = [getState()];
    const { createAnalyzer } = await import('discourse-lens');
    states.push(getState());
    await (await createAnalyzer({ engine: 'linear' })).analyze(${JSON.stringify(TEXT)});
    console.log(JSON.stringify([...states, getState()]));`) as { listeners: unknown }[];
  expect(imported).toEqual(before);
  expect(analysed.listeners).toEqual(before.listeners);
});

test('CommonJS can require it', () => {
  expect(
    runProgram(`console.log(JSON.stringify(Object.keys(require('discourse-lens'))))`, 'commonjs'),
  ).toEqual([
    'EXPORT_FORMAT_NAMES',
    'InputError',
    'createAnalyzer',
    'formatCorpus',
    'readCorpus',
    'writeCorpus',
  ]);
});
