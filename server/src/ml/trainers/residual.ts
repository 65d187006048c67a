import { sum } from 'd3-array';
import { type LabelSet, softmax } from '../classifier';
import type { LinearWeights } from '../linear-model';
import { createSeededRandom, iterateEpochs } from '../random';
import type { BasePrediction } from '../residual-classifier';
import type { LossFunction } from './losses';
import { type MaxEntSettings, MaxEntTrainer } from './maxent';

/** A training example with the base classifier's prediction. */
export interface ResidualExample extends BasePrediction {
  /**
   * The acceptable label indices. If empty, the example is unlabelled and its target is the base
   * distribution.
   */
  readonly correct: readonly number[];
  readonly allowed?: readonly boolean[];
  /**
   * The fraction of the epochs that include this example. These are the earliest, so full-weight examples
   * dominate.
   */
  readonly weight?: number;
}

const MIN_TABLE_BITS = 16;
const MAX_TABLE_BITS = 21;
const CELLS_PER_FEATURE = 16;

/**
 * Trains linear weights that minimise `loss` when added to the base scores. The table size grows with
 * `examples`.
 */
export function trainResidualWeights(
  examples: readonly ResidualExample[],
  labels: LabelSet,
  settings: MaxEntSettings,
  loss: LossFunction,
): LinearWeights {
  const requiredBits = Math.ceil(
    Math.log2(1 + CELLS_PER_FEATURE * sum(examples, ({ features }) => features.length)),
  );
  const bits = Math.min(settings.bits, MAX_TABLE_BITS, Math.max(MIN_TABLE_BITS, requiredBits));
  const trainer = new MaxEntTrainer(labels, { ...settings, bits }, createSeededRandom(1));
  for (const [{ features, scores: baseScores, correct, allowed, weight = 1 }, epoch] of iterateEpochs(
    examples,
    settings.epochs,
    createSeededRandom(2),
  )) {
    if (epoch >= weight * settings.epochs) continue;
    trainer.applyGradientStep(features, (scores, gradient) => {
      for (let label = 0; label < scores.length; label++) scores[label] += baseScores[label];
      if (correct.length > 0) {
        loss(scores, gradient, correct, allowed);
        return;
      }
      const baseProbabilities = softmax(baseScores.slice(), allowed);
      softmax(scores, allowed).forEach(
        (probability, label) => (gradient[label] = probability - baseProbabilities[label]),
      );
    });
  }
  return trainer.exportWeights();
}
