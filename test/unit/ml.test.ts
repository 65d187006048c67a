import { describe, expect, test } from 'vitest';
import { NetworkTrainer } from '../../scripts/models/trainers/network';
import {
  applyCalibration,
  computeCalibrationError,
  fitCalibration,
  logit,
} from '../../server/src/ml/calibration';
import { Cascade, CascadeFeatures } from '../../server/src/ml/cascade';
import { BINARY_LABELS, POSITIVE_LABEL_INDEX } from '../../server/src/ml/classifier';
import { defineContextSubject, FeatureSet } from '../../server/src/ml/features/feature-set';
import { createTerm } from '../../server/src/ml/features/term';
import { LinearModel } from '../../server/src/ml/linear-model';
import { FeedForwardNetwork } from '../../server/src/ml/network';
import { createSeededRandom, iterateEpochs } from '../../server/src/ml/random';
import {
  collectLabelSet,
  createBinaryExample,
  createExample,
  trainCascade,
  trainMaxEnt,
} from '../../server/src/ml/trainers/examples';
import { clusterWords } from '../../server/src/ml/word-clusters';

const SETTINGS = { epochs: 60, learningRate: 0.5, damping: 1, dropout: 0, bits: 12 };
const WORD_SUBJECTS = {
  word: defineContextSubject<string>({
    first: (word) => createTerm(word[0]),
    length: (word) => word.length,
    letters: (word) => Array.from(word, createTerm),
  }),
};

describe('FeatureSet', () => {
  const features = new FeatureSet(WORD_SUBJECTS, 'word.{first,length} word.length+word.letters word.first*2');

  test('describes features in extraction order', () => {
    const described = features.describe('ox');
    expect(described.map(({ feature }) => feature)).toEqual([...features.extract('ox').subarray(1)]);
    const values = described.map(({ observations }) =>
      observations.map(({ value }) => (typeof value === 'object' ? value.text : value)),
    );
    expect(values).toEqual([['o'], [2], [2, 'o'], [2, 'x'], ['o']]);
  });

  test.each([
    ['word.colour', 'Unknown subject or property in feature template part "word.colour"'],
    ['word.first*5', 'Invalid feature scale 5'],
    ['word.first+word.first+word.first+word.first+word.first', 'has 5 parts: expected at most 4'],
  ])('rejects the template %s', (template, message) =>
    expect(() => new FeatureSet(WORD_SUBJECTS, template)).toThrow(message),
  );
});

describe('MaxEnt', () => {
  const features = new FeatureSet(WORD_SUBJECTS, 'word.first word.length');
  const examples = ['ant', 'ape', 'bee', 'bat', 'cow', 'cat', 'dog', 'eel'].map((word) =>
    createExample(features.extract(word), word[0]),
  );
  const trainWeights = () =>
    trainMaxEnt(
      examples,
      collectLabelSet(examples, (label) => ['ae'.includes(label) ? 'vowel' : 'other']),
      SETTINGS,
    );

  test('generalises to unseen inputs and respects the label mask', () => {
    const model = new LinearModel(trainWeights());
    expect(['crow', 'elk'].map((word) => model.labels[model.predict(features.extract(word))].text)).toEqual([
      'c',
      'e',
    ]);
    expect([
      ...model.predictProbabilities(features.extract('crow'), [false, true, false, false, false]),
    ]).toEqual([0, 1, 0, 0, 0]);
  });

  test('gives more weight to the higher-scaled of two redundant features', () => {
    const scaledFeatures = new FeatureSet(WORD_SUBJECTS, 'word.first word.length*2');
    const words = ['ant', 'bear'].map((word) => createExample(scaledFeatures.extract(word), word));
    const model = new LinearModel(trainMaxEnt(words, collectLabelSet(words), SETTINGS));
    expect(
      ['bee', 'axle'].map((word) => model.labels[model.predict(scaledFeatures.extract(word))].text),
    ).toEqual(['ant', 'bear']);
  });

  test('is deterministic', () => expect(trainWeights()).toEqual(trainWeights()));

  test('fits soft labels, and retains them after fine-tuning on disjoint features', () => {
    const softExample = {
      features: features.extract('ox').slice(),
      probabilities: Float32Array.of(0.3, 0.7),
    };
    const initialWeights = trainMaxEnt([softExample], BINARY_LABELS, SETTINGS);
    const unrelatedExample = { features: features.extract('hare').slice(1), label: 'no' };
    for (const weights of [
      initialWeights,
      trainMaxEnt([unrelatedExample], BINARY_LABELS, SETTINGS, initialWeights),
    ]) {
      expect(new LinearModel(weights).predictPositiveProbability(softExample.features)).toBeCloseTo(0.7, 1);
    }
  });

  test('sums more than MAX_FEATURES_PER_SUM features without overflow', () => {
    const model = new LinearModel(trainWeights());
    const [, feature] = features.extract('cow');
    const singleScores = [...model.computeScores(Int32Array.of(feature))];
    model
      .computeScores(new Int32Array(1000).fill(feature))
      .forEach((score, label) => expect(score).toBeCloseTo(1000 * singleScores[label]));
  });
});

