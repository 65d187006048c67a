import type { Adaptation } from '../../engines/linear/adaptation';
import type { ComparisonVerdict, MetricComparison } from '../adaptation/comparison';
import { CrossValidationResult } from '../adaptation/cross-validation';
import { fitConfidenceScales } from '../adaptation/retrain';
import { filterTrainingData } from '../adaptation/training-data';
import type { SelfTrainingDataset } from './dataset';
import { compareClassifiers, type PairedScores } from './evaluator';
import type { PseudoLabelledExample } from './example-buffer';
import { LABEL_STAGE_NAMES, type LabelStage } from './pseudo-label';
import { createPartitionFilter } from './split';

export interface SelfTrainingOutcome {
  readonly adaptation: Adaptation;
  /** Test set scores without and with the pseudo-labelled examples. */
  readonly scores: readonly (PairedScores & { readonly stage: LabelStage })[];
  readonly measures: readonly MetricComparison[];
  readonly verdict: ComparisonVerdict;
}

const SIGNIFICANCE_LEVEL = 0.05;

/**
 * Measures the effect of the pseudo-labelled examples on the test set, then trains the final model on them
 * and all gold data. `examplesByStage` is parallel to `dataset.trainables`.
 */
export function finalizeSelfTraining(
  dataset: SelfTrainingDataset,
  examplesByStage: readonly (readonly PseudoLabelledExample[])[],
): SelfTrainingOutcome {
  const { trainables, trainer, split, spec, overlapsBaseTrainingData } = dataset;
  const scores = trainables.flatMap((trainable, index) => {
    const testSet = overlapsBaseTrainingData ? [] : trainable.getGoldExamples('test');
    if (testSet.length === 0) return [];
    const [before, after] = [[], examplesByStage[index]].map((examples) =>
      trainable.train(examples, ['training', 'monitor']),
    );
    return { stage: trainable.stage, ...compareClassifiers(testSet, trainable.evaluator, before, after) };
  });

  // Confidence is calibrated on documents that the scored model was not trained on.
  const calibration = new CrossValidationResult();
  const heldOutData = filterTrainingData(spec.data, createPartitionFilter(split, 'monitor', 'test'));
  calibration.addFold(
    trainer.createAnalyzer(dataset.train(createPartitionFilter(split, 'training'), examplesByStage)),
    { ...heldOutData, pairSets: [] },
    trainer,
  );
  return {
    adaptation: { ...dataset.train(undefined, examplesByStage), ...fitConfidenceScales(calibration) },
    scores,
    measures: scores.map(({ stage, before, after }) => ({
      name: `accuracy of ${LABEL_STAGE_NAMES[stage]}`,
      count: after.count,
      before: before.accuracy,
      after: after.accuracy,
    })),
    verdict: summarizeSignificance(scores),
  };
}

function summarizeSignificance(scores: readonly PairedScores[]): ComparisonVerdict {
  if (scores.every(({ pValue }) => pValue === undefined)) return 'unknown';
  const significant = scores.filter(({ pValue = 1 }) => pValue < SIGNIFICANCE_LEVEL);
  if (significant.length === 0) return 'same';
  return significant.some(({ before, after }) => after.accuracy < before.accuracy) ? 'worse' : 'better';
}
