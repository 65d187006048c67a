import {
  BinaryConfusionMatrix,
  LOSS_BY_LEARNER,
  selectFeatureGroups,
  trainAndScore,
} from './binary-classifier';
import type { FeatureGroup } from './features';
import type { BalancedSplit } from './splits';

const ALL_FEATURES_ROW = 'all features';
export const BEST_COMBINATION_ROW = 'best combination';

/** One table row for one seed. */
export interface AblationResult {
  readonly learner: string;
  readonly rowName: string;
  readonly matrix: BinaryConfusionMatrix;
  /** Set in the row of the best combination. */
  readonly selectedGroups?: string;
}

/** Scores each learner with each feature group alone, with all groups, and with the best combination. */
export function runAblation(
  split: BalancedSplit,
  featureGroups: readonly FeatureGroup[],
  includeExplicit: boolean,
): AblationResult[] {
  const extraInstances = includeExplicit ? split.explicit : [];
  const trainingSet = [...split.training, ...extraInstances];
  return Object.entries(LOSS_BY_LEARNER).flatMap(([learner, loss]) => {
    const scoreRow = (rowName: string, groups: readonly FeatureGroup[]) => ({
      learner,
      rowName,
      matrix: trainAndScore(trainingSet, split.test, groups, loss),
    });
    const bestGroups = selectFeatureGroups(split.training, extraInstances, featureGroups, loss);
    return [
      ...featureGroups.map((group) => scoreRow(group, [group])),
      scoreRow(ALL_FEATURES_ROW, featureGroups),
      { ...scoreRow(BEST_COMBINATION_ROW, bestGroups), selectedGroups: bestGroups.join(' + ') },
    ];
  });
}

/** Scores a classifier that always predicts the positive class. */
export function scorePositiveBaseline({ test }: BalancedSplit): BinaryConfusionMatrix {
  const matrix = new BinaryConfusionMatrix();
  for (const { isPositive } of test) matrix.addPrediction(isPositive, true);
  return matrix;
}
