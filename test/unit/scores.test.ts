import { expect, test } from 'vitest';
import type { PredictedRelation } from '../../server/src/discourse/types';
import { DocumentScores } from '../../server/src/evaluation/document-scores';
import { ConfusionMatrix } from '../../server/src/evaluation/metrics';

const units = [0, 10, 20].map((start) => ({ start, end: start + 9 }));

function createRelation(
  [first, boundary, last]: number[],
  relation: string,
  confidence = 1,
): PredictedRelation {
  return {
    boundary,
    left: [first, boundary - 1],
    right: [boundary, last],
    nuclearity: 'NS',
    relation,
    class: null,
    confidence,
  };
}

test('Parseval matches spans, and labelled-boundary F1 matches split points', () => {
  const scores = new DocumentScores();
  const gold = {
    name: 'a',
    text: '',
    units,
    relations: [createRelation([0, 1, 1], 'causal-cause'), createRelation([0, 2, 2], 'mode-means')],
  };
  scores.add(gold, {
    units,
    senses: [],
    relations: [
      createRelation([0, 1, 2], 'causal-result', 0.9),
      createRelation([1, 2, 2], 'joint-list', 0.3),
    ],
  });
  expect([
    scores.edus.f1,
    scores.parseval.span.f1,
    scores.parseval.full.f1,
    scores.labelledBoundaries.f1,
  ]).toEqual([1, 0.5, 0, 0.5]);
  expect(scores.calibrationError).toBeCloseTo(0.2);
  expect(scores.getLowConfidenceRates(0.5)).toEqual({ flaggedFraction: 0.5, errorRate: 1 });
});

test('macro-F1 averages over the gold labels only', () => {
  const matrix = new ConfusionMatrix();
  for (const [gold, predicted] of ['aa', 'aa', 'ab', 'cd']) matrix.add(gold, predicted);
  expect([matrix.accuracy, matrix.macroF1]).toEqual([0.5, 0.4]);
});
