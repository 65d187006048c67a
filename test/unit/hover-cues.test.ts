import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { type Explanation, NEVER_ABORTED } from '../../server/src/discourse/engine';
import type { Snapshot } from '../../server/src/lsp/documents/snapshot';
import { getLateCues, getReadyExplanation } from '../../server/src/lsp/providers/hover-cues';
import { analyzeWithEngine } from '../support/english';
import { FakeEngine } from '../support/fake-engine';

const TEXT = 'We stayed at home because it rained. We read.';
const OFFSET = TEXT.indexOf('because');
const EXPLANATION = {
  cues: [{ subject: 'the second part', predicate: 'contains “because”' }],
  sensePaths: [],
};

/** The engine's explanations end when the test resolves them. */
async function createSnapshot() {
  const calls: { signal: AbortSignal; resolve: (explanation: Explanation) => void }[] = [];
  const explain = (_analysis: unknown, _boundary: number, signal: AbortSignal) =>
    new Promise<Explanation>((resolve) => calls.push({ signal, resolve }));
  const analysis = await analyzeWithEngine(new FakeEngine(), TEXT);
  return {
    calls,
    snapshot: { analysis, engine: { explain }, settings: {}, signal: NEVER_ABORTED } as unknown as Snapshot,
  };
}

test('cues that are late for a hover are sent separately, and the next hover has them', async () => {
  const { calls, snapshot } = await createSnapshot();
  const lateCues = getLateCues(snapshot, OFFSET);
  expect((await getReadyExplanation(snapshot, 1)).cues).toEqual([]);
  await nextTurn();
  calls[0].resolve(EXPLANATION);
  expect(await lateCues).toBe('the second part contains “because”');
  expect(await getReadyExplanation(snapshot, 1)).toBe(EXPLANATION);
  expect([await getLateCues(snapshot, OFFSET), calls.length]).toEqual([null, 1]);
});

test('a hover at another boundary aborts the explanation in progress', async () => {
  const { calls, snapshot } = await createSnapshot();
  await getReadyExplanation(snapshot, 1);
  await getReadyExplanation(snapshot, 2);
  expect(calls.map(({ signal }) => signal.aborted)).toEqual([true, false]);
});
