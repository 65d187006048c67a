export interface SelfTrainingConfig {
  /** The minimum probability for a prediction to become a pseudo-label. */
  readonly confidence: number;
  /** The maximum drop of the validation F-measure below its best value at which a batch is kept. */
  readonly tolerance: number;
  /** Keep a batch that signals drift only if it raises the validation F-measure. */
  readonly appliesDriftRule: boolean;
  /** Accept a prediction only if a classifier of another type predicts the same class. */
  readonly requireAgreement: boolean;
  /** Add a pattern-labelled sentence pair again without its marker, as an implicit sense. */
  readonly augmentImplicitSenses: boolean;
  /** The buffer's capacity per pattern or predicted class. */
  readonly maxExamplesPerKind: number;
  /** The buffer's total capacity. */
  readonly maxExamples: number;
}

export const DEFAULT_BATCH_SIZE = 10;
export const MAX_BATCH_SIZE = 200;

export const DEFAULT_SELF_TRAINING_CONFIG: SelfTrainingConfig = {
  confidence: 0.7,
  tolerance: 0.02,
  appliesDriftRule: true,
  requireAgreement: true,
  augmentImplicitSenses: true,
  maxExamplesPerKind: 30,
  maxExamples: 3000,
};

/** Workflow 1 of Maziero, Hirst and Pardo (2015). */
export const MAZIERO_SELF_TRAINING_CONFIG: SelfTrainingConfig = {
  confidence: 0.7,
  tolerance: 0,
  appliesDriftRule: false,
  requireAgreement: false,
  augmentImplicitSenses: false,
  maxExamplesPerKind: Infinity,
  maxExamples: Infinity,
};
