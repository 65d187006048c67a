import { expect, test } from 'vitest';
import { findDecisionPath, findLeafCounts } from '../../server/src/ml/decision-tree';
import { trainDecisionTree } from '../../server/src/ml/trainers/cart';
import { decideVerdict } from '../../server/src/training/adaptation/comparison';

test('a decision tree stores the label counts of each leaf, and the feature tests on the path to it', () => {
  const rows = Array.from({ length: 90 }, (_, index) => ({
    features: Int32Array.of(1, 10 + (index % 3)),
    label: index % 3,
  }));
  const tree = trainDecisionTree(rows, 4, (feature) => `has ${feature}`);
  expect([10, 11, 12].map((feature) => [...findLeafCounts(tree, Int32Array.of(1, feature))])).toEqual([
    [30, 0, 0, 0],
    [0, 30, 0, 0],
    [0, 0, 30, 0],
  ]);
  const path = findDecisionPath(tree, Int32Array.of(1, 12));
  expect(path.map(({ answer }) => answer)).toEqual(path.map(({ question }) => question === 'has 12'));
  expect(path.length).toBeGreaterThan(0);
});

const CHANGED_LABELS = 'labels that you changed';
const ACCEPTED_LABELS = 'labels that you accepted';

test.each([
  ['unknown', [['unit F1', 10, 0.5, 0.9]]],
  ['unknown', [[CHANGED_LABELS, 100, 0, 0.4]]],
  [
    'better',
    [
      [CHANGED_LABELS, 100, 0, 0.4],
      [ACCEPTED_LABELS, 50, 1, 0.9],
    ],
  ],
  [
    'worse',
    [
      [CHANGED_LABELS, 100, 0, 0.1],
      [ACCEPTED_LABELS, 50, 1, 0.6],
    ],
  ],
  ['same', [['unit F1', 1000, 0.9, 0.903]]],
  [
    'worse',
    [
      ['unit F1', 1000, 0.6, 0.9],
      ['sense accuracy', 1000, 0.6, 0.5],
    ],
  ],
] as const)('the verdict is %s for [name, count, before, after] = %j', (expected, metrics) => {
  expect(decideVerdict(metrics.map(([name, count, before, after]) => ({ name, count, before, after })))).toBe(
    expected,
  );
});
