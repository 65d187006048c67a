import { sum } from 'd3-array';
import { ConfusionMatrix, PrfScore } from '../metrics';

/** Returns undefined if chance agreement is 1, that is, if both annotations use a single label. */
export function computeCohensKappa({ byLabel, count, accuracy }: ConfusionMatrix): number | undefined {
  const chanceAgreement =
    sum(byLabel.values(), ({ goldCount, predictedCount }) => goldCount * predictedCount) / count ** 2;
  return chanceAgreement < 1 ? (accuracy - chanceAgreement) / (1 - chanceAgreement) : undefined;
}

/** Combines the labels of a multi-label item into one order-independent label. */
export function joinLabels(labels: readonly string[]): string {
  return [...new Set(labels)].sort().join(' & ');
}

/** Agreement by measure name. The first annotation takes the role of gold; all reported scores are symmetric. */
export class AgreementScores {
  /** Agreement on which items exist. */
  readonly itemScores = new Map<string, PrfScore>();
  /** Agreement on the labels of shared items. */
  readonly labelMatrices = new Map<string, ConfusionMatrix>();
  /** For each annotation, the number of labels without a counterpart. */
  readonly unmatchedLabelCounts = [0, 0];

  /** `labelCounts` has each annotation's number of labels in one text, of which `matchedCount` were compared. */
  addUnmatchedLabels(labelCounts: readonly number[], matchedCount: number): void {
    labelCounts.forEach((count, side) => (this.unmatchedLabelCounts[side] += count - matchedCount));
  }

  addItems<T>(measure: string, [first, second]: readonly Iterable<T>[]): void {
    const score = this.itemScores.get(measure) ?? new PrfScore();
    this.itemScores.set(measure, score);
    score.add(first, second);
  }

  addLabels(measure: string, [first, second]: readonly string[]): void {
    const matrix = this.labelMatrices.get(measure) ?? new ConfusionMatrix();
    this.labelMatrices.set(measure, matrix);
    matrix.add(first, second);
  }
}
