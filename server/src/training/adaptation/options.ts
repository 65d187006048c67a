// The CLI and the language server load this at start-up, so it must not import the trainers.
export const LEARNERS = ['maxent', 'svm', 'tree'] as const;

/** Stored in `model.json`. */
export interface RetrainingSettings {
  /** The learner of the relation and sense stages. The other stages always use MaxEnt. */
  readonly learner: (typeof LEARNERS)[number];
  /** Whether to train without the bundled discourse weights. */
  readonly fromScratch: boolean;
}
