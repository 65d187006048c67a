import { CascadeClassifier, type CascadeWeights } from './cascade';
import type { Classifier } from './classifier';
import { LinearModel, type LinearWeights } from './linear-model';
import { AdaptedClassifier, type ResidualModel } from './residual-classifier';

/**
 * A serialisable classifier: a linear model, a cascade, or a residual model (`adjustment`) over an optional
 * `base`.
 */
export type ClassifierParameters =
  | LinearWeights
  | CascadeWeights
  | { readonly base?: ClassifierParameters; readonly adjustment: ResidualModel };

/**
 * `quickFeatureCount` is required for a cascade: the number of leading features that its quick model reads.
 */
export function createClassifier(parameters: ClassifierParameters, quickFeatureCount = 0): Classifier {
  if ('cells' in parameters) return new LinearModel(parameters);
  if ('quick' in parameters) return new CascadeClassifier(parameters, quickFeatureCount);
  return new AdaptedClassifier(
    parameters.base && createClassifier(parameters.base, quickFeatureCount),
    parameters.adjustment,
  );
}
