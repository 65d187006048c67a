import { expect, test } from 'vitest';
import type { EvaluationSummary } from '../../server/src/evaluation/summary';
import { createTempDirectory, runCli } from '../support/command';

test('evaluate prints JSON, with gold units, intervals and errors', () => {
  const cwd = createTempDirectory({
    'a.lens': '= We stayed\n= at home because it was raining. | 1 NS purpose-goal\n',
    'b.lens': '= We left\n= because it was snowing. | 1 NS causal-cause\n',
  });
  const args = 'evaluate . --language en --format json --gold-units --errors --bootstrap 200 --seed 7';
  const { stdout, stderr, status } = runCli(args.split(' '), { cwd });
  expect([stderr, status]).toEqual(['', 0]);
  expect(JSON.parse(stdout) as EvaluationSummary).toMatchObject({
    language: 'en',
    goldUnitDocumentCount: 2,
    bootstrap: { resampleCount: 200, seed: 7 },
    measures: { units: { f1: 1, f1Interval: [1, 1] } },
    relations: { count: 2, accuracy: 0.5, accuracyInterval: [0, 1] },
    errors: [{ layer: 'relation', gold: 'purpose', left: 'We stayed' }],
  });
});
