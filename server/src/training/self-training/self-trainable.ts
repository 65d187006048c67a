import type { Classifier } from '../../ml/classifier';
import type { ClassifierEvaluator } from './evaluator';
import type { PseudoLabelledExample } from './example-buffer';
import type { LabelStage, PseudoLabel } from './pseudo-label';
import type { FeatureView, UnlabelledInstance } from './unlabelled-instances';

/** A classifier with its gold data, as `SelfTrainingLoop` uses it. */
export interface SelfTrainable {
  readonly stage: LabelStage;
  readonly labels: readonly string[];
  /** The labels that are known without the test set. Patterns may assign only these. */
  readonly knownLabels: readonly string[];
  readonly evaluator: ClassifierEvaluator;
  /** Returns the views to train on, if they differ from `instance.views`. */
  getTrainingViews?(instance: UnlabelledInstance): readonly FeatureView[];
  /** Recomputes the features of stored pseudo-labels. */
  restoreExamples?(labels: readonly PseudoLabel[]): PseudoLabelledExample[];
  /** Trains on the gold training set and `examples`. */
  train(examples: readonly PseudoLabelledExample[]): Classifier;
  /** Returns a classifier of another type, trained on gold data only. */
  getSecondaryClassifier?(): Classifier;
  /** Returns the validation F-measure of `classifier`, which was trained with `examples`. */
  validate(classifier: Classifier, examples: readonly PseudoLabelledExample[]): number;
}
