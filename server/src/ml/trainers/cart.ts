// The only module that imports ml-cart. Its version is pinned, because this adapter uses its private node
// API.
import { rollup } from 'd3-array';
import { DecisionTreeClassifier, type TreeNode } from 'ml-cart';
import type { DecisionTree } from '../decision-tree';

/** ml-cart requires a dense matrix, so only the most informative features become columns. */
const MAX_COLUMN_COUNT = 80;
const MIN_FEATURE_COUNT = 3;
const CART_OPTIONS = { minNumSamples: 8, maxDepth: 24, gainThreshold: 0.002 };

export interface IndexedExample {
  readonly features: Int32Array;
  readonly label: number;
}

// ml-cart tries a split at every label change, which is quadratic. A binary column has only one split.
const probe = new DecisionTreeClassifier();
probe.train([[0]], [0]);
(Object.getPrototypeOf(probe.root) as TreeNode).featureSplit = () => [0.5];

/**
 * Features for which `describeFeature` returns undefined are excluded, so that every test has a description.
 */
export function trainDecisionTree<E extends IndexedExample>(
  examples: readonly E[],
  labelCount: number,
  describeFeature: (feature: number, example: E) => string | undefined,
): DecisionTree {
  const columns = selectColumns(examples, labelCount, describeFeature);
  const classifier = new DecisionTreeClassifier(CART_OPTIONS);
  if (columns.length > 0) {
    classifier.train(
      examples.map(({ features }) => columns.map(({ feature }) => +features.includes(feature))),
      examples.map(({ label }) => label),
    );
  }
  // ml-cart's leaves store proportions, truncated after their last label, so the counts are recomputed.
  const convertNode = (node: TreeNode | undefined, nodeExamples: readonly E[]): DecisionTree => {
    if (!node?.left) return { counts: countLabels(nodeExamples, labelCount) };
    const column = columns[node.splitColumn];
    const partition = (isPresent: boolean) =>
      nodeExamples.filter(({ features }) => features.includes(column.feature) === isPresent);
    return {
      ...column,
      yes: convertNode(node.right, partition(true)),
      no: convertNode(node.left, partition(false)),
    };
  };
  return convertNode(columns.length > 0 ? classifier.root : undefined, examples);
}

function countLabels(examples: readonly IndexedExample[], labelCount: number): number[] {
  const counts = rollup(
    examples,
    ({ length }) => length,
    ({ label }) => label,
  );
  return Array.from({ length: labelCount }, (_, label) => counts.get(label) ?? 0);
}

/** Selects the features with the highest Gini gain, one per distinct description and per distinct split. */
function selectColumns<E extends IndexedExample>(
  examples: readonly E[],
  labelCount: number,
  describeFeature: (feature: number, example: E) => string | undefined,
): { feature: number; question: string }[] {
  const examplesByFeature = new Map<number, E[]>();
  for (const example of examples) {
    for (const feature of new Set(example.features)) {
      if (!examplesByFeature.get(feature)?.push(example)) examplesByFeature.set(feature, [example]);
    }
  }
  const totalCounts = countLabels(examples, labelCount);
  const computePurity = (counts: readonly number[], size: number) =>
    size && counts.reduce((sum, count) => sum + count * count, 0) / size;
  const ranked = [...examplesByFeature]
    .filter(
      ([, featureExamples]) =>
        featureExamples.length >= MIN_FEATURE_COUNT && featureExamples.length < examples.length,
    )
    .map(([feature, featureExamples]) => {
      const counts = countLabels(featureExamples, labelCount);
      const complementCounts = totalCounts.map((total, label) => total - counts[label]);
      return {
        feature,
        own: featureExamples,
        gain:
          computePurity(counts, featureExamples.length) +
          computePurity(complementCounts, examples.length - featureExamples.length),
      };
    })
    .sort((a, b) => b.gain - a.gain);
  const columns = new Map<string, number>();
  const exampleIndices = new Map(examples.map((example, index) => [example, index]));
  const splitKeys = new Set<string>();
  for (const { feature, own: featureExamples } of ranked) {
    if (columns.size === MAX_COLUMN_COUNT) break;
    const splitKey = featureExamples.map((example) => exampleIndices.get(example)).join();
    const question = splitKeys.has(splitKey) ? undefined : describeFeature(feature, featureExamples[0]);
    if (question === undefined || columns.has(question)) continue;
    columns.set(question, feature);
    splitKeys.add(splitKey);
  }
  return [...columns].map(([question, feature]) => ({ feature, question }));
}
