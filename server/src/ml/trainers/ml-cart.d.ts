declare module 'ml-cart' {
  export interface TreeNode {
    readonly splitColumn: number;
    /** Rows below the split value go left. A leaf has no children. */
    readonly left?: TreeNode;
    readonly right?: TreeNode;
    featureSplit(column: number[], labels: number[]): number[];
  }

  export class DecisionTreeClassifier {
    constructor(options?: { minNumSamples?: number; maxDepth?: number; gainThreshold?: number });
    readonly root: TreeNode;
    train(rows: number[][], labels: number[]): void;
  }
}
