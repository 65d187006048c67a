import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { NO_CONSTRAINTS } from '../../server/src/discourse/constraints';
import { DocumentAnalysis } from '../../server/src/discourse/document-analysis';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { getTopLabel } from '../../server/src/discourse/ranking';
import type { BoundaryConstraint } from '../../server/src/discourse/types';
import { extractCorpusBlocks } from '../../server/src/text/plain-text';
import { analyzeWithEngine, ENGLISH_EXAMPLE, linearEngine } from '../support/english';
import { FakeEngine } from '../support/fake-engine';

const CAUSAL_TEXT = 'We stayed at home because it was raining.';
const BOOK = Array.from(
  { length: 400 },
  (_, index) => `Ferry ${index} was late because it rained. We waited.`,
).join('\n\n');

function isPlainData(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'function';
  if (value instanceof Float32Array) return true;
  return (Array.isArray(value) || value.constructor === Object) && Object.values(value).every(isPlainData);
}

describe.each([
  ['linear', linearEngine],
  ['fake', new FakeEngine()],
])('the %s engine', (_, engine) => {
  /** Each constraint applies before the first occurrence of its key. */
  function analyzeConstrained(text: string, byWords: Record<string, BoundaryConstraint>) {
    const blocks = extractCorpusBlocks(text);
    const located = Object.entries(byWords).map(([words, constraint]) => ({
      ...constraint,
      start: text.indexOf(words),
      end: text.indexOf(words),
    }));
    return analyzeWithEngine(engine, text, { blocks, constraints: new Map([[blocks[0], located]]) });
  }

  test('returns plain data that survives structuredClone', async () => {
    const analysis = await analyzeWithEngine(engine, ENGLISH_EXAMPLE);
    expect([analysis.data, engine.modelInfo].map(isPlainData)).toEqual([true, true]);
    expect(new DocumentAnalysis(ENGLISH_EXAMPLE, structuredClone(analysis.data)).flatten()).toEqual(
      analysis.flatten(),
    );
  });

  test('gives the relation and the sense a distribution', async () => {
    const analysis = await analyzeWithEngine(engine, CAUSAL_TEXT);
    expect(getTopLabel(analysis.getRelationNodes()[0].node.distribution).relation).toBe('causal-cause');
    expect(getTopLabel(analysis.getSenses()[0].data.distribution)).toBe('Contingency.Cause.Reason');
  });

  test('has a sense distribution at a boundary without a sense', async () => {
    const analysis = await analyzeWithEngine(engine, '"The shop is closed," she said, smiling.');
    const boundary = analysis.findEduIndex(0) + 1;
    const senseless = analysis.getSenses(boundary, boundary).length === 0;
    expect([senseless, analysis.getSenseDistribution(boundary)?.labels]).toEqual([
      true,
      expect.arrayContaining(['EntRel']),
    ]);
  });

  test('marks the EDUs that start a sentence', async () => {
    const { data } = await analyzeWithEngine(engine, `${CAUSAL_TEXT} Nobody came.`);
    expect(data.paragraphs[0].edus.map(({ startsSentence }) => startsSentence)).toEqual([true, false, true]);
  });

  test('applies constraints on segmentation', async () => {
    const analysis = await analyzeConstrained(CAUSAL_TEXT, {
      'at home': { startsUnit: true },
      because: { startsUnit: false },
    });
    expect(analysis.getEduRanges().map((range) => analysis.quoteRanges([range]))).toEqual([
      'We stayed',
      'at home because it was raining.',
    ]);
  });

  test('applies a confirmed label and sense, and keeps the model’s distribution', async () => {
    const label = { nuclearity: 'SN', relation: 'custom' } as const;
    const senses = [{ type: 'Explicit', sense: 'Custom.Sense', wording: 'because' } as const];
    const analysis = await analyzeConstrained(CAUSAL_TEXT, { because: { startsUnit: true, label, senses } });
    expect(analysis.flatten()).toMatchObject({
      relations: [{ ...label, confidence: 1, confirmed: true }],
      senses: [{ sense: 'Custom.Sense', connective: [{ start: 18, end: 25 }], confirmed: true }],
    });
    expect(getTopLabel(analysis.getRelationNodes()[0].node.distribution).relation).toBe('causal-cause');
  });

  test.each([
    [1, 2, [0, 1]],
    [2, 1, [1, 1]],
  ])('orders boundaries of heights %i and %i', async (firstHeight, secondHeight, expectedLeftSpan) => {
    const analysis = await analyzeConstrained('It rained. We waited. They left.', {
      We: { startsUnit: true, height: firstHeight },
      They: { startsUnit: true, height: secondHeight },
    });
    expect(analysis.flatten().relations[1].left).toEqual(expectedLeftSpan);
  });

  test('classifies a pair by relation and by sense', async () => {
    const sentence = 'We stayed at home because it was raining .';
    const [left, right] = [
      { start: 0, end: 17 },
      { start: 18, end: sentence.length },
    ].map((range) => ({ sentence, ranges: [range] }));
    const pair = { left, right, sameSentence: true, tokensBetweenSentences: 0, leftIsSatellite: false };
    for (const task of ['relations', 'senses'] as const) {
      expect(
        (await engine.classifyPairs([pair], { task, byClass: true }, NEVER_ABORTED)).map(getTopLabel),
      ).toEqual(['causal']);
    }
  });

  test('rejects with the reason of an aborted signal', async () => {
    const signal = AbortSignal.abort(new Error('stale'));
    await expect(engine.analyze(extractCorpusBlocks(CAUSAL_TEXT), NO_CONSTRAINTS, signal)).rejects.toThrow(
      'stale',
    );
  });
});

describe('the linear engine', () => {
  test('yields to the event loop, and stops when the signal aborts', async () => {
    const controller = new AbortController();
    const result = linearEngine.analyze(
      extractCorpusBlocks(BOOK.repeat(20)),
      NO_CONSTRAINTS,
      controller.signal,
    );
    await nextTurn();
    controller.abort(new Error('stale'));
    await expect(result).rejects.toThrow('stale');
  });

  test('shares unchanged paragraphs and subtrees between versions', async () => {
    const cache = {};
    const before = await analyzeWithEngine(linearEngine, BOOK, { cache });
    const after = await analyzeWithEngine(linearEngine, BOOK.replace('Ferry 200 was', 'Ferry 200 was very'), {
      cache,
    });
    const changed = after.data.paragraphs.flatMap((paragraph, index) =>
      paragraph === before.data.paragraphs[index] ? [] : index,
    );
    expect(changed).toEqual([200, 201]);
    const previousNodes = new Set(before.getRelationNodes().map(({ node }) => node));
    expect(after.getRelationNodes().filter(({ node }) => !previousNodes.has(node)).length).toBeLessThan(60);
  });

  test('finishes a preview first, and shares its paragraphs with the complete analysis', async () => {
    const cache = {};
    const blocks = extractCorpusBlocks(BOOK);
    const complete = analyzeWithEngine(linearEngine, '', { blocks, cache });
    const preview = await Promise.race([
      complete,
      analyzeWithEngine(linearEngine, '', { blocks: blocks.slice(300, 310), cache, isPreview: true }),
    ]);
    expect(preview.data.paragraphs).toHaveLength(10);
    expect((await complete).data.paragraphs[305]).toBe(preview.data.paragraphs[5]);
  });

  test('explains only its own analyses', async () => {
    const { data } = await analyzeWithEngine(linearEngine, CAUSAL_TEXT);
    await expect(linearEngine.explain(structuredClone(data), 1, NEVER_ABORTED)).rejects.toThrow(
      'not returned by this engine',
    );
  });
});
