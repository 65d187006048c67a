import { groups } from 'd3-array';
import { type CascadeFeatures, CascadeTrainer, type CascadeWeights } from '../cascade';
import { createLabelSet, type LabelSet } from '../classifier';
import { encodeFeatureScale, FEATURE_HASH_MASK } from '../features/feature-scale';
import type { DescribedFeature, FeatureSet } from '../features/feature-set';
import { hashText } from '../features/term';
import type { LinearWeights } from '../linear-model';
import { createSeededRandom, iterateEpochs } from '../random';
import { type MaxEntSettings, MaxEntTrainer, type OnlineLearner } from './maxent';

/** A training example whose features are static: they do not depend on the model being trained. */
export interface LabelledExample<C = unknown> {
  readonly features: Int32Array;
  readonly label: string;
  readonly allowed?: readonly boolean[];
  /** The decision context, for learners that need more than `features`. */
  readonly context?: C;
  /** Returns the observed values of `features`, for learners that describe their tests. */
  readonly describe?: () => DescribedFeature[];
}

/** An unlabelled example with a teacher model's label distribution, for distillation. */
export interface SoftLabelExample extends Pick<LabelledExample, 'features' | 'allowed'> {
  readonly probabilities: Float32Array;
}

/** Copies `features`, because an extractor reuses its buffer. */
export function createExample(features: Int32Array, label: string): LabelledExample<never> {
  return { features: features.slice(), label };
}

export function createDescribedExample<C>(
  features: FeatureSet<C>,
  context: C,
  label: string,
): LabelledExample<C> {
  return {
    ...createExample(features.extract(context), label),
    context,
    describe: () => features.describe(context),
  };
}

export function createBinaryExample(features: Int32Array, isPositive: boolean): LabelledExample<never> {
  return createExample(features, isPositive ? 'yes' : 'no');
}

const hashDomainBias = (domain: string) => (hashText(domain) % FEATURE_HASH_MASK) | encodeFeatureScale(4);

/** Adds a domain bias feature, so that out-of-domain label frequencies do not shift the model's prior. */
export function markOutOfDomain<E extends LabelledExample>(example: E): E {
  return addDomainBiases(example, 'foreign');
}

export function addDomainBiases<E extends Pick<LabelledExample, 'features'>>(
  example: E,
  ...domains: string[]
): E {
  return { ...example, features: Int32Array.of(...example.features, ...domains.map(hashDomainBias)) };
}

export function dropRareLabels<E extends LabelledExample>(examples: readonly E[], minCount: number): E[] {
  return groups(examples, ({ label }) => label).flatMap(([, labelExamples]) =>
    labelExamples.length >= minCount ? labelExamples : [],
  );
}

export function collectLabelSet(
  examples: readonly LabelledExample[],
  getGroupNames?: (label: string) => readonly string[],
): LabelSet {
  return createLabelSet(
    examples.map(({ label }) => label),
    getGroupNames,
  );
}

/** `initialWeights` is a warm start, and must have the same labels and table size. */
export function trainMaxEnt(
  examples: readonly (LabelledExample | SoftLabelExample)[],
  labels: LabelSet,
  settings: MaxEntSettings,
  initialWeights?: LinearWeights,
): LinearWeights {
  return runEpochs(
    new MaxEntTrainer(labels, settings, createSeededRandom(1), initialWeights),
    examples,
    settings.epochs,
  );
}

export function trainCascade(
  features: CascadeFeatures<never>,
  examples: readonly (LabelledExample | SoftLabelExample)[],
  labels: LabelSet,
  settings: MaxEntSettings,
  initialWeights?: CascadeWeights,
): CascadeWeights {
  return runEpochs(
    new CascadeTrainer(features, labels, settings, createSeededRandom(1), initialWeights),
    examples,
    settings.epochs,
  );
}

function runEpochs<W>(
  learner: OnlineLearner<W>,
  examples: readonly (LabelledExample | SoftLabelExample)[],
  epochCount: number,
): W {
  for (const [example] of iterateEpochs(examples, epochCount, createSeededRandom(2))) {
    const target =
      'label' in example ? [learner.labelSet.labels.indexOf(example.label)] : example.probabilities;
    learner.trainStep(example.features, target, example.allowed);
  }
  return learner.exportWeights();
}
