import { range } from 'd3-array';
import { describe, expect, test } from 'vitest';
import type { AnnotatedDocument, SenseType } from '../../server/src/discourse/types';
import { SyntaxAnalyzer } from '../../server/src/engines/linear/syntax/syntax-analyzer';
import { getLanguage } from '../../server/src/languages';
import { logLoss } from '../../server/src/ml/trainers/losses';
import { selectFeatureGroups } from '../../server/src/research/implicit-senses/binary-classifier';
import {
  createGroupedFeatureExtractor,
  FEATURE_GROUPS,
  type GroupedFeatures,
} from '../../server/src/research/implicit-senses/features';
import { extractSenseInstances } from '../../server/src/research/implicit-senses/instances';
import { type BinaryInstance, createBalancedSplit } from '../../server/src/research/implicit-senses/splits';
import { loadModel } from '../../server/src/storage/models/model-files';

const syntax = new SyntaxAnalyzer(getLanguage('en'), loadModel('server/models/en').syntax);

/** `annotatedText` is Arg1, the connective and Arg2, separated by `|`. */
function extractInstances(
  annotatedText: string,
  labels: [SenseType, string][] = [['Implicit', 'Temporal']],
  name = 'a',
) {
  const text = annotatedText.replaceAll('|', '');
  const [arg1End, arg2Start] = [annotatedText.indexOf('|'), annotatedText.lastIndexOf('|') - 1];
  const senses = labels.map(([type, sense]) => ({
    type,
    sense,
    arg1: [{ start: 0, end: arg1End }],
    connective: type === 'Explicit' ? [{ start: arg1End, end: arg2Start }] : [],
    arg2: [{ start: arg2Start, end: text.length }],
  }));
  const document: AnnotatedDocument = { name, text, senses };
  return extractSenseInstances({ documents: [document], pairSets: [] }, syntax);
}

describe('instances', () => {
  test('have neither connective nor punctuation, and take a genre from the name', () => {
    const [pair] = extractInstances(
      'We left, |because| it rained.',
      [['Explicit', 'Contingency.Cause']],
      'X_news_a',
    );
    const words = [pair.left, pair.right].map((side) =>
      side.words.map(({ lexeme }) => lexeme.word.text).join(' '),
    );
    expect(words).toEqual(['we left', 'it rained']);
    expect(pair).toMatchObject({ isExplicit: true, genre: 'news' });
  });

  test('are merged per boundary, so that no duplicate of a test instance is trained on', () => {
    const instances = extractInstances('It rained |and| we left.', [
      ['Explicit', 'Expansion.Conjunction'],
      ['Implicit', 'Contingency.Cause'],
      ['Implicit', 'Temporal.Asynchronous'],
    ]);
    expect(instances).toMatchObject([{ isExplicit: false, classes: new Set(['Contingency', 'Temporal']) }]);
  });
});

describe('features', () => {
  const extract = createGroupedFeatureExtractor(syntax.vocabulary);
  const extractFeatures = (annotatedText: string) => extract(extractInstances(annotatedText)[0]);
  const baseline = extractFeatures('They came. ||We were happy.');

  test('pair every word of one argument with every word of the other', () => {
    expect(new Set(baseline['word pairs']).size).toBe(6);
  });

  test('of polarity and tense are independent', () => {
    const negated = extractFeatures('They came. ||We were not happy.');
    const present = extractFeatures('They came. ||We are happy.');
    expect([negated.tense, present.polarity]).toEqual([baseline.tense, baseline.polarity]);
    expect(negated.polarity).not.toEqual(baseline.polarity);
    expect(present.tense).not.toEqual(baseline.tense);
  });
});

/** Creates an instance in which only the tense feature predicts the class. */
function createInstance(isPositive: boolean, index: number): BinaryInstance {
  const entries = FEATURE_GROUPS.map((name) => [
    name,
    Int32Array.of(name === 'tense' ? 8 + 8 * +isPositive : 100 + 8 * index),
  ]);
  return { isPositive, features: Object.fromEntries(entries) as GroupedFeatures };
}

test('a split is balanced, 70:30, disjoint, and determined by its seed', () => {
  const implicit = range(100).map((index) => createInstance(index < 20, index));
  const explicit = range(9).map((index) => createInstance(index < 6, index));
  const split = createBalancedSplit(implicit, explicit, 1);
  const sizes = [split.training, split.test, split.explicit].map((instances) => [
    instances.filter(({ isPositive }) => isPositive).length,
    instances.length,
  ]);
  expect(sizes.flat()).toEqual([14, 28, 6, 12, 3, 6]);
  expect(new Set([...split.training, ...split.test]).size).toBe(40);
  expect(createBalancedSplit(implicit, explicit, 1)).toEqual(split);
  expect(createBalancedSplit(implicit, explicit, 2).test).not.toEqual(split.test);
});

test('feature selection omits features that only overfit', () => {
  const training = range(40).map((index) => createInstance(index < 20, index));
  expect(selectFeatureGroups(training, [], ['genre', 'length', 'tense'], logLoss)).toEqual(['tense']);
});

test('feature selection does not favour a feature that nearly always predicts the positive class', () => {
  const training = range(200).map((index) => {
    const isPositive = index < 100;
    const { features } = createInstance(index % 25 < 16 === isPositive, index);
    return { isPositive, features: { ...features, polarity: Int32Array.of(index < 188 ? 40 : 48) } };
  });
  expect(selectFeatureGroups(training, [], ['polarity', 'tense'], logLoss)).toContain('tense');
});
