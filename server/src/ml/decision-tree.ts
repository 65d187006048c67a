/**
 * An internal node tests for the presence of `feature`, and `question` describes that test. A leaf holds its
 * training example count per label. The keys are stored in retrained models.
 */
export type DecisionTree =
  | { readonly counts: readonly number[] }
  | {
      readonly feature: number;
      readonly question: string;
      readonly yes: DecisionTree;
      readonly no: DecisionTree;
    };

export interface DecisionStep {
  readonly question: string;
  readonly answer: boolean;
}

export function findLeafCounts(tree: DecisionTree, features: Int32Array): readonly number[] {
  return 'counts' in tree
    ? tree.counts
    : findLeafCounts(features.includes(tree.feature) ? tree.yes : tree.no, features);
}

export function findDecisionPath(tree: DecisionTree, features: Int32Array): DecisionStep[] {
  if ('counts' in tree) return [];
  const answer = features.includes(tree.feature);
  return [{ question: tree.question, answer }, ...findDecisionPath(answer ? tree.yes : tree.no, features)];
}
