import { expect, test } from 'vitest';
import { computePairedPValue } from '../../server/src/evaluation/significance';
import { readPatterns } from '../../server/src/formats/patterns';
import { detectDrift, EMPTY_ERROR_SAMPLE } from '../../server/src/ml/drift-detection';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { loadPatterns } from '../../server/src/storage/self-training/pattern-files';
import { createClauseScorer } from '../../server/src/training/self-training/clause-scorer';
import {
  DEFAULT_SELF_TRAINING_CONFIG,
  MAZIERO_SELF_TRAINING_CONFIG,
} from '../../server/src/training/self-training/config';
import { ClassifierEvaluator } from '../../server/src/training/self-training/evaluator';
import {
  appendToExampleBuffer,
  type PseudoLabelledExample,
} from '../../server/src/training/self-training/example-buffer';
import { createGoldOverlapFilter } from '../../server/src/training/self-training/gold-overlap';
import { SelfTrainingLoop } from '../../server/src/training/self-training/loop';
import { resolvePatternLabels } from '../../server/src/training/self-training/pattern-labels';
import { PatternMatcher } from '../../server/src/training/self-training/pattern-matcher';
import { LABEL_STAGES } from '../../server/src/training/self-training/pseudo-label';
import type { SelfTrainable } from '../../server/src/training/self-training/self-trainable';
import { createStratifiedSplit } from '../../server/src/training/self-training/split';
import {
  extractUnlabelledInstances,
  type InstanceExtractionContext,
  restoreUnlabelledInstance,
} from '../../server/src/training/self-training/unlabelled-instances';

const registry = new ModelRegistry('server/models');

function createContext(code: string): InstanceExtractionContext {
  const analyzer = registry.getAnalyzer(code);
  return { analyzer, scorer: analyzer.structure, stages: ['relations'], hasSpans: true };
}

test.each([
  ['en', 'Although the road was closed, the driver took the risk.', 'adversative-concession'],
  ['en', 'It rained all day. However, we went out.', 'adversative-concession'],
  ['pt', 'O prefeito viajou para assinar o acordo.', 'purpose'],
  ['pt', 'O prefeito afirmou que a obra vai atrasar.', 'attribution'],
  ['tr', 'Toplantıya gitmek istedim ama vaktim yoktu.', 'adversative-concession'],
  ['tr', 'Çocuk eve gelince yemeğini yedi.', 'context-circumstance'],
])('the patterns for %s label “%s”', (code, text, relation) => {
  const context = createContext(code);
  const matcher = new PatternMatcher(loadPatterns({}, code, registry), context.analyzer.language);
  expect(
    [...extractUnlabelledInstances(text, context)].map(
      ({ pair }) => matcher.findMatch(pair)?.pattern.relations[0],
    ),
  ).toEqual([relation]);
});

test.each([
  [['NS purpose-goal', 'SN purpose-goal', 'NS purpose-attribute'], ['NS purpose-goal']],
  [['NS enablement', 'NS elaboration'], ['NS enablement']],
  [['SN purpose', 'NS why'], []],
])('in the inventory %j a pattern resolves to %j', (inventory, labels) => {
  const [pattern] = readPatterns('so that | Right | start | Purpose-Goal | ns');
  expect(resolvePatternLabels(pattern, 'relations', inventory)).toEqual(labels);
});

test('a stored excerpt restores the features that it had in its document', () => {
  const context = { ...createContext('en'), stages: LABEL_STAGES };
  const instances = [
    ...extractUnlabelledInstances(
      'News\n\nWe left because it rained. But Ann stayed.\n\nShe sang when the band came.',
      context,
    ),
  ];
  const features = instances.map(({ views }) => views[0].features);
  expect(new Set(instances.map(({ stage }) => stage))).toEqual(new Set(LABEL_STAGES));
  expect(
    instances.map((instance) => restoreUnlabelledInstance(instance, context)?.views[0].features),
  ).toEqual(features);
});

test('a nucleus keeps its initial connective in the context-free view', () => {
  const [{ views }] = extractUnlabelledInstances(
    'The town has a port. The bridge is new, but nobody uses it.',
    createContext('en'),
  );
  const observationsByView = views.map(({ describe }) =>
    describe?.().flatMap(({ observations }) => observations),
  );
  const firstWords = observationsByView.map((observations) =>
    observations?.find(({ subject, property }) => subject === 'right' && property === 'firstWord'),
  );
  expect(firstWords).toMatchObject([{ value: { text: 'nobody' } }, { value: { text: 'but' } }]);
});

test('the clause scorer segments at clauses and parentheses', () => {
  const context = createContext('en');
  const instances = extractUnlabelledInstances('We left (at noon) because it rained.', {
    ...context,
    scorer: createClauseScorer(context.analyzer),
  });
  expect([...instances].map((instance) => instance.text.slice(instance.at))).toEqual([
    '(at noon) because it rained.',
    'because it rained.',
  ]);
});

