import { Classifier, computeTableLength, type LabelSet } from '../classifier';
import { FEATURE_SCALES, getScaleLevel } from '../features/feature-scale';
import type { LinearWeights } from '../linear-model';
import { quantizeWeights } from '../quantized-weights';
import type { RandomSource } from '../random';
import { logLoss, type TrainingTarget } from './losses';

export interface MaxEntSettings {
  readonly epochs: number;
  readonly learningRate: number;
  /** AdaGrad's initial accumulator value. Higher values slow rare features relative to frequent ones. */
  readonly damping: number;
  /** The probability of dropping a feature from an update. */
  readonly dropout: number;
  /** The weight table has 2^`bits` one-byte buckets. */
  readonly bits: number;
}

/**
 * Outputs with a smaller absolute gradient are not updated, which speeds up training and reduces collisions.
 */
const MIN_GRADIENT = 0.01;
/** A stored weight includes its feature's scale, so the scale enters the update squared. */
const SQUARED_SCALES = Float64Array.from(FEATURE_SCALES, (scale) => scale ** 2);

/** Trains on one example at a time, and exports weights of type `W`. */
export interface OnlineLearner<W> {
  readonly labelSet: LabelSet;
  /** Applies one update towards `target`, and returns the probabilities from before the update. */
  trainStep(features: Int32Array, target: TrainingTarget, allowed?: readonly boolean[]): Float64Array;
  exportWeights(): W;
}

/** Multinomial logistic regression, trained online with AdaGrad and weight averaging. */
export class MaxEntTrainer extends Classifier implements OnlineLearner<LinearWeights> {
  private readonly weights: Float32Array;
  /**
   * Interleaved per weight: the sum of squared gradients, and the step-weighted sum of deltas for averaging.
   */
  private readonly accumulators: Float32Array;
  private readonly gradient: Float64Array;
  /** Indexed by scale level. Features with a higher scale are dropped less often. */
  private readonly dropoutRates: Float64Array;
  /** Indexed by scale level. Compensates for the different dropout rates. */
  private readonly featureValues: Float64Array;
  private retainedFeatures = new Int32Array(0);
  private stepCount = 1;

  constructor(
    labelSet: LabelSet,
    private readonly settings: Omit<MaxEntSettings, 'epochs'>,
    private readonly random: RandomSource,
    /** A warm start, with the same labels and table size. */
    initialWeights?: LinearWeights,
  ) {
    const cellCount = computeTableLength(labelSet, settings.bits);
    super(labelSet, cellCount);
    this.weights = new Float32Array(cellCount);
    initialWeights?.cells.forEach(
      (cell, i) => (this.weights[i] = (cell * initialWeights.step) / (1 - settings.dropout)),
    );
    this.accumulators = new Float32Array(2 * cellCount);
    this.gradient = new Float64Array(this.outputCount);
    this.dropoutRates = Float64Array.from(FEATURE_SCALES, (scale) => settings.dropout ** Math.max(1, scale));
    this.featureValues = this.dropoutRates.map((dropout) => (1 - settings.dropout) / (1 - dropout));
  }

  protected addWeights(features: Int32Array, outputs: Float64Array): void {
    const { weights, featureValues, mask, firstOutput, outputCount } = this;
    for (const feature of features) {
      const cell = feature & mask;
      const value = featureValues[getScaleLevel(feature)];
      for (let output = firstOutput; output < outputCount; output++) {
        outputs[output] += value * weights[cell + output];
      }
    }
  }

  trainStep(features: Int32Array, target: TrainingTarget, allowed?: readonly boolean[]): Float64Array {
    return this.applyGradientStep(features, (scores, gradient) => logLoss(scores, gradient, target, allowed));
  }

  /**
   * Applies one update with the per-label gradient that `loss` writes. Returns the scores as `loss` left
   * them.
   */
  applyGradientStep(
    allFeatures: Int32Array,
    loss: (scores: Float64Array, gradient: Float64Array) => void,
  ): Float64Array {
    const features = this.applyDropout(allFeatures);
    const scores = this.computeScores(features);
    const { gradient } = this;
    loss(scores, gradient);
    this.labelSet.groups.forEach((labels, group) => {
      gradient[this.labels.length + group] = labels.reduce((total, label) => total + gradient[label], 0);
    });
    for (let output = this.firstOutput; output < gradient.length; output++) {
      if (Math.abs(gradient[output]) >= MIN_GRADIENT) this.updateWeights(features, output, gradient[output]);
    }
    this.stepCount++;
    return scores;
  }

  exportWeights(): LinearWeights {
    const { weights, accumulators, stepCount } = this;
    const { step, cells } = quantizeWeights(
      weights.map((weight, cell) => weight - accumulators[2 * cell + 1] / stepCount),
    );
    // Inference uses every feature, so the weights are scaled by the keep probability.
    const { labels, groups } = this.labelSet;
    return { labels, groups, step: step * (1 - this.settings.dropout), cells };
  }

  private applyDropout(features: Int32Array): Int32Array {
    if (this.settings.dropout === 0) return features;
    if (this.retainedFeatures.length < features.length) {
      this.retainedFeatures = new Int32Array(features.length);
    }
    let count = 0;
    for (let i = 0; i < features.length; i++) {
      if (i === 0 || this.random() >= this.dropoutRates[getScaleLevel(features[i])]) {
        this.retainedFeatures[count++] = features[i];
      }
    }
    return this.retainedFeatures.subarray(0, count);
  }

  private updateWeights(features: Int32Array, output: number, gradient: number): void {
    const { weights, accumulators, mask, stepCount } = this;
    const { learningRate, damping } = this.settings;
    const baseDelta = -learningRate * gradient;
    for (let i = 0; i < features.length; i++) {
      const cell = (features[i] & mask) + output;
      const squaredScale = SQUARED_SCALES[getScaleLevel(features[i])];
      const delta =
        (squaredScale * baseDelta) /
        Math.sqrt(damping + (accumulators[2 * cell] += squaredScale * gradient * gradient));
      weights[cell] += delta;
      accumulators[2 * cell + 1] += delta * stepCount;
    }
  }
}
