import { sum } from 'd3-array';
import { type ConfusionMatrix, formatPercentagePoints, type PrfScore } from '../../evaluation/metrics';
import type { CrossValidationResult } from './cross-validation';

/** One metric of the old and the new model. Stored in `model.json`. */
export interface MetricComparison {
  readonly name: string;
  /** The number of gold items. */
  readonly count: number;
  /** The old model's score in [0, 1], or null for the first model of a language. */
  readonly before: number | null;
  readonly after: number;
}

export const COMPARISON_VERDICTS = ['better', 'same', 'worse', 'unknown', 'first'] as const;
export type ComparisonVerdict = (typeof COMPARISON_VERDICTS)[number];

export const VERDICT_MESSAGES: Readonly<Record<ComparisonVerdict, string>> = {
  better: 'The new model is better on held-out documents.',
  same: 'The new model is about as good as the old one on held-out documents.',
  worse: 'The new model is worse on held-out documents.',
  unknown: 'There is too little data to tell whether the new model is better.',
  first: 'This is the first model for its language.',
};

const CHANGED_LABELS_METRIC = 'labels that you changed';
const ACCEPTED_LABELS_METRIC = 'labels that you accepted';
/** A corpus metric that drops by more than this many standard errors makes the verdict `worse`. */
const REGRESSION_Z_SCORE = 3;
/** A metric with fewer gold items does not affect the verdict. */
const MIN_GOLD_COUNT = { corpus: 30, corrections: 10 };

export function formatMetricComparison({ name, before, after }: MetricComparison): string {
  const beforeText = before === null ? '' : `${formatPercentagePoints(before)} → `;
  return `${name} ${beforeText}${formatPercentagePoints(after)}`;
}

/** Lists the metrics that have gold items. Corrections are split by whether the old model predicted them. */
export function compareMetrics(
  after: CrossValidationResult,
  before: CrossValidationResult | undefined,
): MetricComparison[] {
  const oldScores = before && listCorpusScores(before);
  const corpusMetrics = listCorpusScores(after).map(({ name, count, score }, index) => ({
    name,
    count,
    before: oldScores?.[index].score ?? null,
    after: score,
  }));
  const correctionMetrics = [false, true].map((wasAccepted) => {
    const agreements = after.agreements.filter(
      (_, index) => (before?.agreements[index] ?? false) === wasAccepted,
    );
    return {
      name: wasAccepted ? ACCEPTED_LABELS_METRIC : CHANGED_LABELS_METRIC,
      count: agreements.length,
      before: before ? +wasAccepted : null,
      after: sum(agreements, Number) / agreements.length,
    };
  });
  return [...corpusMetrics, ...correctionMetrics].filter(({ count }) => count > 0);
}

/**
 * Returns `better` or `worse` if the summed change exceeds its standard error. The two correction metrics count
 * only if both have enough items, and have equal weight, since about half of a model's labels are correct.
 */
export function decideVerdict(metrics: readonly MetricComparison[]): ComparisonVerdict {
  const hasEnoughCorrections =
    metrics.filter((metric) => isCorrectionMetric(metric) && metric.count >= MIN_GOLD_COUNT.corrections)
      .length === 2;
  const eligibleMetrics = metrics.filter((metric) =>
    isCorrectionMetric(metric) ? hasEnoughCorrections : metric.count >= MIN_GOLD_COUNT.corpus,
  );
  if (eligibleMetrics.length === 0) return 'unknown';
  const hasRegression = eligibleMetrics.some(
    (metric) => !isCorrectionMetric(metric) && computeZScore([metric]) < -REGRESSION_Z_SCORE,
  );
  const zScore = computeZScore(eligibleMetrics);
  return hasRegression || zScore < -1 ? 'worse' : zScore > 1 ? 'better' : 'same';
}

function listCorpusScores({ evaluation: { documents, pairs } }: CrossValidationResult) {
  const getF1 = (name: string, { goldCount, f1 }: PrfScore) => ({ name, count: goldCount, score: f1 });
  const getAccuracy = (name: string, { count, accuracy }: ConfusionMatrix) => ({
    name,
    count,
    score: accuracy,
  });
  return [
    getF1('unit F1', documents.edus),
    getF1('labelled-boundary F1', documents.labelledBoundaries),
    getF1('connective F1', documents.connectives),
    getAccuracy('sense accuracy', documents.senses),
    getAccuracy('relation accuracy of pairs', pairs.relations),
    getAccuracy('sense accuracy of pairs', pairs.senses),
  ];
}

function isCorrectionMetric({ name }: MetricComparison): boolean {
  return name === CHANGED_LABELS_METRIC || name === ACCEPTED_LABELS_METRIC;
}

/** The summed change of `metrics` in standard errors, with each metric treated as a binomial proportion. */
function computeZScore(metrics: readonly MetricComparison[]): number {
  const variance = sum(metrics, ({ before, after, count }) => {
    const proportion = (after + (before ?? 0)) / 2;
    return (proportion * (1 - proportion)) / count;
  });
  return sum(metrics, ({ before, after }) => after - (before ?? 0)) / Math.sqrt(variance);
}
