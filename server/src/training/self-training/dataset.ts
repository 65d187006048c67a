import type { Adaptation } from '../../engines/linear/adaptation';
import { LinearAnalyzer } from '../../engines/linear/analyzer';
import { CachingSyntaxAnalyzer } from '../../engines/linear/syntax/syntax-analyzer';
import { computeFingerprint } from '../../evaluation/fingerprint';
import { AdaptationTrainer, type BaseModelContext } from '../adaptation/adaptation-trainer';
import type { TrainingSpec } from '../adaptation/retrain';
import { type DocumentFilter, listDocumentNames } from '../adaptation/training-data';
import { selectStructureScorer } from './clause-scorer';
import type { PseudoLabelledExample } from './example-buffer';
import { LABEL_STAGES } from './pseudo-label';
import { createPartitionFilter, createStratifiedSplit, type DocumentSplit } from './split';
import { SelfTrainableStage } from './trainable-stage';
import type { InstanceExtractionContext } from './unlabelled-instances';

/** One document each for the training, validation and test sets. */
export const MIN_GOLD_DOCUMENTS = 3;

/** The split gold data, with a `SelfTrainable` for each classifier that has training and validation examples. */
export class SelfTrainingDataset {
  readonly trainer: AdaptationTrainer;
  readonly split: DocumentSplit;
  readonly extractionContext: InstanceExtractionContext;
  readonly trainables: readonly SelfTrainableStage[];
  /** Too few documents are new to the bundled model, so the validation and test sets contain its training data. */
  readonly overlapsBaseTrainingData: boolean;

  constructor(
    readonly baseModel: BaseModelContext,
    readonly spec: TrainingSpec,
    seed: number,
    previousSplit?: DocumentSplit,
  ) {
    const { language, bundled } = baseModel;
    const { data, settings } = spec;
    const syntax = baseModel.syntax ?? (bundled && new CachingSyntaxAnalyzer(language, bundled.syntax));
    const trainer = new AdaptationTrainer({ ...baseModel, syntax }, data, settings);
    this.trainer = trainer;

    const namesByStage = LABEL_STAGES.map(
      (stage) => new Set(trainer.getStageTrainer(stage).examples.map(({ documentName }) => documentName)),
    );
    const labelledNames = listDocumentNames(data).filter((name) =>
      namesByStage.some((names) => names.has(name)),
    );
    const unseenNames = labelledNames.filter(createUnseenFilter(baseModel, spec));
    this.overlapsBaseTrainingData = unseenNames.length < Math.min(labelledNames.length, MIN_GOLD_DOCUMENTS);
    const partitions = new Map(
      createStratifiedSplit(
        this.overlapsBaseTrainingData ? labelledNames : unseenNames,
        (name) => namesByStage.map((names) => names.has(name)).join(),
        seed,
        previousSplit,
      ),
    );
    const split: DocumentSplit = listDocumentNames(data).map((name) => [
      name,
      partitions.get(name) ?? 'training',
    ]);
    this.split = split;

    const initialAdaptation = trainer.train(createPartitionFilter(split, 'training'));
    // This analyzer must not cache parses, because the unlabelled text is unbounded.
    const analyzer = new LinearAnalyzer(language, trainer.createAnalyzer(initialAdaptation).model);
    const stages = LABEL_STAGES.filter((_, index) =>
      (['training', 'monitor'] as const).every((partition) =>
        [...namesByStage[index]].some(createPartitionFilter(split, partition)),
      ),
    );
    this.extractionContext = {
      analyzer,
      scorer: selectStructureScorer(analyzer, initialAdaptation),
      stages,
      hasSpans: !initialAdaptation.fromScratch || !!initialAdaptation.adjustments.tree,
    };
    const stageContext = { language, settings, split, extractionContext: this.extractionContext };
    this.trainables = stages.map(
      (stage) => new SelfTrainableStage(stage, trainer.getStageTrainer(stage), stageContext),
    );
  }

  /** Trains all stages on the selected gold documents and `examplesByStage`, which is parallel to `trainables`. */
  train(
    documentFilter: DocumentFilter | undefined,
    examplesByStage: readonly (readonly PseudoLabelledExample[])[],
  ): Adaptation {
    const extraExamples = this.trainables.map(
      (trainable, index) =>
        [trainable.stage, trainable.createStageExamples(examplesByStage.at(index) ?? [])] as const,
    );
    return this.trainer.train(documentFilter, new Map(extraExamples));
  }
}

/** Returns a predicate that accepts the documents that the base model was not trained on. */
function createUnseenFilter({ bundled }: BaseModelContext, { data, settings }: TrainingSpec): DocumentFilter {
  const fingerprints = new Set(settings.fromScratch ? [] : bundled?.discourse.trainedOn);
  const seenNames = new Set(
    data.documents.flatMap(({ name, text }) => (fingerprints.has(computeFingerprint(text)) ? name : [])),
  );
  return (name) => !seenNames.has(name) && !fingerprints.has(computeFingerprint(name));
}
