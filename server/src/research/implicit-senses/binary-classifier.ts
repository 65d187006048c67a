import { greatest, sum } from 'd3-array';
import { ConfusionMatrix, PrfScore } from '../../evaluation/metrics';
import { BINARY_LABELS, POSITIVE_LABEL_INDEX } from '../../ml/classifier';
import { createFolds } from '../../ml/folds';
import { LinearModel } from '../../ml/linear-model';
import { hingeLoss, logLoss, type LossFunction } from '../../ml/trainers/losses';
import type { MaxEntSettings } from '../../ml/trainers/maxent';
import { trainResidualWeights } from '../../ml/trainers/residual';
import type { FeatureGroup } from './features';
import type { BinaryInstance } from './splits';

export const LOSS_BY_LEARNER = { SVM: hingeLoss, MaxEnt: logLoss };

const SETTINGS: MaxEntSettings = { epochs: 2, learningRate: 0.1, damping: 100, dropout: 0, bits: 19 };
/** A small training set gets more epochs. Otherwise no score would reach the SVM's margin. */
const MIN_UPDATES = 2000;
/** The hash table size for feature groups with few distinct values. */
const SMALL_HASH_BITS = 14;
/** There is no base model, so the residual weights are the whole classifier. */
const ZERO_SCORES = new Float64Array(2);
const FOLD_COUNT = 4;
/** Cross-validation skips the remaining folds once this many instances have been scored. */
const SUFFICIENT_HELD_OUT_COUNT = 400;

export class BinaryConfusionMatrix extends ConfusionMatrix {
  addPrediction(isPositive: boolean, isPredictedPositive: boolean): void {
    this.add(String(isPositive), String(isPredictedPositive));
  }

  /** Kurfalı (2016) reports precision, recall and F of the positive class. */
  get positiveScore(): PrfScore {
    return this.byLabel.get(String(true)) ?? new PrfScore();
  }
}

/** Trains on `featureGroups`, adds the predictions on `testSet` to `matrix`, and returns it. */
export function trainAndScore(
  trainingSet: readonly BinaryInstance[],
  testSet: readonly BinaryInstance[],
  featureGroups: readonly FeatureGroup[],
  loss: LossFunction,
  matrix = new BinaryConfusionMatrix(),
): BinaryConfusionMatrix {
  const examples = trainingSet.map((instance) => ({
    features: concatenateFeatures(instance, featureGroups),
    scores: ZERO_SCORES,
    correct: [instance.isPositive ? POSITIVE_LABEL_INDEX : 1 - POSITIVE_LABEL_INDEX],
  }));
  const bits = featureGroups.some((group) => group.endsWith('pairs')) ? SETTINGS.bits : SMALL_HASH_BITS;
  const epochs = Math.max(SETTINGS.epochs, Math.ceil(MIN_UPDATES / trainingSet.length));
  const model = new LinearModel(
    trainResidualWeights(examples, BINARY_LABELS, { ...SETTINGS, bits, epochs }, loss),
  );
  for (const instance of testSet) {
    const labelIndex = model.predict(concatenateFeatures(instance, featureGroups));
    matrix.addPrediction(instance.isPositive, labelIndex === POSITIVE_LABEL_INDEX);
  }
  return matrix;
}

/**
 * Greedy forward selection by cross-validated accuracy; `extraInstances` are never held out.
 * Selecting by F would favour a feature that always predicts the positive class.
 */
export function selectFeatureGroups(
  trainingSet: readonly BinaryInstance[],
  extraInstances: readonly BinaryInstance[],
  candidates: readonly FeatureGroup[],
  loss: LossFunction,
): FeatureGroup[] {
  const folds = createFolds(trainingSet, FOLD_COUNT);
  function crossValidate(groups: FeatureGroup[]) {
    const matrix = new BinaryConfusionMatrix();
    for (const { training, heldOut } of folds) {
      if (matrix.count >= SUFFICIENT_HELD_OUT_COUNT) break;
      trainAndScore([...training, ...extraInstances], heldOut, groups, loss, matrix);
    }
    return { groups, accuracy: matrix.accuracy };
  }
  let best = { groups: [] as FeatureGroup[], accuracy: -1 };
  for (;;) {
    const { groups } = best;
    const extensions = candidates
      .filter((group) => !groups.includes(group))
      .map((added) => crossValidate(candidates.filter((group) => group === added || groups.includes(group))));
    const bestExtension = greatest(extensions, ({ accuracy }) => accuracy);
    if (!bestExtension || bestExtension.accuracy <= best.accuracy) return groups;
    best = bestExtension;
  }
}

/** Index 0 of the result is the bias feature. */
function concatenateFeatures(
  { features }: BinaryInstance,
  featureGroups: readonly FeatureGroup[],
): Int32Array {
  const result = new Int32Array(1 + sum(featureGroups, (group) => features[group].length));
  let offset = 1;
  for (const group of featureGroups) {
    result.set(features[group], offset);
    offset += features[group].length;
  }
  return result;
}