test('the overlap filter rejects pairs that contain a gold sentence', () => {
  const documents = [{ name: 'gold', text: 'We left , because it rained .', tokenised: true }];
  const context = createContext('en');
  const isAbsentFromGold = createGoldOverlapFilter({ documents, pairSets: [] }, context.analyzer.syntax);
  const instances = [
    ...extractUnlabelledInstances('We left, because it rained. Ann sang, because she won.', context),
  ];
  expect(instances.map(({ pair }) => isAbsentFromGold(pair))).toEqual([false, false, true]);
});

test('the example buffer is bounded, and a frequent kind does not evict a rare one', () => {
  const createExample = (kind: string, index: number): PseudoLabelledExample => ({
    label: { stage: 'relations', text: '', at: index, labels: [], source: 'pattern', kind },
    views: [],
  });
  let buffer = [createExample('rare', 0)];
  for (let index = 1; index <= 5000; index++) {
    buffer = appendToExampleBuffer(buffer, [createExample('frequent', index)], {
      ...DEFAULT_SELF_TRAINING_CONFIG,
      maxExamplesPerKind: 2,
    });
  }
  expect(buffer.map(({ label }) => label.at)).toEqual([0, 4999, 5000]);
});

test('a batch is kept unless its validation score is more than the tolerance below the best', () => {
  const context = createContext('en');
  const { model } = context.analyzer.structure.relations;
  const { labels } = model.labelSet;
  const scores = [0.5, 0.6, 0.4, 0.595, 0.588];
  const trainable: SelfTrainable = {
    stage: 'relations',
    labels,
    knownLabels: labels,
    evaluator: new ClassifierEvaluator('relations', labels),
    train: () => model,
    validate: () => scores.shift() ?? 0,
  };
  const matcher = new PatternMatcher(loadPatterns({}, 'en', registry), context.analyzer.language);
  const loop = new SelfTrainingLoop(trainable, matcher, { ...DEFAULT_SELF_TRAINING_CONFIG, tolerance: 0.01 });
  const texts = ['Ann', 'Bob', 'Eve', 'Tom'].map((name) => `${name} left because it rained.`);
  expect(
    texts.map((text, index) => loop.processBatch([...extractUnlabelledInstances(text, context)], index)),
  ).toEqual([true, false, true, false]);
  expect(loop.state.store.map(({ text }) => text)).toEqual([texts[0], texts[2]]);
});

test.each([
  ['discarded by default', DEFAULT_SELF_TRAINING_CONFIG, false],
  ["kept in the paper's workflow", MAZIERO_SELF_TRAINING_CONFIG, true],
])('a batch that signals drift and leaves the score unchanged is %s', (_, config, isKept) => {
  const context = createContext('en');
  const { model } = context.analyzer.structure.relations;
  const { labels } = model.labelSet;
  const evaluator = new ClassifierEvaluator('relations', labels);
  const predictLabel = evaluator.predict.bind(evaluator);
  evaluator.predict = (...args) => ({ ...predictLabel(...args), name: 'contradicts every pattern' });
  const loop = new SelfTrainingLoop(
    { stage: 'relations', labels, knownLabels: labels, evaluator, train: () => model, validate: () => 0.5 },
    new PatternMatcher(loadPatterns({}, 'en', registry), context.analyzer.language),
    config,
  );
  loop.state = { ...loop.state, control: { errors: 0, count: 1000 } };
  loop.processBatch(
    [...extractUnlabelledInstances('Ann left because it rained.\n\n'.repeat(12), context)],
    1,
  );
  expect(loop.state.steps).toMatchObject([{ signal: 'drift', isKept }]);
});

test('documents keep their partition when the corpus grows', () => {
  const names = Array.from({ length: 20 }, (_, index) => `document ${index}`);
  const previousSplit = createStratifiedSplit(names.slice(10), () => 0, 1);
  const split = createStratifiedSplit(names, () => 0, 2, previousSplit);
  expect(split).toEqual(expect.arrayContaining([...previousSplit]));
  expect(split.filter(([, partition]) => partition === 'test')).toHaveLength(4);
});

test('drift detection warns, signals drift, and then adopts the new error rate', () => {
  let reference = EMPTY_ERROR_SAMPLE;
  const signals = [20, 22, 18, 21, 32, 19, 60, 58].map((errors) => {
    const result = detectDrift(reference, { errors, count: 100 });
    reference = result.past;
    return result.signal;
  });
  expect(signals.join(' ')).toBe('steady steady steady steady warning steady drift steady');
});

test('the paired t-test matches the tabulated critical value', () => {
  // The mean is 2.776 standard errors, the two-sided 5% critical value for four degrees of freedom.
  expect(computePairedPValue([-2, -1, 0, 1, 2].map((value) => value + 2.776 * Math.SQRT1_2))).toBeCloseTo(
    0.05,
    3,
  );
  expect([computePairedPValue([0, 0]), computePairedPValue([3])]).toEqual([1, undefined]);
});
