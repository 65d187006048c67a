// An adapted classifier freezes its base and stores only a residual, which is small and fast to train.
import { mean } from 'd3-array';
import { argmax, Classifier } from './classifier';
import { type DecisionStep, type DecisionTree, findDecisionPath, findLeafCounts } from './decision-tree';
import { encodeFeatureScale, FEATURE_HASH_MASK } from './features/feature-scale';
import { hashText } from './features/term';
import { LinearModel, type LinearWeights } from './linear-model';

/**
 * The labels of an adapted classifier and their mapping to the base labels. The keys are stored in retrained
 * models.
 */
export interface LabelInventory {
  readonly labels: readonly string[];
  /** For each label, the indices of the base labels whose probability it inherits. */
  readonly sources: readonly (readonly number[])[];
  /** True if the corpus has a custom label inventory, in which case the base prediction is down-weighted. */
  readonly isOwn: boolean;
}

export interface ResidualModel {
  readonly inventory: LabelInventory;
  /** The residual parameters. */
  readonly learnt: LinearWeights | DecisionTree;
}

/** The probability floor of a label that is shared with the base classifier, and of one that is not. */
const MIN_PROBABILITY = { shared: 1e-5, unshared: 0.01 };
const CUSTOM_INVENTORY_PRIOR_SCALE = 0.65;
/** The pseudo-count with which the base distribution smooths a decision tree's leaf counts. */
const PRIOR_COUNT = 8;

/** The base classifier's prediction for one input, mapped to the adapted labels. */
export interface BasePrediction {
  /** Log-probabilities. */
  readonly scores: Float64Array;
  /** The input features, followed by one that encodes the base classifier's predicted label. */
  readonly features: Int32Array;
}

export function hashBaseLabelFeature(label: string): number {
  return (hashText(`base ${label}`) & FEATURE_HASH_MASK) | encodeFeatureScale(2);
}

export class BasePredictor {
  /** For each base label, the number of adapted labels that split its probability. */
  private readonly targetCounts: number[] = [];

  constructor(
    private readonly base: Classifier | undefined,
    private readonly inventory: LabelInventory,
  ) {
    for (const source of inventory.sources.flat()) {
      this.targetCounts[source] = (this.targetCounts[source] ?? 0) + 1;
    }
  }

  predict(features: Int32Array): BasePrediction {
    const { base, inventory, targetCounts } = this;
    const scores = new Float64Array(inventory.labels.length);
    if (!base) return { scores, features };
    const probabilities = base.predictProbabilities(features);
    inventory.sources.forEach((sources, label) => {
      let inherited =
        inventory.isOwn || sources.length === 0 ? MIN_PROBABILITY.unshared : MIN_PROBABILITY.shared;
      for (const source of sources) inherited += probabilities[source] / targetCounts[source];
      scores[label] = Math.log(inherited) * (inventory.isOwn ? CUSTOM_INVENTORY_PRIOR_SCALE : 1);
    });
    const extendedFeatures = new Int32Array(features.length + 1);
    extendedFeatures.set(features);
    extendedFeatures[features.length] = hashBaseLabelFeature(base.labels[argmax(probabilities)].text);
    return { scores, features: extendedFeatures };
  }
}

export class AdaptedClassifier extends Classifier {
  private readonly basePredictor: BasePredictor;
  private readonly residual: LinearModel | DecisionTree;
  private readonly inventory: LabelInventory;

  constructor(
    private readonly base: Classifier | undefined,
    { inventory, learnt }: ResidualModel,
  ) {
    super({ labels: inventory.labels, groups: [] }, 0);
    this.inventory = inventory;
    this.basePredictor = new BasePredictor(base, inventory);
    this.residual = 'cells' in learnt ? new LinearModel(learnt) : learnt;
  }

  /** Returns the tests from root to leaf, or undefined if the residual is not a decision tree. */
  getDecisionPath(features: Int32Array): DecisionStep[] | undefined {
    if (this.residual instanceof LinearModel) return undefined;
    return findDecisionPath(this.residual, this.basePredictor.predict(features).features);
  }

  override getFeatureWeights(feature: number): Float64Array {
    const inherited = this.base?.getFeatureWeights(feature) ?? [];
    const residualScores =
      this.residual instanceof LinearModel ? this.residual.getFeatureWeights(feature) : undefined;
    return Float64Array.from(
      this.inventory.sources,
      (sources, label) =>
        (mean(sources, (source) => inherited[source]) ?? 0) + (residualScores?.[label] ?? 0),
    );
  }

  protected addWeights(inputFeatures: Int32Array, outputs: Float64Array): void {
    const { scores, features } = this.basePredictor.predict(inputFeatures);
    if (this.residual instanceof LinearModel) {
      const residualScores = this.residual.computeScores(features);
      scores.forEach((score, label) => (outputs[label] = score + residualScores[label]));
    } else {
      const counts = findLeafCounts(this.residual, features);
      const total = scores.reduce((sum, score) => sum + Math.exp(score), 0);
      scores.forEach(
        (score, label) =>
          (outputs[label] = Math.log(counts[label] + (PRIOR_COUNT * Math.exp(score)) / total)),
      );
    }
  }
}
