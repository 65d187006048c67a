import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { NO_CONSTRAINTS } from '../../server/src/discourse/constraints';
import type { Engine } from '../../server/src/discourse/engine';
import { AnalysisJob } from '../../server/src/lsp/documents/analysis-job';
import { parsePlainText } from '../../server/src/text/plain-text';

/** Its analysis never ends. */
function startJob() {
  const analyze = vi.fn<Engine['analyze']>(() => new Promise(() => undefined));
  const engine = { analyze } as unknown as Engine;
  const job = new AnalysisJob(
    { engine, text: '', blocks: [], constraints: NO_CONSTRAINTS, cache: {} },
    vi.fn(),
  );
  const startRequest = () => {
    const controller = new AbortController();
    const result = job.waitForResult(job.analyzeAll(), controller.signal);
    return async () => {
      controller.abort(new Error('cancelled'));
      await expect(result).rejects.toThrow('cancelled');
    };
  };
  return { job, startRequest, isEngineAborted: () => analyze.mock.calls[0][2].aborted };
}

test('the engine is aborted when the last request that waits for it is cancelled', async () => {
  const { startRequest, isEngineAborted } = startJob();
  const [cancelFirst, cancelSecond] = [startRequest(), startRequest()];
  await cancelFirst();
  expect(isEngineAborted()).toBe(false);
  await cancelSecond();
  expect(isEngineAborted()).toBe(true);
});

test('the engine continues if the client has a preview to replace', async () => {
  const { job, startRequest, isEngineAborted } = startJob();
  await job.waitForResult(Promise.resolve('preview'), undefined);
  await startRequest()();
  expect(isEngineAborted()).toBe(false);
});

/** The complete analysis takes longer than the timeout of 0 ms. Returns whether the request got a preview. */
async function isPreviewUsed(editedText: string, modelName?: string) {
  const createInput = (firstText: string, name?: string) => {
    const text = [firstText, 'Two.', 'Three.', 'Four.'].join('\n\n');
    const analyze: Engine['analyze'] = async (_blocks, _constraints, _signal, options) => {
      if (!options?.isPreview) await nextTurn();
      return { blocks: [], paragraphs: [], tree: undefined };
    };
    return {
      engine: { analyze, modelInfo: { modelName: name } } as Engine,
      text,
      blocks: parsePlainText(text),
      constraints: NO_CONSTRAINTS,
      cache: {},
    };
  };
  const job = new AnalysisJob(createInput(editedText, modelName), vi.fn(), createInput('One.'));
  return (await job.analyzeNear({ start: 0, end: 0 }, 0)).isPreview;
}

test('a late analysis is awaited after a small edit', async () => {
  expect(await isPreviewUsed('One more.')).toBe(false);
});

test('a late analysis is previewed after a long paste or a change of model', async () => {
  expect(await isPreviewUsed('One more. '.repeat(400))).toBe(true);
  expect(await isPreviewUsed('One more.', 'retrained')).toBe(true);
});
