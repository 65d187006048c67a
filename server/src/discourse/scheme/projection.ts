// Moves a model's probabilities and its calibrated confidence to a scheme's labels.
import { type LabelDistribution, rankLabelGroups } from '../ranking';

/** Keeps every label's probability positive, so that any subset of the labels can be normalised. */
const MIN_PROBABILITY = 1e-9;

export interface ProjectionSide<Label> {
  readonly labels: readonly Label[];
  /** For each label, the name of the group that a confidence refers to, such as its coarse relation. */
  readonly groupNames: readonly string[];
}

/** One decision of the model. */
export interface SourceDecision {
  readonly probabilities: ArrayLike<number>;
  readonly labelIndex: number;
  readonly confidence: number;
  /** The labels that the model chose among, and those over which its confidence is normalised. By default, all. */
  readonly masks?: { readonly preferred: readonly boolean[]; readonly possible: readonly boolean[] };
}

export class SchemeProjection<Label> {
  /** Whether each of the model's labels has a target of its own, which leaves nothing to decide again. */
  private readonly isOneToOne: boolean;
  private readonly links: readonly { source: number; target: number; weight: number }[];

  /** `targetIndices` has, for each source label, the target labels that divide its probability equally. */
  constructor(
    readonly source: ProjectionSide<Label>,
    readonly target: ProjectionSide<Label>,
    readonly targetIndices: readonly (readonly number[])[],
  ) {
    this.links = targetIndices.flatMap((targets, source) =>
      targets.map((target) => ({ source, target, weight: 1 / targets.length })),
    );
    this.isOneToOne =
      targetIndices.every(({ length }) => length === 1) &&
      new Set(targetIndices.flat()).size === targetIndices.length;
  }

  /** The probability of a label without a target is lost, so the result may sum to less than 1. */
  projectDistribution(probabilities: ArrayLike<number>): LabelDistribution<Label> {
    return { labels: this.target.labels, probabilities: this.project(probabilities) };
  }

  /** Chooses the best label of the most probable target group. Its confidence sums that of the group's sources. */
  projectDecision(decision: SourceDecision): { labelIndex: number; confidence: number } {
    const { masks } = decision;
    const calibrated = this.calibrate(decision);
    const projected = this.project(calibrated);
    const preferred = masks
      ? this.project(calibrated.map((value, index) => (masks.preferred[index] ? value : 0)))
      : projected;
    const { groupNames } = this.target;
    const total = preferred.reduce((a, b) => a + b);
    const labelIndex = this.isOneToOne
      ? this.targetIndices[decision.labelIndex][0]
      : rankLabelGroups(
          preferred.map((value) => value / total),
          groupNames,
        )[0].bestIndex;
    const confidence = projected.reduce(
      (sum, value, index) => sum + (groupNames[index] === groupNames[labelIndex] ? value : 0),
      0,
    );
    return { labelIndex, confidence: Math.min(1, confidence) };
  }

  /**
   * Rescales the probabilities so that the chosen group has the calibrated confidence, no other group exceeds it,
   * and the sum is at most 1. `getAlternatives` scales the hover's alternatives in the same way.
   */
  private calibrate({ probabilities, labelIndex, confidence, masks }: SourceDecision): number[] {
    const { groupNames } = this.source;
    const calibrated = new Array<number>(groupNames.length);
    let [chosenTotal, otherTotal] = [0, 0];
    for (let index = 0; index < calibrated.length; index++) {
      calibrated[index] = !masks || masks.possible[index] ? probabilities[index] : 0;
      if (groupNames[index] === groupNames[labelIndex]) chosenTotal += calibrated[index];
      else otherTotal += calibrated[index];
    }
    const chosenScale = confidence / Math.max(MIN_PROBABILITY, chosenTotal);
    const otherScale = Math.min(chosenScale, (1 - confidence) / Math.max(MIN_PROBABILITY, otherTotal));
    for (let index = 0; index < calibrated.length; index++) {
      calibrated[index] *= groupNames[index] === groupNames[labelIndex] ? chosenScale : otherScale;
    }
    return calibrated;
  }

  private project(probabilities: ArrayLike<number>): number[] {
    const projected = new Array<number>(this.target.labels.length).fill(MIN_PROBABILITY);
    for (const { source, target, weight } of this.links) projected[target] += weight * probabilities[source];
    return projected;
  }
}
