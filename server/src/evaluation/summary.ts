// The result of `evaluate`, as `--format json` prints it and `report.ts` formats it. Scores are fractions.
import type { ModelInfo } from '../discourse/engine';
import { Bootstrap, type BootstrapOptions, type Interval } from './bootstrap';
import type { MeasureName } from './document-scores';
import type { Evaluation } from './evaluate';
import { computeAccuracy, computeMacroF1, type ConfusionMatrix, type PrfScore } from './metrics';
import type { PredictionError } from './prediction-errors';

export interface PrfSummary extends Pick<
  PrfScore,
  'precision' | 'recall' | 'f1' | 'goldCount' | 'predictedCount' | 'correctCount'
> {
  readonly f1Interval: Interval;
}

export interface ClassificationSummary {
  readonly count: number;
  readonly accuracy: number;
  readonly accuracyInterval: Interval;
  readonly macroF1: number;
  readonly macroF1Interval: Interval;
  /** By descending gold count. `predictions` counts the labels that the model gave to this gold label. */
  readonly labels: readonly (PrfSummary & {
    readonly label: string;
    readonly predictions: Readonly<Record<string, number>>;
  })[];
}

/** A layer that the corpus lacks is absent. */
export interface EvaluationSummary {
  readonly engine: string;
  readonly language: string;
  readonly hasScheme: boolean;
  readonly isMappedToClasses: Evaluation['isMappedToClasses'];
  readonly documentCount: number;
  /** The documents that were analysed with their gold units. */
  readonly goldUnitDocumentCount: number;
  /** The names of the documents that were left out because the model was trained on them. */
  readonly trainedOn: readonly string[];
  readonly bootstrap: BootstrapOptions;
  readonly measures: Readonly<Partial<Record<MeasureName, PrfSummary>>>;
  readonly calibration?: Readonly<Record<'error' | 'threshold' | 'flaggedFraction' | 'errorRate', number>>;
  readonly relations?: ClassificationSummary;
  readonly senses?: ClassificationSummary;
  readonly pairRelations?: ClassificationSummary;
  readonly pairSenses?: ClassificationSummary;
  readonly errors?: readonly PredictionError[];
}

export function summarizeEvaluation(
  evaluation: Evaluation,
  { engineName, language, confidenceThreshold: threshold }: ModelInfo,
  bootstrap: BootstrapOptions,
): EvaluationSummary {
  const { documents, pairs, scoresByDocument, pairsByDocument } = evaluation;
  const documentMeasures = scoresByDocument.map(({ measures }) => measures);
  const measures = (Object.entries(documents.measures) as [MeasureName, PrfScore][])
    .filter(([, { goldCount }]) => goldCount > 0)
    .map(([name, score]) => {
      const tables = documentMeasures.map((scores) => new Map([[name, scores[name]]]));
      return [name, summarizePrf(name, score, new Bootstrap(tables, bootstrap))] as const;
    });
  const summarizeLayer = (layer: 'relations' | 'senses') =>
    summarizeClassification(
      documents[layer],
      scoresByDocument.map((scores) => scores[layer]),
      bootstrap,
    );
  const summarizePairs = (task: 'relations' | 'senses') =>
    summarizeClassification(pairs[task], [...pairsByDocument[task].values()], bootstrap);
  return {
    engine: engineName,
    language: language.code,
    hasScheme: evaluation.hasScheme,
    isMappedToClasses: evaluation.isMappedToClasses,
    documentCount: documents.documentCount,
    goldUnitDocumentCount: evaluation.goldUnitDocumentCount,
    trainedOn: [...evaluation.trainedOn],
    bootstrap,
    measures: Object.fromEntries(measures),
    ...(documents.labelledBoundaries.goldCount > 0 && {
      calibration: {
        error: documents.calibrationError,
        threshold,
        ...documents.getLowConfidenceRates(threshold),
      },
    }),
    relations: summarizeLayer('relations'),
    senses: summarizeLayer('senses'),
    pairRelations: summarizePairs('relations'),
    pairSenses: summarizePairs('senses'),
    errors: evaluation.errors,
  };
}

function summarizePrf(key: string, score: PrfScore, bootstrap: Bootstrap): PrfSummary {
  const { precision, recall, f1, goldCount, predictedCount, correctCount } = score;
  const f1Interval = bootstrap.getInterval((totals) => totals.get(key)?.f1);
  return { precision, recall, f1, f1Interval, goldCount, predictedCount, correctCount };
}

function summarizeClassification(
  matrix: ConfusionMatrix,
  documentMatrices: readonly ConfusionMatrix[],
  options: BootstrapOptions,
): ClassificationSummary | undefined {
  if (matrix.count === 0) return undefined;
  const bootstrap = new Bootstrap(
    documentMatrices.map(({ byLabel }) => byLabel),
    options,
  );
  return {
    count: matrix.count,
    accuracy: matrix.accuracy,
    accuracyInterval: bootstrap.getInterval(computeAccuracy),
    macroF1: matrix.macroF1,
    macroF1Interval: bootstrap.getInterval(computeMacroF1),
    labels: matrix.listLabelsByFrequency().map(([label, score]) => ({
      label,
      ...summarizePrf(label, score, bootstrap),
      predictions: Object.fromEntries(matrix.counts.get(label) ?? []),
    })),
  };
}
