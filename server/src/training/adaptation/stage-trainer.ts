import { shuffler } from 'd3-array';
import { getPairLabelMask } from '../../discourse/label-masks';
import { parseRstLabel } from '../../discourse/labels';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import { type ClassifierStage, getStageParameters } from '../../engines/linear/adaptation';
import { describeFeatureTest } from '../../engines/linear/explanations';
import type { DiscourseModel } from '../../engines/linear/model';
import { SEGMENTER_FEATURES } from '../../engines/linear/rst/segmenter';
import { createNonExplicitMasks } from '../../engines/linear/senses/sense-features';
import type { Language } from '../../languages/language';
import { argmax, type Classifier, createLabelSet } from '../../ml/classifier';
import { createClassifier } from '../../ml/classifier-factory';
import { createSeededRandom } from '../../ml/random';
import {
  AdaptedClassifier,
  BasePredictor,
  hashBaseLabelFeature,
  type LabelInventory,
  type ResidualModel,
} from '../../ml/residual-classifier';
import { trainDecisionTree } from '../../ml/trainers/cart';
import { hingeLoss, logLoss } from '../../ml/trainers/losses';
import { type ResidualExample, trainResidualWeights } from '../../ml/trainers/residual';
import type { ExampleSet, TrainingExample } from './example-set';
import { buildLabelInventory } from './label-inventory';
import type { RetrainingSettings } from './options';
import { getAdaptationSettings, STAGE_SETTINGS } from './stage-settings';
import type { DocumentFilter } from './training-data';

/** The sample of unconfirmed predictions has this size, or that of the gold examples if there are more. */
const MIN_UNCONFIRMED_SAMPLE_SIZE = 200;
const OVERSAMPLING = { targetCount: 100, maxFactor: 8 };

/** A `TrainingExample` with the base model's prediction and its labels resolved to inventory indices. */
export interface StageExample extends ResidualExample {
  readonly documentName: string;
  readonly source: TrainingExample;
}

export function createStageClassifier(model: DiscourseModel, stage: ClassifierStage): Classifier {
  return createClassifier(getStageParameters(model, stage), SEGMENTER_FEATURES.quick.minFeatureCount);
}

/** Returns a function that gives an example's mask over `labels`, or undefined if all labels are allowed. */
export function createMaskLookup(
  labels: readonly string[],
): (example: Pick<TrainingExample, 'choice'>) => boolean[] | undefined {
  const masks = {
    ...createNonExplicitMasks(labels),
    betweenUnits: getPairLabelMask(labels.map(parseRstLabel), undefined),
  };
  return ({ choice }) => choice && masks[choice];
}

/** Holds the examples of one classifier stage, and trains its residual model on any subset of the documents. */
export class StageTrainer {
  readonly inventory: LabelInventory;
  readonly examples: readonly StageExample[];
  /** A sample of unconfirmed predictions, which regularises the model towards the base model. */
  private readonly unconfirmedExamples: readonly StageExample[];
  private readonly baseClassifier: Classifier | undefined;
  private readonly basePredictor: BasePredictor;
  private readonly getMask: ReturnType<typeof createMaskLookup>;

  constructor(
    private readonly stage: ClassifierStage,
    exampleSets: readonly ExampleSet[],
    baseModel: DiscourseModel | undefined,
    scheme?: LabelScheme,
  ) {
    this.baseClassifier = baseModel && createStageClassifier(baseModel, stage);
    const goldExamples = exampleSets.flatMap(({ stages }) => stages[stage]);
    const baseLabels = this.baseClassifier?.labelSet.labels ?? [];
    const { inventory, correctIndicesByLabel } = buildLabelInventory(stage, goldExamples, baseLabels, scheme);
    this.basePredictor = new BasePredictor(this.baseClassifier, inventory);
    this.getMask = createMaskLookup(inventory.labels);
    this.inventory = inventory;
    this.examples = exampleSets.flatMap(({ documentName, stages }) =>
      stages[stage].map((source) =>
        this.createExample(documentName, source, correctIndicesByLabel.get(source.label)),
      ),
    );
    const needsRegularization = this.baseClassifier && !inventory.isOwn && goldExamples.length > 0;
    const candidates = exampleSets.flatMap(({ documentName, unconfirmed }) =>
      unconfirmed[stage].map((buildExample) => ({ documentName, buildExample })),
    );
    this.unconfirmedExamples = shuffler(createSeededRandom(1))(needsRegularization ? candidates : [])
      .slice(0, Math.max(MIN_UNCONFIRMED_SAMPLE_SIZE, goldExamples.length))
      .map(({ documentName, buildExample }) => this.createExample(documentName, buildExample()));
  }

