import { group, rollup } from 'd3-array';
import { Classifier } from './classifier';
import type { IndexedExample } from './trainers/cart';

/**
 * Label frequencies with Witten-Bell smoothing. `features` are ordered from the most general context to the
 * most specific.
 */
export class BackOffModel extends Classifier {
  private readonly contexts: ReadonlyMap<number, { total: number; counts: ReadonlyMap<number, number> }>;

  constructor(examples: readonly IndexedExample[], labels: readonly string[]) {
    super({ labels, groups: [] }, 0);
    const occurrences = examples.flatMap(({ features, label }) =>
      Array.from(features, (feature) => ({ feature, label })),
    );
    this.contexts = new Map(
      [...group(occurrences, ({ feature }) => feature)].map(([feature, featureOccurrences]) => [
        feature,
        {
          total: featureOccurrences.length,
          counts: rollup(
            featureOccurrences,
            ({ length }) => length,
            ({ label }) => label,
          ),
        },
      ]),
    );
  }

  protected addWeights(features: Int32Array, outputs: Float64Array): void {
    const contexts = [...features].flatMap((feature) => this.contexts.get(feature) ?? []);
    for (let label = 0; label < this.labels.length; label++) {
      const probability = contexts.reduce(
        (lowerOrderProbability, { total, counts }) =>
          ((counts.get(label) ?? 0) + counts.size * lowerOrderProbability) / (total + counts.size),
        1 / this.labels.length,
      );
      outputs[label] = Math.log(probability);
    }
  }
}
