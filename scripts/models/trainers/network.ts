import { range } from 'd3-array';
import type { NetworkWeights } from '../../../server/src/ml/network';
import { OUTPUTS_PER_PASS, quantizeWeights } from '../../../server/src/ml/quantized-weights';
import type { RandomSource } from '../../../server/src/ml/random';
import { logLoss, type TrainingTarget } from '../../../server/src/ml/trainers/losses';

export interface NetworkSettings {
  /** The number of hidden units. */
  readonly width: number;
  /** The hidden-layer weight table has 2^`bits` one-byte buckets. */
  readonly bits: number;
}

/** AdaGrad's learning rate and initial accumulator value for each layer. */
const HIDDEN_LAYER = { rate: 0.2, damping: 2 };
const OUTPUT_LAYER = { rate: 0.03, damping: 1 };
const INITIAL_WEIGHT_RANGE = 0.04;
const MIN_SQUARED_GRADIENT = 2e-4;

/**
 * Trains a `FeedForwardNetwork` online with AdaGrad, using one accumulator per feature and one per hidden
 * unit.
 */
export class NetworkTrainer {
  /** Multiplies both learning rates. Annealing it to 0 replaces weight averaging. */
  learningRateScale = 1;
  private readonly mask: number;
  private readonly weights: Float32Array;
  private readonly featureAccumulators: Float32Array;
  private readonly outputs: readonly Float32Array[];
  private readonly unitAccumulators: Float32Array;
  /** Hidden activations. The last is the constant 1 of the output biases. */
  private readonly hidden: Float32Array;
  /** The indices of the units with a positive activation, the only ones with a gradient. */
  private readonly activeUnits: Int32Array;
  /** Parallel to `activeUnits`. */
  private readonly unitGradient: Float32Array;
  private readonly scores: Float64Array;
  private readonly gradient: Float64Array;

  constructor(
    labelCount: number,
    private readonly settings: NetworkSettings,
    random: RandomSource,
  ) {
    const { width, bits } = settings;
    const createRandomWeights = (length: number, weightRange: number) =>
      Float32Array.from({ length }, () => (random() - 0.5) * weightRange);
    this.mask = 2 ** bits - 1;
    this.weights = createRandomWeights(2 ** bits + width + OUTPUTS_PER_PASS, INITIAL_WEIGHT_RANGE);
    this.featureAccumulators = new Float32Array(2 ** bits);
    this.outputs = range(labelCount).map(() => createRandomWeights(width + 1, 2 / Math.sqrt(width)));
    this.unitAccumulators = new Float32Array(width + 1);
    this.hidden = new Float32Array(width + 1);
    this.activeUnits = new Int32Array(width + 1);
    this.unitGradient = new Float32Array(width + 1);
    this.scores = new Float64Array(labelCount);
    this.gradient = new Float64Array(labelCount);
  }

  /** Applies one update towards `target`, and returns the probabilities from before the update. */
  trainStep(features: Int32Array, target: TrainingTarget, allowed?: readonly boolean[]): Float64Array {
    const { scores, gradient, hidden, activeUnits, outputs } = this;
    const activeCount = this.computeHiddenLayer(features);
    scores.fill(0);
    for (let label = 0; label < scores.length; label++) {
      for (let i = 0; i < activeCount; i++) {
        scores[label] += hidden[activeUnits[i]] * outputs[label][activeUnits[i]];
      }
    }
    logLoss(scores, gradient, target, allowed);
    const squaredGradientNorm = sumOfSquares(gradient, gradient.length);
    if (squaredGradientNorm >= MIN_SQUARED_GRADIENT) {
      this.updateOutputs(activeCount, squaredGradientNorm / gradient.length);
      this.updateFeatures(features, activeCount - 1);
    }
    return scores;
  }

  exportWeights(): NetworkWeights {
    const outputs = this.outputs.map((weights) => [...weights]);
    return { ...quantizeWeights(this.weights), width: this.settings.width, outputs };
  }

  /** Fills `hidden` and `activeUnits`, and returns the number of active units. */
  private computeHiddenLayer(features: Int32Array): number {
    const { weights, hidden, activeUnits, mask } = this;
    const { width } = this.settings;
    hidden.fill(0)[width] = 1;
    for (const feature of features) {
      const cell = feature & mask;
      for (let unit = 0; unit < width; unit++) hidden[unit] += weights[cell + unit];
    }
    let count = 0;
    for (let unit = 0; unit <= width; unit++) if (hidden[unit] > 0) activeUnits[count++] = unit;
    return count;
  }

  private updateOutputs(activeCount: number, meanSquaredGradient: number): void {
    const { outputs, hidden, activeUnits, gradient, unitGradient, unitAccumulators } = this;
    for (let i = 0; i < activeCount; i++) {
      const unit = activeUnits[i];
      unitAccumulators[unit] += hidden[unit] * hidden[unit] * meanSquaredGradient;
      const rate =
        (this.learningRateScale * OUTPUT_LAYER.rate * hidden[unit]) /
        Math.sqrt(OUTPUT_LAYER.damping + unitAccumulators[unit]);
      unitGradient[i] = 0;
      for (let label = 0; label < outputs.length; label++) {
        unitGradient[i] += gradient[label] * outputs[label][unit];
        outputs[label][unit] -= rate * gradient[label];
      }
    }
  }

  private updateFeatures(features: Int32Array, activeCount: number): void {
    const { weights, activeUnits, unitGradient, featureAccumulators, mask } = this;
    const meanSquaredGradient = sumOfSquares(unitGradient, activeCount) / this.settings.width;
    for (const feature of features) {
      const cell = feature & mask;
      const rate =
        (this.learningRateScale * HIDDEN_LAYER.rate) /
        Math.sqrt(HIDDEN_LAYER.damping + (featureAccumulators[cell] += meanSquaredGradient));
      for (let i = 0; i < activeCount; i++) weights[cell + activeUnits[i]] -= rate * unitGradient[i];
    }
  }
}

function sumOfSquares(values: ArrayLike<number>, count: number): number {
  let total = 0;
  for (let i = 0; i < count; i++) total += values[i] * values[i];
  return total;
}
