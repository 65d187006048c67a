import { deviation, mean } from 'd3-array';
import { studentt } from 'jstat';
import type { ScoreEstimate } from './result-table';

/** Returns the mean of `scores` and, if there are at least two, Student's 95% confidence interval. */
export function estimateMean(scores: readonly number[]): ScoreEstimate {
  const value = mean(scores) ?? 0;
  const standardDeviation = deviation(scores);
  if (standardDeviation === undefined) return { value };
  const count = scores.length;
  return { value, margin: (studentt.inv(0.975, count - 1) * standardDeviation) / Math.sqrt(count) };
}

/** Returns the two-sided p-value of a paired t-test, or undefined for fewer than two `differences`. */
export function computePairedPValue(differences: readonly number[]): number | undefined {
  const meanDifference = mean(differences) ?? 0;
  const standardDeviation = deviation(differences);
  if (standardDeviation === undefined) return undefined;
  if (standardDeviation === 0) return meanDifference === 0 ? 1 : 0;
  const tStatistic = Math.abs(meanDifference) / (standardDeviation / Math.sqrt(differences.length));
  return 2 * studentt.cdf(-tStatistic, differences.length - 1);
}
