import { expect, test } from 'vitest';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import type { AnnotatedDocument, PairSet } from '../../server/src/discourse/types';
import { Bootstrap } from '../../server/src/evaluation/bootstrap';
import { evaluateEngine, type EvaluationOptions } from '../../server/src/evaluation/evaluate';
import { computeAccuracy, ConfusionMatrix } from '../../server/src/evaluation/metrics';
import { formatEvaluationReport } from '../../server/src/evaluation/report';
import { summarizeEvaluation } from '../../server/src/evaluation/summary';
import { FakeEngine } from '../support/fake-engine';

const BOOTSTRAP = { resampleCount: 1000, seed: 1 };
const engine = new FakeEngine();

/** Creates a document with two units, which `|` separates in `markedText`. */
function createDocument(name: string, markedText: string, relation: string): AnnotatedDocument {
  const end = markedText.indexOf('|');
  return {
    name,
    text: markedText.replace('|', ' '),
    units: [
      { start: 0, end },
      { start: end + 1, end: markedText.length },
    ],
    relations: [{ boundary: 1, left: [0, 0], right: [1, 1], nuclearity: 'NS', relation }],
  };
}

const DOCUMENTS = [
  createDocument('right', 'We stayed|because it rained.', 'causal-cause'),
  createDocument('label', 'We *left*|because it snowed.', 'elaboration-additional'),
  createDocument('unit', 'We went|to swim because it was hot.', 'elaboration-additional'),
];

async function summarize(
  documents: AnnotatedDocument[],
  options: EvaluationOptions,
  pairSets: PairSet[] = [],
) {
  const evaluation = await evaluateEngine(engine, documents, pairSets, NEVER_ABORTED, options);
  return summarizeEvaluation(evaluation, engine.modelInfo, BOOTSTRAP);
}

/** Each document has `itemCount` items, which are all correct in every other document. */
function getAccuracyInterval(documentCount: number, itemCount: number, options = BOOTSTRAP) {
  const tables = Array.from({ length: documentCount }, (_, index) => {
    const matrix = new ConfusionMatrix();
    for (let count = 0; count < itemCount; count++) matrix.add('a', index % 2 ? 'a' : 'b');
    return matrix.byLabel;
  });
  return new Bootstrap([...tables, new Map()], options).getInterval(computeAccuracy);
}

test('the interval is that of the documents, however many items each has', () => {
  // The normal approximation gives 0.5 ± 1.96 × 0.5 / √400.
  expect(getAccuracyInterval(400, 1)).toEqual([expect.closeTo(0.451, 2), expect.closeTo(0.549, 2)]);
  expect(getAccuracyInterval(400, 20)).toEqual(getAccuracyInterval(400, 1));
  const [first, second] = [1, 2].map((seed) => getAccuracyInterval(400, 1, { resampleCount: 20, seed }));
  expect(first).not.toEqual(second);
});

test('one document, or no resample, gives no interval', () => {
  expect(getAccuracyInterval(1, 20)).toBeNull();
  expect(getAccuracyInterval(20, 1, { ...BOOTSTRAP, resampleCount: 0 })).toBeNull();
});

test('lists the errors that the scores count, in text order', async () => {
  const summary = await summarize(DOCUMENTS, { listsErrors: true });
  expect(summary.measures.units).toMatchObject({ goldCount: 6, predictedCount: 6, correctCount: 5 });
  expect(summary.relations).toMatchObject({ count: 2, accuracy: 0.5, accuracyInterval: [0, 1] });
  expect(summary.relations?.labels[1]).toMatchObject({ label: 'elaboration', predictions: { causal: 1 } });
  expect(summary.errors).toMatchObject([
    { document: 'label', layer: 'relation', offset: 10, gold: 'elaboration', predicted: 'causal' },
    { document: 'unit', layer: 'unit', gold: 'boundary', predicted: null, left: 'We went' },
    { document: 'unit', layer: 'unit', gold: null, predicted: 'boundary', right: 'because it was hot.' },
  ]);
  const report = formatEvaluationReport(summary);
  expect(report).toContain('95% intervals: 0.0–100.0');
  expect(report).toContain(String.raw`| We \*left\* | because it snowed. |`);
});

test('lists the errors of connectives, senses and pairs', async () => {
  const text = 'We left because it snowed. Then we slept.';
  const [because, then] = [8, 27].map((start) => [{ start, end: text.indexOf(' ', start) }]);
  const senses = [because, then].map((connective) => ({
    type: 'Explicit' as const,
    sense: 'Temporal.Synchronous',
    connective,
    arg1: [{ start: 0, end: 7 }],
    arg2: [{ start: 16, end: 26 }],
  }));
  const [left, right] = [senses[0].arg1, because].map((ranges) => ({ sentence: text, ranges }));
  const pair = { left, right, sameSentence: true, tokensBetweenSentences: 0, leftIsSatellite: false };
  const rows = [{ document: 'b', pair, label: 'temporal' }];
  const { errors } = await summarize([{ name: 'a', text, senses }], { listsErrors: true }, [
    { task: 'relations', byClass: true, rows },
  ]);
  expect(errors).toMatchObject([
    { layer: 'sense', offset: 8, gold: 'Temporal.Synchronous', predicted: 'Contingency.Cause' },
    { layer: 'connective', offset: 27, gold: 'Then', predicted: null },
    { layer: 'pair-relation', gold: 'temporal', predicted: 'causal', left: 'We left', right: 'because' },
  ]);
});

test('gold units give the boundaries, also across paragraphs, but no label', async () => {
  const documents = [...DOCUMENTS, createDocument('long', 'A title\n\nand more|of it.', 'joint-list')];
  const summary = await summarize(documents, { goldUnits: true });
  expect(summary).toMatchObject({ goldUnitDocumentCount: 4, errors: undefined });
  expect([summary.measures.units?.f1, summary.measures.parsevalSpan?.f1]).toEqual([1, 1]);
  expect(summary.relations).toMatchObject({ count: 4, accuracy: 0.5 });
  expect(formatEvaluationReport(summary)).toContain('## From gold units, 4 document(s)\n');
});
