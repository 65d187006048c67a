import { Classifier, type LabelSet } from './classifier';
import {
  MAX_FEATURES_PER_SUM,
  type QuantizedWeights,
  QuantizedWeightTable,
  WEIGHT_OFFSET,
} from './quantized-weights';

/** A serialisable linear classifier, in the weight layout that `Classifier` documents. */
export type LinearWeights = LabelSet & QuantizedWeights;

export class LinearModel extends Classifier {
  /** The best score minus the second best, in the last `predictQuantized` call. */
  lastMargin = 0;
  private readonly table: QuantizedWeightTable;
  private readonly step: number;

  constructor({ labels, groups, step, cells }: LinearWeights) {
    super({ labels, groups }, cells.length);
    this.table = new QuantizedWeightTable(cells, this.mask, this.outputCount, this.firstOutput);
    this.step = step;
  }

  /**
   * A faster `predict` in integer arithmetic. Requires a model without label groups, and at most
   * `MAX_FEATURES_PER_SUM` features.
   */
  predictQuantized(features: Int32Array, allowed?: readonly boolean[]): number {
    const { table, outputCount, step } = this;
    const offset = WEIGHT_OFFSET * features.length;
    const sums = table.sumWeights(features, 0, features.length);
    if (this.firstOutput > 0) sums[0] = offset;
    let bestIndex = -1;
    let bestSum = -1;
    let secondSum = -1;
    for (let label = 0; label < outputCount; label++) {
      const sum = sums[label];
      if (sum <= secondSum || (allowed && !allowed[label])) continue;
      secondSum = Math.min(bestSum, sum);
      if (sum > bestSum) bestSum = sums[(bestIndex = label)];
    }
    this.lastMargin = secondSum < 0 ? Infinity : (bestSum - offset) * step - (secondSum - offset) * step;
    return bestIndex;
  }

  protected addWeights(features: Int32Array, outputs: Float64Array): void {
    const { table, outputCount, step } = this;
    for (let start = 0; start < features.length; start += MAX_FEATURES_PER_SUM) {
      const end = Math.min(features.length, start + MAX_FEATURES_PER_SUM);
      const offset = WEIGHT_OFFSET * (end - start);
      const sums = table.sumWeights(features, start, end);
      for (let output = this.firstOutput; output < outputCount; output++) {
        outputs[output] += (sums[output] - offset) * step;
      }
    }
  }
}
