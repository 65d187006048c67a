import { afterEach, expect, test, vi } from 'vitest';
import { WRITE_DELAY_MS } from '../../server/src/engines/transformer/analysis-cache';
import { analyzeWithEngine, ENGLISH_EXAMPLE } from '../support/english';
import { createFakeTransformer, FakeInferenceBackend } from '../support/fake-inference';

afterEach(() => void vi.useRealTimers());

async function analyzeInNewProcess(text: string, storedVectors?: Map<string, Int8Array>) {
  const backend = new FakeInferenceBackend(storedVectors);
  const analysis = await analyzeWithEngine(createFakeTransformer('en', backend), text);
  return { result: analysis.flatten(), isEncoded: backend.calls.some(({ name }) => name === 'encoder') };
}

test('a reopened text is not encoded, and has the analysis that it has without stored vectors', async () => {
  const storedVectors = new Map<string, Int8Array>();
  await analyzeInNewProcess(ENGLISH_EXAMPLE, storedVectors);
  const { result } = await analyzeInNewProcess(ENGLISH_EXAMPLE);
  expect(await analyzeInNewProcess(ENGLISH_EXAMPLE, storedVectors)).toEqual({ result, isEncoded: false });
});

test('of the versions of an edited paragraph, only the last before a pause is stored', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const [storedVectors, cache] = [new Map<string, Int8Array>(), {}];
  const engine = createFakeTransformer('en', new FakeInferenceBackend(storedVectors));
  for (const text of ['We left', 'We left e', 'We left ea', 'We left early']) {
    await analyzeWithEngine(engine, text, { cache });
  }
  await vi.advanceTimersByTimeAsync(WRITE_DELAY_MS);
  expect(storedVectors.size).toBe(2);
  expect((await analyzeInNewProcess('We left early', storedVectors)).isEncoded).toBe(false);
});
