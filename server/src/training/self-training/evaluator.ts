import { groups } from 'd3-array';
import { type LabelGroup, rankLabelGroups } from '../../discourse/ranking';
import { ConfusionMatrix } from '../../evaluation/metrics';
import { computePairedPValue } from '../../evaluation/significance';
import type { Classifier } from '../../ml/classifier';
import { stripNuclearity } from '../adaptation/label-inventory';
import { createMaskLookup } from '../adaptation/stage-trainer';
import type { LabelStage } from './pseudo-label';
import type { FeatureView } from './unlabelled-instances';

export interface GoldExample {
  readonly documentName: string;
  readonly source: FeatureView;
  /** The indices of the acceptable labels. */
  readonly correct: readonly number[];
}

export interface PairedScores {
  readonly before: ConfusionMatrix;
  readonly after: ConfusionMatrix;
  readonly documentCount: number;
  /** Two-sided; undefined for a single document. */
  readonly pValue: number | undefined;
}

/** Scores a classifier by class. As in Maziero, Hirst and Pardo (2015), a relation's class ignores nuclearity. */
export class ClassifierEvaluator {
  /** The class of each label, by label index. */
  readonly classNames: readonly string[];
  private readonly getMask: ReturnType<typeof createMaskLookup>;

  constructor(stage: LabelStage, labels: readonly string[]) {
    this.classNames = labels.map((label) => stripNuclearity(stage, label));
    this.getMask = createMaskLookup(labels);
  }

  /** Returns the most probable class. */
  predict(classifier: Classifier, view: FeatureView): LabelGroup {
    const mask = this.getMask(view);
    const probabilities = classifier.predictProbabilities(
      view.features,
      mask?.includes(true) ? mask : undefined,
    );
    return rankLabelGroups(probabilities, this.classNames)[0];
  }

  /** Adds the predictions on `examples` to `matrix`, and returns it. */
  evaluate(
    classifier: Classifier,
    examples: readonly GoldExample[],
    matrix = new ConfusionMatrix(),
  ): ConfusionMatrix {
    for (const { source, correct } of examples) {
      const predicted = this.predict(classifier, source).name;
      const isCorrect = correct.some((labelIndex) => this.classNames[labelIndex] === predicted);
      matrix.add(isCorrect ? predicted : this.classNames[correct[0]], predicted);
    }
    return matrix;
  }
}

/** Examples of one document are not independent, so the t-test pairs the documents' counts of correct predictions. */
export function compareClassifiers(
  examples: readonly GoldExample[],
  evaluator: ClassifierEvaluator,
  before: Classifier,
  after: Classifier,
): PairedScores {
  const gains = groups(examples, ({ documentName }) => documentName).map(([, documentExamples]) => {
    const getAccuracy = (classifier: Classifier) => evaluator.evaluate(classifier, documentExamples).accuracy;
    return Math.round(documentExamples.length * (getAccuracy(after) - getAccuracy(before)));
  });
  return {
    before: evaluator.evaluate(before, examples),
    after: evaluator.evaluate(after, examples),
    documentCount: gains.length,
    pValue: computePairedPValue(gains),
  };
}
