import { sigmoid } from './calibration';
import { argmax, Classifier, type LabelSet, POSITIVE_LABEL_INDEX } from './classifier';
import { FeatureSet, type FeatureSubject } from './features/feature-set';
import { LinearModel, type LinearWeights } from './linear-model';
import type { RandomSource } from './random';
import { logLoss, type TrainingTarget } from './trainers/losses';
import { type MaxEntSettings, MaxEntTrainer, type OnlineLearner } from './trainers/maxent';

// A two-stage cascade for per-token decisions. The `quick` model has few features and exits early when its
// margin is large; only the remaining inputs run the `full` model.

/** The minimum margin, in log-odds, at which the quick model's prediction is final. */
const EARLY_EXIT_MARGIN = 3.5;
/** Above `EARLY_EXIT_MARGIN`, so that the full model also trains on slightly easier examples. */
const TRAINING_EXIT_MARGIN = 6;
const QUICK_SETTINGS = { learningRate: 0.4, damping: 1, dropout: 0 };

export class CascadeFeatures<C> {
  readonly quick: FeatureSet<C>;
  /** Its first features are those of `quick`. */
  readonly full: FeatureSet<C>;

  /** `templates.quick` must have no bag property, so that its feature count is constant. */
  constructor(
    subjects: Readonly<Record<string, FeatureSubject<C>>>,
    templates: { quick: string; rest: string },
  ) {
    this.quick = new FeatureSet(subjects, templates.quick);
    this.full = new FeatureSet(subjects, `${templates.quick} ${templates.rest}`);
  }
}

export interface CascadeWeights {
  readonly quick: LinearWeights;
  readonly full: LinearWeights;
}

/** The highest score minus the second highest, among the `allowed` labels. */
function computeMargin(scores: Float64Array, allowed?: readonly boolean[]): number {
  let bestScore = -Infinity;
  let secondScore = -Infinity;
  for (let label = 0; label < scores.length; label++) {
    if (scores[label] <= secondScore || (allowed && !allowed[label])) continue;
    secondScore = Math.min(bestScore, scores[label]);
    bestScore = Math.max(bestScore, scores[label]);
  }
  return bestScore - secondScore;
}

/** Extracts the full features only if the quick model does not exit early. */
export class Cascade<C> {
  private readonly quick: LinearModel;
  private readonly full: LinearModel;

  constructor(
    private readonly features: CascadeFeatures<C>,
    weights: CascadeWeights,
  ) {
    this.quick = new LinearModel(weights.quick);
    this.full = new LinearModel(weights.full);
  }

  predict(context: C): number {
    const { quick, full, features } = this;
    return (
      predictIfConfident(quick, features.quick.extract(context)) ??
      full.predictQuantized(features.full.extract(context))
    );
  }

  predictPositiveProbability(context: C): number {
    const { quick, full, features } = this;
    const score = quick.computeScores(features.quick.extract(context))[POSITIVE_LABEL_INDEX];
    return sigmoid(
      Math.abs(score) >= EARLY_EXIT_MARGIN
        ? score
        : full.computeScores(features.full.extract(context))[POSITIVE_LABEL_INDEX],
    );
  }
}

/** Returns the quick model's label index, or undefined if its margin is below `EARLY_EXIT_MARGIN`. */
export function predictIfConfident(
  quick: LinearModel,
  features: Int32Array,
  allowed?: readonly boolean[],
): number | undefined {
  const label = quick.predictQuantized(features, allowed);
  return quick.lastMargin >= EARLY_EXIT_MARGIN ? label : undefined;
}

/** Trains the quick model, and reports whether the full model must also train on each example. */
export class QuickModelTrainer extends MaxEntTrainer {
  /** Whether the last `trainStep` example reached `TRAINING_EXIT_MARGIN` before the update. */
  wasConfident = false;

  constructor(
    labelSet: LabelSet,
    { bits }: Pick<MaxEntSettings, 'bits'>,
    random: RandomSource,
    initialWeights?: LinearWeights,
  ) {
    super(labelSet, { ...QUICK_SETTINGS, bits: bits - 2 }, random, initialWeights);
  }

  override trainStep(
    features: Int32Array,
    target: TrainingTarget,
    allowed?: readonly boolean[],
  ): Float64Array {
    return this.applyGradientStep(features, (scores, gradient) => {
      this.wasConfident = computeMargin(scores, allowed) >= TRAINING_EXIT_MARGIN;
      logLoss(scores, gradient, target, allowed);
    });
  }
}

/** A cascade over pre-extracted features, of which the first `quickFeatureCount` are the quick model's. */
export class CascadeClassifier extends Classifier {
  private readonly quick: LinearModel;
  private readonly full: LinearModel;

  constructor(
    weights: CascadeWeights,
    private readonly quickFeatureCount: number,
  ) {
    super({ labels: weights.full.labels, groups: [] }, 0);
    this.quick = new LinearModel(weights.quick);
    this.full = new LinearModel(weights.full);
  }

  protected addWeights(features: Int32Array, outputs: Float64Array): void {
    const scores = this.quick.computeScores(features.subarray(0, this.quickFeatureCount));
    outputs.set(computeMargin(scores) >= EARLY_EXIT_MARGIN ? scores : this.full.computeScores(features));
  }
}

/** Trains both stages from the features of `CascadeFeatures.full`. */
export class CascadeTrainer implements OnlineLearner<CascadeWeights> {
  private readonly quick: QuickModelTrainer;
  private readonly full: MaxEntTrainer;
  private readonly quickFeatureCount: number;

  constructor(
    features: CascadeFeatures<never>,
    readonly labelSet: LabelSet,
    settings: MaxEntSettings,
    random: RandomSource,
    initialWeights?: CascadeWeights,
  ) {
    this.quick = new QuickModelTrainer(labelSet, settings, random, initialWeights?.quick);
    this.full = new MaxEntTrainer(labelSet, settings, random, initialWeights?.full);
    this.quickFeatureCount = features.quick.minFeatureCount;
  }

  trainStep(features: Int32Array, target: TrainingTarget, allowed?: readonly boolean[]): Float64Array {
    const probabilities = this.quick.trainStep(features.subarray(0, this.quickFeatureCount), target, allowed);
    return this.quick.wasConfident ? probabilities : this.full.trainStep(features, target, allowed);
  }

  predict(features: Int32Array): number {
    const scores = this.quick.computeScores(features.subarray(0, this.quickFeatureCount));
    return computeMargin(scores) >= EARLY_EXIT_MARGIN ? argmax(scores) : this.full.predict(features);
  }

  exportWeights(): CascadeWeights {
    return { quick: this.quick.exportWeights(), full: this.full.exportWeights() };
  }
}
