// The two evaluation protocols of Maziero, Hirst and Pardo (2015), on the loop that `self-train` uses.
import type { TokenSpanPair } from '../../engines/linear/pair-features';
import { ConfusionMatrix } from '../../evaluation/metrics';
import type { Classifier } from '../../ml/classifier';
import { createFolds } from '../../ml/folds';
import type { IndexedExample } from '../../ml/trainers/cart';
import { MAZIERO_SELF_TRAINING_CONFIG } from '../../training/self-training/config';
import {
  ClassifierEvaluator,
  compareClassifiers,
  type GoldExample,
  type PairedScores,
} from '../../training/self-training/evaluator';
import type { PseudoLabelledExample } from '../../training/self-training/example-buffer';
import { SelfTrainingLoop } from '../../training/self-training/loop';
import type { PatternMatcher } from '../../training/self-training/pattern-matcher';
import type { SelfTrainable } from '../../training/self-training/self-trainable';
import { createPartitionFilter, type DocumentSplit, PARTITIONS } from '../../training/self-training/split';
import {
  createFeatureView,
  type FeatureView,
  type UnlabelledInstance,
} from '../../training/self-training/unlabelled-instances';
import type { RelationInstance } from './instances';
import type { ReferenceModel } from './models';

export const MAZIERO_FOLD_COUNT = 10;

export interface InflatedProtocolResult {
  /** The cross-validated F-measure before and after self-training. */
  readonly before: number;
  readonly after: number;
  readonly pseudoLabelCount: number;
}

export interface HeldOutProtocolResult extends PairedScores {
  readonly pseudoLabelCount: number;
  readonly keptBatchCount: number;
}

type ProtocolExample = IndexedExample & GoldExample;
/** Builds a training or validation set, given the content of the example buffer. */
type ExampleSelector = (buffer: readonly PseudoLabelledExample[]) => readonly ProtocolExample[];

/** The paper's labels have no nuclearity, so all labels get the same one. */
export function toMultinuclearLabel(relation: string): string {
  return `NN ${relation}`;
}

/** Evaluates one model on one corpus. */
export class EvaluationProtocols {
  private readonly labels: readonly string[];
  private readonly evaluator: ClassifierEvaluator;
  private readonly goldExamples: readonly ProtocolExample[];
  private readonly batches: readonly UnlabelledInstance[][];

  constructor(
    private readonly model: ReferenceModel,
    goldInstances: readonly RelationInstance[],
    batches: readonly TokenSpanPair[][],
    private readonly matcher: PatternMatcher,
  ) {
    this.labels = [...new Set(goldInstances.map(({ relation }) => toMultinuclearLabel(relation)))].sort();
    this.evaluator = new ClassifierEvaluator('relations', this.labels);
    this.goldExamples = goldInstances.map(({ documentName, pair, relation }) =>
      this.createExample(
        documentName,
        createFeatureView(model.features, pair),
        toMultinuclearLabel(relation),
      ),
    );
    this.batches = batches.map((pairs) =>
      pairs.map((pair) => ({
        stage: 'relations',
        text: '',
        at: 0,
        pair,
        views: [createFeatureView(model.features, pair)],
      })),
    );
  }

  /** Cross-validates over gold and pseudo-labelled examples alike. For speed, batches are validated on one fold. */
  runInflatedProtocol(): InflatedProtocolResult {
    const splitIntoFolds = (buffer: readonly PseudoLabelledExample[]) =>
      createFolds([...this.goldExamples, ...this.convertExamples(buffer)], MAZIERO_FOLD_COUNT);
    const { examples } = this.runSelfTraining(
      (buffer) => splitIntoFolds(buffer)[0].training,
      (buffer) => splitIntoFolds(buffer)[0].heldOut,
    );
    const [before, after] = [[], examples].map((buffer) => {
      const matrix = new ConfusionMatrix();
      for (const { training, heldOut } of splitIntoFolds(buffer)) {
        this.evaluator.evaluate(this.train(training), heldOut, matrix);
      }
      return matrix.weightedF1;
    });
    return { before, after, pseudoLabelCount: examples.length };
  }

  /** Selects batches on the gold validation set, and scores on the gold test set. The tables call this "honest". */
  runHeldOutProtocol(split: DocumentSplit): HeldOutProtocolResult {
    const [trainingSet, validationSet, testSet] = PARTITIONS.map((partition) => {
      const isInPartition = createPartitionFilter(split, partition);
      return this.goldExamples.filter(({ documentName }) => isInPartition(documentName));
    });
    const { examples, state } = this.runSelfTraining(
      (buffer) => [...trainingSet, ...this.convertExamples(buffer)],
      () => validationSet,
    );
    const [before, after] = [[], examples].map((buffer) =>
      this.train([...trainingSet, ...validationSet, ...this.convertExamples(buffer)]),
    );
    return {
      ...compareClassifiers(testSet, this.evaluator, before, after),
      pseudoLabelCount: examples.length,
      keptBatchCount: state.kept,
    };
  }

  private runSelfTraining(
    getTrainingSet: ExampleSelector,
    getValidationSet: ExampleSelector,
  ): SelfTrainingLoop {
    const { labels, evaluator } = this;
    const trainable: SelfTrainable = {
      stage: 'relations',
      labels,
      knownLabels: [...new Set(getTrainingSet([]).map(({ label }) => labels[label]))],
      evaluator,
      train: (buffer) => this.train(getTrainingSet(buffer)),
      validate: (classifier, buffer) => evaluator.evaluate(classifier, getValidationSet(buffer)).weightedF1,
    };
    const loop = new SelfTrainingLoop(trainable, this.matcher, MAZIERO_SELF_TRAINING_CONFIG);
    this.batches.forEach((instances, index) => loop.processBatch(instances, index + 1));
    return loop;
  }

  private train(examples: readonly IndexedExample[]): Classifier {
    return this.model.train(examples, this.labels);
  }

  private convertExamples(buffer: readonly PseudoLabelledExample[]): ProtocolExample[] {
    return buffer.map(({ label, views }) => this.createExample('', views[0], label.labels[0]));
  }

  private createExample(documentName: string, { features }: FeatureView, labelText: string): ProtocolExample {
    const label = this.labels.indexOf(labelText);
    return { documentName, features, label, source: { features }, correct: [label] };
  }
}
