import { createTerm, type Term } from './features/term';
import { OUTPUTS_PER_PASS } from './quantized-weights';

/** The labels of a classifier. Labels in one group, such as the causal relations, share weights. */
export interface LabelSet {
  readonly labels: readonly string[];
  /** For each group, the indices of its labels. */
  readonly groups: readonly (readonly number[])[];
}

export function createLabelSet(
  labels: Iterable<string>,
  getGroupNames: (label: string) => readonly string[] = () => [],
): LabelSet {
  const sortedLabels = [...new Set(labels)].sort();
  const groups = new Map<string, number[]>();
  sortedLabels.forEach((label, index) => {
    for (const name of getGroupNames(label)) groups.set(name, [...(groups.get(name) ?? []), index]);
  });
  const distinctGroups = new Map([...groups.values()].map((members) => [members.join(), members]));
  return {
    labels: sortedLabels,
    groups: [...distinctGroups.values()].filter((members) => members.length > 1),
  };
}

/** The labels of a binary classifier. */
export const BINARY_LABELS = createLabelSet(['no', 'yes']);
export const POSITIVE_LABEL_INDEX = 1;

/**
 * The length of a weight table with 2^`bits` hash buckets, padded so that the last bucket has every output.
 */
export function computeTableLength({ labels, groups }: LabelSet, bits: number): number {
  return 2 ** bits + labels.length + groups.length + OUTPUTS_PER_PASS;
}

/**
 * A classifier over hashed features, with one output per label followed by one per label group.
 *
 * A feature's masked hash is an offset into a single weight table, and its outputs' weights are contiguous
 * from there. Training absorbs the collisions; in return scoring is branch-free and loading builds no index.
 */
export abstract class Classifier {
  readonly labels: readonly Term[];
  protected readonly outputCount: number;
  /** 1 for a binary classifier, whose first label has a constant score of 0; otherwise 0. */
  protected readonly firstOutput: number;
  protected readonly mask: number;
  private readonly outputs: Float64Array;
  private readonly labelScores: Float64Array;

  constructor(
    readonly labelSet: LabelSet,
    cellCount: number,
  ) {
    this.labels = labelSet.labels.map(createTerm);
    this.outputCount = labelSet.labels.length + labelSet.groups.length;
    this.firstOutput = this.labels.length === 2 ? 1 : 0;
    this.mask = cellCount - computeTableLength(labelSet, 0);
    this.outputs = new Float64Array(this.outputCount + OUTPUTS_PER_PASS);
    this.labelScores = this.outputs.subarray(0, this.labels.length);
  }

  /** Adds the weights of `features` to `outputs`, from index `firstOutput` on. */
  protected abstract addWeights(features: Int32Array, outputs: Float64Array): void;

  /** Returns one score per label, in a buffer that the next call overwrites. */
  computeScores(features: Int32Array): Float64Array {
    const { outputs } = this;
    for (let output = 0; output < outputs.length; output++) outputs[output] = 0;
    this.addWeights(features, outputs);
    const { groups } = this.labelSet;
    for (let group = 0; group < groups.length; group++) {
      for (const label of groups[group]) outputs[label] += outputs[this.labels.length + group];
    }
    return this.labelScores;
  }

  /**
   * Returns the contribution of `feature` to each label's score, in a buffer that the next call overwrites.
   */
  getFeatureWeights(feature: number): Float64Array {
    return this.computeScores(Int32Array.of(feature));
  }

  /** Returns a distribution over the `allowed` labels, in a buffer that the next call overwrites. */
  predictProbabilities(features: Int32Array, allowed?: readonly boolean[]): Float64Array {
    return softmax(this.computeScores(features), allowed);
  }

  predict(features: Int32Array, allowed?: readonly boolean[]): number {
    return argmax(this.computeScores(features), allowed);
  }

  /** Requires `BINARY_LABELS`. */
  predictPositiveProbability(features: Int32Array): number {
    return this.predictProbabilities(features)[POSITIVE_LABEL_INDEX];
  }
}

/** Normalises `scores` in place. Labels that are not `allowed` get probability 0. */
export function softmax(scores: Float64Array, allowed?: readonly boolean[]): Float64Array {
  const maxScore = scores[argmax(scores, allowed)];
  let total = 0;
  for (let label = 0; label < scores.length; label++) {
    total += scores[label] = !allowed || allowed[label] ? Math.exp(scores[label] - maxScore) : 0;
  }
  for (let label = 0; label < scores.length; label++) scores[label] /= total;
  return scores;
}

/** Returns the index of the first maximum among the `allowed` scores, or -1 if there is none. */
export function argmax(scores: ArrayLike<number>, allowed?: readonly boolean[]): number {
  let bestIndex = -1;
  let maxScore = -Infinity;
  for (let i = 0; i < scores.length; i++) {
    if ((scores[i] > maxScore || bestIndex < 0) && (!allowed || allowed[i])) {
      maxScore = scores[(bestIndex = i)];
    }
  }
  return bestIndex;
}
