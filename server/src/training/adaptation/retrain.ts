import {
  type Adaptation,
  applyAdaptation,
  CLASSIFIER_STAGES,
  createEmptyAdaptation,
} from '../../engines/linear/adaptation';
import { LinearAnalyzer } from '../../engines/linear/analyzer';
import type { LinearEngineModel } from '../../engines/linear/model';
import { CachingSyntaxAnalyzer } from '../../engines/linear/syntax/syntax-analyzer';
import { computeFingerprint } from '../../evaluation/fingerprint';
import type { Language } from '../../languages/language';
import { fitCalibration } from '../../ml/calibration';
import { createFolds } from '../../ml/folds';
import { calibrateRelations } from '../calibration-examples';
import { AdaptationTrainer, type BaseModelContext } from './adaptation-trainer';
import { compareMetrics, type ComparisonVerdict, decideVerdict, type MetricComparison } from './comparison';
import { CrossValidationResult } from './cross-validation';
import type { RetrainingSettings } from './options';
import { createUntrainedStageMapper } from './scheme-inventory';
import {
  type DocumentFilter,
  filterTrainingData,
  getUnqualifiedName,
  listDocumentNames,
  type TrainingData,
} from './training-data';

/** The inputs from which a retrained model can be reproduced. */
export interface TrainingSpec {
  readonly data: TrainingData;
  readonly settings: RetrainingSettings;
}

export interface RetrainingInput extends TrainingSpec {
  readonly language: Language;
  readonly bundled: LinearEngineModel | undefined;
  /** The active model, unless that is the bundled one. */
  readonly previous?: TrainingSpec;
}

export interface RetrainingResult {
  readonly adaptation: Adaptation;
  /** The number of gold examples for each stage. */
  readonly exampleCounts: Readonly<Record<string, number>>;
  readonly verdict: ComparisonVerdict;
  readonly measures: readonly MetricComparison[];
  readonly crossValidation: {
    readonly before: CrossValidationResult | undefined;
    readonly after: CrossValidationResult;
  };
  /** The metrics of models trained on increasing fractions of each fold's training documents. */
  readonly learningCurve: readonly {
    readonly fraction: number;
    readonly measures: readonly MetricComparison[];
  }[];
}

/** `fraction` is the completed part of the job, from 0 to 1. */
export type ProgressCallback = (step: string, fraction: number) => void;

export const RETRAINING_FOLD_COUNT = 3;
/** Example extraction, the folds and the final training. */
const STEP_COUNT = RETRAINING_FOLD_COUNT + 2;
/** A point of the learning curve trains on every n-th document. The last one uses all of them. */
const LEARNING_CURVE_STRIDES = [4, 2, 1];
const MIN_CALIBRATION_EXAMPLES = 200;