test('a cascade falls back to the full model when the quick features are ambiguous', () => {
  const features = new CascadeFeatures(WORD_SUBJECTS, { quick: 'word.first', rest: 'word.length' });
  const words = { ant: true, aardvark: true, bee: true, beetle: false };
  const examples = Object.entries(words).map(([word, isPositive]) =>
    createBinaryExample(features.full.extract(word), isPositive),
  );
  const cascade = new Cascade(features, trainCascade(features, examples, BINARY_LABELS, SETTINGS));
  expect(Object.keys(words).map((word) => cascade.predict(word) === POSITIVE_LABEL_INDEX)).toEqual(
    Object.values(words),
  );
});

test('a network learns XOR and respects the label mask', () => {
  const features = new FeatureSet(WORD_SUBJECTS, 'word.first word.length');
  const words = Object.entries({ ant: 0, aardvark: 1, bee: 1, bluebird: 0 });
  const trainer = new NetworkTrainer(2, { width: 16, bits: 12 }, createSeededRandom(1));
  for (const [[word, label]] of iterateEpochs(words, 500, createSeededRandom(2))) {
    trainer.trainStep(features.extract(word), [label]);
  }
  const network = new FeedForwardNetwork(trainer.exportWeights());
  expect(words.map(([word]) => [word, network.predict(features.extract(word))])).toEqual(words);
  expect(network.predict(features.extract('ant'), [false, true])).toBe(1);
});

test('calibration reduces the ECE of an overconfident model', () => {
  const random = createSeededRandom(1);
  const examples = Array.from({ length: 4000 }, () => {
    const probability = 0.5 + random() / 2;
    return { probability, evidence: [logit(probability)], isCorrect: random() < probability - 0.25 };
  });
  const calibration = fitCalibration(examples);
  expect(
    computeCalibrationError(
      examples.map(({ probability, isCorrect }) => ({ confidence: probability, isCorrect })),
    ),
  ).toBeGreaterThan(0.2);
  expect(
    computeCalibrationError(
      examples.map(({ evidence, isCorrect }) => ({
        confidence: applyCalibration(calibration, evidence),
        isCorrect,
      })),
    ),
  ).toBeLessThan(0.05);
});

test('words with the same context distribution share a cluster', () => {
  const random = createSeededRandom(1);
  const wordIds = Array.from({ length: 600 }, (_, position) => 3 * (position % 3) + Math.floor(3 * random()));
  const clusters = [...clusterWords(wordIds, 9, 3)];
  expect(clusters).toEqual([0, 0, 0, 3, 3, 3, 6, 6, 6].map((word) => clusters[word]));
  expect(new Set(clusters).size).toBe(3);
});