  /** `correct` holds inventory indices. The mask is dropped if it excludes any of them. */
  createExample(
    documentName: string,
    source: TrainingExample,
    correct: readonly number[] = [],
  ): StageExample {
    const mask = this.getMask(source);
    const allowsGoldLabels = correct.every((labelIndex) => mask?.[labelIndex]);
    return {
      documentName,
      source,
      ...this.basePredictor.predict(source.features),
      correct,
      allowed: allowsGoldLabels ? mask : undefined,
    };
  }

  /**
   * Trains on the included documents and `extraExamples`. Returns undefined if there are no examples, or if the
   * stage has a fixed label set and the base model classifies all of them correctly.
   */
  train(
    isIncluded: DocumentFilter,
    { learner }: RetrainingSettings,
    language: Language,
    extraExamples: readonly StageExample[] = [],
  ): ResidualModel | undefined {
    const { inventory, baseClassifier } = this;
    const { settings, getLabelGroups } = STAGE_SETTINGS[this.stage];
    const isLabelStage = !!getLabelGroups;
    const isFromIncludedDocument = ({ documentName }: StageExample) => isIncluded(documentName);
    const examples = [...this.examples.filter(isFromIncludedDocument), ...extraExamples];
    const isBaseCorrect = ({ scores, correct }: ResidualExample) => correct.includes(argmax(scores));
    if (examples.length === 0 || (baseClassifier && !isLabelStage && examples.every(isBaseCorrect))) {
      return undefined;
    }
    if (isLabelStage && learner === 'tree') return { inventory, learnt: this.trainTree(examples, language) };
    const weights = trainResidualWeights(
      [
        ...(isLabelStage ? oversampleCorrections(examples) : examples),
        ...this.unconfirmedExamples.filter(isFromIncludedDocument),
      ],
      createLabelSet(inventory.labels, getLabelGroups),
      baseClassifier ? getAdaptationSettings(settings, inventory) : settings,
      isLabelStage && learner === 'svm' ? hingeLoss : logLoss,
    );
    return { inventory, learnt: weights };
  }

  /** Combines the result of `train`, which must be defined, with the base classifier. */
  trainClassifier(...parameters: Parameters<StageTrainer['train']>): Classifier {
    return new AdaptedClassifier(this.baseClassifier, this.train(...parameters) as ResidualModel);
  }

  private trainTree(examples: readonly StageExample[], language: Language) {
    const baseLabelDescriptions = new Map(
      this.baseClassifier?.labels.map(({ text }) => [
        hashBaseLabelFeature(text),
        `the bundled model says ${text}`,
      ]),
    );
    const rows = examples.map(({ features, scores, correct, source }) => ({
      features,
      source,
      label: correct[argmax(correct.map((labelIndex) => scores[labelIndex]))],
    }));
    return trainDecisionTree(rows, this.inventory.labels.length, (feature, { source }) => {
      const description = source.describe?.().find((candidate) => candidate.feature === feature);
      return description
        ? describeFeatureTest(description.observations, language)
        : baseLabelDescriptions.get(feature);
    });
  }
}

/** Repeats a small set of corrections, which would otherwise not change even their own predictions. */
function oversampleCorrections(examples: readonly StageExample[]): StageExample[] {
  const correctionCount = examples.filter(({ source }) => source.isCorrection).length;
  const factor = Math.min(OVERSAMPLING.maxFactor, Math.ceil(OVERSAMPLING.targetCount / correctionCount));
  return examples.flatMap((example) =>
    example.source.isCorrection ? Array<StageExample>(factor).fill(example) : example,
  );
}
