import type { Language } from '../../languages/language';
import type { Classifier } from '../../ml/classifier';
import { addDomainBiases } from '../../ml/trainers/examples';
import type { RetrainingSettings } from '../adaptation/options';
import type { StageExample, StageTrainer } from '../adaptation/stage-trainer';
import { ClassifierEvaluator, type GoldExample } from './evaluator';
import type { PseudoLabelledExample } from './example-buffer';
import type { LabelStage, PseudoLabel } from './pseudo-label';
import type { SelfTrainable } from './self-trainable';
import { createPartitionFilter, type DocumentSplit, type Partition } from './split';
import {
  type FeatureView,
  type InstanceExtractionContext,
  restoreUnlabelledInstance,
  type UnlabelledInstance,
} from './unlabelled-instances';

/** The weight of a pseudo-labelled example, relative to a gold example. */
const SOURCE_WEIGHTS: Readonly<Record<PseudoLabel['source'], number>> = {
  pattern: 0.5,
  classifier: 0.1,
  connective: 0.1,
};

interface StageContext {
  readonly language: Language;
  readonly settings: RetrainingSettings;
  readonly split: DocumentSplit;
  readonly extractionContext: InstanceExtractionContext;
}

/** Adapts one of the linear engine's label classifiers to `SelfTrainable`. */
export class SelfTrainableStage implements SelfTrainable {
  readonly labels: readonly string[];
  readonly knownLabels: readonly string[];
  readonly evaluator: ClassifierEvaluator;
  private readonly stageExampleCache = new WeakMap<PseudoLabelledExample, StageExample[]>();
  private secondaryClassifier: Classifier | undefined;

  constructor(
    readonly stage: LabelStage,
    private readonly trainer: StageTrainer,
    private readonly context: StageContext,
  ) {
    const { labels, sources } = trainer.inventory;
    const goldLabelIndices = new Set(
      this.getGoldExamples('training', 'monitor').flatMap(({ correct }) => correct),
    );
    this.labels = labels;
    this.knownLabels = labels.filter((_, index) => goldLabelIndices.has(index) || sources[index].length > 0);
    this.evaluator = new ClassifierEvaluator(stage, labels);
  }

  getGoldExamples(...partitions: Partition[]): GoldExample[] {
    const isIncluded = createPartitionFilter(this.context.split, ...partitions);
    return this.trainer.examples.filter(({ documentName }) => isIncluded(documentName));
  }

  /** Adds separate bias features, so that the pseudo-label distribution does not shift the model's prior. */
  getTrainingViews({ views, pair: { left, right } }: UnlabelledInstance): FeatureView[] {
    // The bias names are hashed into features.
    const scope = left.sentence === right.sentence ? 'within a sentence' : 'between sentences';
    return views.map((view) => addDomainBiases(view, 'self-labelled', `self-labelled ${scope}`));
  }

  restoreExamples(pseudoLabels: readonly PseudoLabel[]): PseudoLabelledExample[] {
    return pseudoLabels.flatMap((label) => {
      if (label.stage !== this.stage || !label.labels.every((name) => this.labels.includes(name))) return [];
      const instance = restoreUnlabelledInstance(label, this.context.extractionContext);
      return instance ? { label, views: this.getTrainingViews(instance) } : [];
    });
  }

  createStageExamples(examples: readonly PseudoLabelledExample[]): StageExample[] {
    return examples.flatMap((example) => {
      const { labels, source } = example.label;
      const correct = labels.map((label) => this.labels.indexOf(label));
      const stageExamples =
        this.stageExampleCache.get(example) ??
        example.views.map((view) => ({
          ...this.trainer.createExample(source, { ...view, label: labels[0] }, correct),
          weight: SOURCE_WEIGHTS[source],
        }));
      this.stageExampleCache.set(example, stageExamples);
      return stageExamples;
    });
  }

  train(
    examples: readonly PseudoLabelledExample[],
    partitions: Partition[] = ['training'],
    learner = this.context.settings.learner,
  ): Classifier {
    const { split, settings, language } = this.context;
    return this.trainer.trainClassifier(
      createPartitionFilter(split, ...partitions),
      { ...settings, learner },
      language,
      this.createStageExamples(examples),
    );
  }

  getSecondaryClassifier(): Classifier {
    const learner = this.context.settings.learner === 'tree' ? 'maxent' : 'tree';
    return (this.secondaryClassifier ??= this.train([], ['training'], learner));
  }

  validate(classifier: Classifier): number {
    return this.evaluator.evaluate(classifier, this.getGoldExamples('monitor')).weightedF1;
  }
}