/** Trains an adaptation on all of `input.data`, and compares it with the old model by cross-validation. */
export function retrainModel(input: RetrainingInput, reportProgress: ProgressCallback): RetrainingResult {
  const { language, bundled, data, settings, previous } = input;
  const context = {
    language,
    bundled,
    syntax: bundled && new CachingSyntaxAnalyzer(language, bundled.syntax),
  };
  reportProgress('extracting training examples', 0);
  const trainer = new AdaptationTrainer(context, data, settings);
  const mapUntrainedStages = createUntrainedStageMapper(bundled?.discourse, data.scheme);
  const createBaseline = createBaselineFactory(context, input, mapUntrainedStages);

  const before = (previous ?? bundled) && new CrossValidationResult();
  const curvePoints = LEARNING_CURVE_STRIDES.map((stride) => ({
    stride,
    result: new CrossValidationResult(),
  }));
  const after = curvePoints[curvePoints.length - 1].result;
  const names = listDocumentNames(data);
  const isUnseen = createUnseenFilter(input);
  const folds = createFolds(names, names.length < 2 ? 0 : Math.min(RETRAINING_FOLD_COUNT, names.length));
  for (const [foldIndex, { training, heldOut }] of folds.entries()) {
    reportProgress(
      `cross-validating, fold ${foldIndex + 1} of ${RETRAINING_FOLD_COUNT}`,
      (foldIndex + 1) / STEP_COUNT,
    );
    const heldOutNames = new Set(heldOut);
    const testData = filterTrainingData(data, (name) => heldOutNames.has(name) && isUnseen(name));
    for (const { stride, result } of curvePoints) {
      const trainingNames = new Set(training.filter((_, index) => index % stride === 0));
      result.addFold(
        trainer.createAnalyzer(mapUntrainedStages(trainer.train((name) => trainingNames.has(name)))),
        testData,
        trainer,
      );
    }
    const baseline = createBaseline(heldOutNames, testData);
    if (baseline) before?.addFold(baseline, testData, trainer);
  }

  reportProgress('training on all documents', (STEP_COUNT - 1) / STEP_COUNT);
  const measures = compareMetrics(after, before);
  return {
    adaptation: { ...trainer.train(), ...fitConfidenceScales(after) },
    exampleCounts: Object.fromEntries(
      CLASSIFIER_STAGES.map((stage) => [stage, trainer.getStageTrainer(stage).examples.length]),
    ),
    verdict: before ? decideVerdict(measures) : 'first',
    measures,
    crossValidation: { before, after },
    learningCurve: curvePoints.map(({ stride, result }) => ({
      fraction: 1 / stride,
      measures: compareMetrics(result, before),
    })),
  };
}

/** A scale is undefined if there are too few held-out predictions to fit it. */
export function fitConfidenceScales({
  calibrationExamples: { relations, senses },
}: CrossValidationResult): Pick<Adaptation, 'relationScale' | 'senseScale'> {
  return {
    relationScale: relations.length >= MIN_CALIBRATION_EXAMPLES ? calibrateRelations(relations) : undefined,
    senseScale: senses.length >= MIN_CALIBRATION_EXAMPLES ? fitCalibration(senses) : undefined,
  };
}

/** Rejects the bundled model's training documents, unless neither compared model uses its weights. */
function createUnseenFilter({ bundled, data, settings, previous }: RetrainingInput): DocumentFilter {
  const usesBundledWeights = !settings.fromScratch || !previous?.settings.fromScratch;
  const seenFingerprints = new Set(usesBundledWeights ? bundled?.discourse.trainedOn : []);
  const seenNames = new Set(
    data.documents.flatMap(({ name, text }) => (seenFingerprints.has(computeFingerprint(text)) ? name : [])),
  );
  return (name) => !seenNames.has(name) && !seenFingerprints.has(computeFingerprint(name));
}

/**
 * Returns a function that creates the old model for one fold. A `previous` model may have been trained on the
 * held-out documents, possibly under other names, so it is trained again without them.
 */
function createBaselineFactory(
  context: BaseModelContext,
  { previous, data: { scheme } }: RetrainingInput,
  mapUntrainedStages: (adaptation: Adaptation) => Adaptation,
): (heldOutNames: ReadonlySet<string>, testData: TrainingData) => LinearAnalyzer | undefined {
  const { language, bundled, syntax } = context;
  if (!previous) {
    const mapped =
      bundled && applyAdaptation(bundled, mapUntrainedStages(createEmptyAdaptation(language.code, false)));
    return () => mapped && new LinearAnalyzer(language, mapped, syntax);
  }
  const trainer = new AdaptationTrainer(context, { ...previous.data, scheme }, previous.settings);
  return (heldOutNames, testData) => {
    const testTexts = new Set(testData.documents.map(({ text }) => text));
    const aliases = new Set([
      ...previous.data.documents.flatMap(({ name, text }) => (testTexts.has(text) ? name : [])),
      ...[...heldOutNames].map(getUnqualifiedName),
    ]);
    return trainer.createAnalyzer(
      mapUntrainedStages(trainer.train((name) => !heldOutNames.has(name) && !aliases.has(name))),
    );
  };
}
