import type { LinearAnalyzer } from '../../engines/linear/analyzer';
import { evaluateModel, Evaluation } from '../../evaluation/evaluate';
import { ConfusionMatrix } from '../../evaluation/metrics';
import type { CalibrationExample } from '../../ml/calibration';
import {
  getRelationCalibrationExamples,
  getSenseCalibrationExamples,
  type HeldOutAnalysis,
} from '../calibration-examples';
import type { AdaptationTrainer } from './adaptation-trainer';
import { stripNuclearity } from './label-inventory';
import { createMaskLookup, createStageClassifier } from './stage-trainer';
import { isFullyAnnotated, type TrainingData } from './training-data';

const CORRECTED_STAGES = ['units', 'relations', 'marked', 'unmarked'] as const;

/** The held-out scores of one training configuration, accumulated over the folds. */
export class CrossValidationResult {
  readonly evaluation = new Evaluation();
  /** For each held-out correction, whether the model predicts it. The order is the same for every model. */
  readonly agreements: boolean[] = [];
  readonly confirmedLabels = { relations: new ConfusionMatrix(), senses: new ConfusionMatrix() };
  readonly calibrationExamples = {
    relations: [] as CalibrationExample[],
    senses: [] as CalibrationExample[],
  };

  /** Scores `analyzer` on `heldOut`. `trainer` provides the examples of the corrections in it. */
  addFold(analyzer: LinearAnalyzer, heldOut: TrainingData, trainer: AdaptationTrainer): void {
    const documents = heldOut.documents.filter(isFullyAnnotated);
    evaluateModel(analyzer, documents, heldOut.pairSets, this.evaluation, (result) =>
      this.addCalibrationExamples(result),
    );
    this.addCorrections(analyzer, new Set(heldOut.documents.map(({ name }) => name)), trainer);
  }

  private addCalibrationExamples(result: HeldOutAnalysis): void {
    const { relations, senses, confirmations } = result.gold;
    if (relations?.length) this.calibrationExamples.relations.push(...getRelationCalibrationExamples(result));
    if (senses && !confirmations) {
      this.calibrationExamples.senses.push(...getSenseCalibrationExamples(result));
    }
  }

  private addCorrections(
    analyzer: LinearAnalyzer,
    heldOutNames: ReadonlySet<string>,
    trainer: AdaptationTrainer,
  ): void {
    for (const stage of CORRECTED_STAGES) {
      const { examples, inventory } = trainer.getStageTrainer(stage);
      const classifier = createStageClassifier(analyzer.model.discourse, stage);
      const getMask = createMaskLookup(classifier.labelSet.labels);
      for (const { documentName, source, correct, scores } of examples) {
        // Confirming a label also confirms its boundary, which is not a segmentation decision by the user.
        const isImpliedBoundary = stage === 'units' && scores[correct[0]] > Math.log(0.5);
        if (!source.isCorrection || !heldOutNames.has(documentName) || isImpliedBoundary) continue;
        const predicted =
          classifier.labels.at(classifier.predict(source.features, getMask(source)))?.text ?? '';
        const goldLabels = correct.map((labelIndex) => inventory.labels[labelIndex] ?? '');
        const isCorrect = goldLabels.includes(predicted);
        this.agreements.push(isCorrect);
        if (stage === 'units') continue;
        this.confirmedLabels[stage === 'relations' ? stage : 'senses'].add(
          stripNuclearity(stage, isCorrect ? predicted : goldLabels[0]),
          stripNuclearity(stage, predicted),
        );
      }
    }
  }
}
