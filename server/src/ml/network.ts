import { argmax } from './classifier';
import {
  OUTPUTS_PER_PASS,
  type QuantizedWeights,
  QuantizedWeightTable,
  WEIGHT_OFFSET,
} from './quantized-weights';

/** A serialisable network with one hidden layer. `cells` holds each feature's hidden-layer weights. */
export interface NetworkWeights extends QuantizedWeights {
  /** The number of hidden units. */
  readonly width: number;
  /** For each label, one weight per hidden unit followed by a bias. */
  readonly outputs: readonly (readonly number[])[];
}

/**
 * A ReLU network over hashed features. It learns feature conjunctions, so it scales with data better than
 * templates.
 */
export class FeedForwardNetwork {
  private readonly table: QuantizedWeightTable;
  private readonly width: number;
  private readonly step: number;
  private readonly outputs: readonly Float64Array[];
  private readonly scores: Float64Array;

  constructor({ cells, step, width, outputs }: NetworkWeights) {
    this.table = new QuantizedWeightTable(cells, cells.length - width - OUTPUTS_PER_PASS - 1, width);
    this.width = width;
    this.step = step;
    this.outputs = outputs.map((weights) => Float64Array.from(weights));
    this.scores = new Float64Array(outputs.length);
  }

  predict(features: Int32Array, allowed?: readonly boolean[]): number {
    const { width, outputs, scores } = this;
    const hidden = this.table.sumWeights(features, 0, features.length);
    const offset = WEIGHT_OFFSET * features.length;
    for (let unit = 0; unit < width; unit++) {
      const sum = hidden[unit] - offset;
      // Branch-free ReLU.
      hidden[unit] = sum & ~(sum >> 31);
    }
    for (let label = 0; label < scores.length; label++) {
      const weights = outputs[label];
      let score = 0;
      for (let unit = 0; unit < width; unit++) score += hidden[unit] * weights[unit];
      scores[label] = score * this.step + weights[width];
    }
    return argmax(scores, allowed);
  }
}
