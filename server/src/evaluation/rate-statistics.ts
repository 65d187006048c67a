// Inference about counts per word, with the document as the unit of sampling.
import { range, shuffler, sum } from 'd3-array';
import { gamma, normal, studentt } from 'jstat';
import { createSeededRandom } from '../ml/random';

export interface RateEstimate {
  /** Per word. */
  readonly rate: number;
  /** The 95% confidence interval. It needs two documents. */
  readonly interval?: readonly [low: number, high: number];
}

/**
 * Estimates the total of `counts` over the total of `wordCounts`. The interval is Korn and Graubard's adjustment of the
 * exact Poisson interval: the count is divided by the design effect, from the jackknife variance over documents.
 */
export function estimateRate(counts: readonly number[], wordCounts: readonly number[]): RateEstimate {
  const [count, wordCount, documentCount] = [sum(counts), sum(wordCounts), counts.length];
  const rate = count / wordCount;
  if (documentCount < 2) return { rate };
  const jackknifeVariance =
    ((documentCount - 1) / documentCount) *
    sum(counts, (own, index) => ((count - own) / (wordCount - wordCounts[index]) - rate) ** 2);
  const studentFactor = (studentt.inv(0.975, documentCount - 1) / normal.inv(0.975, 0, 1)) ** 2;
  // Never narrower than for independent occurrences.
  const designEffect =
    count === 0 ? 1 : Math.max(1, (studentFactor * jackknifeVariance * wordCount ** 2) / count);
  const effectiveCount = count / designEffect;
  const toRate = (quantile: number) => (quantile * designEffect) / wordCount;
  return {
    rate,
    interval: [
      count === 0 ? 0 : toRate(gamma.inv(0.025, effectiveCount, 1)),
      toRate(gamma.inv(0.975, effectiveCount + 1, 1)),
    ],
  };
}

export interface PermutationOptions {
  readonly permutationCount: number;
  readonly seed: number;
}

/** Equal statistics may differ by rounding. */
const RELATIVE_TOLERANCE = 1e-12;

/**
 * Tests for each label whether its rate depends on the group, by permuting the groups of whole documents. The statistic
 * is Pearson's chi-squared of the groups' counts, up to a constant. `counts[document][label]` and `groupIndices` are
 * parallel to `wordCounts`.
 */
export function computePermutationPValues(
  counts: readonly (readonly number[])[],
  wordCounts: readonly number[],
  groupIndices: readonly number[],
  { permutationCount, seed }: PermutationOptions,
): number[] {
  const labelCount = counts[0].length;
  const groupCount = 1 + groupIndices.reduce((a, b) => Math.max(a, b));
  const rows = counts.map((row) => Float64Array.from(row));
  const totals = range(groupCount).map(() => new Float64Array(labelCount));
  const groupWordCounts = new Float64Array(groupCount);
  const computeStatistics = (assignment: readonly number[]) => {
    for (const total of totals) total.fill(0);
    groupWordCounts.fill(0);
    assignment.forEach((group, document) => {
      const [total, row] = [totals[group], rows[document]];
      groupWordCounts[group] += wordCounts[document];
      for (let label = 0; label < labelCount; label++) total[label] += row[label];
    });
    const statistics = new Float64Array(labelCount);
    totals.forEach((total, group) => {
      for (let label = 0; label < labelCount; label++) {
        statistics[label] += total[label] ** 2 / groupWordCounts[group];
      }
    });
    return statistics;
  };
  const thresholds = computeStatistics(groupIndices).map((statistic) => statistic * (1 - RELATIVE_TOLERANCE));
  // The observed assignment counts as one permutation, so the test is exact at any `permutationCount`.
  const extremeCounts = Array<number>(labelCount).fill(1);
  const shuffle = shuffler(createSeededRandom(seed));
  const assignment = [...groupIndices];
  for (let iteration = 0; iteration < permutationCount; iteration++) {
    const statistics = computeStatistics(shuffle(assignment));
    for (let label = 0; label < labelCount; label++) {
      if (statistics[label] >= thresholds[label]) extremeCounts[label]++;
    }
  }
  return extremeCounts.map((count) => count / (permutationCount + 1));
}

/** Holm's step-down adjustment, which bounds the probability of any false rejection among `pValues`. */
export function adjustPValues(pValues: readonly number[]): number[] {
  const adjusted = [...pValues];
  let previous = 0;
  range(pValues.length)
    .sort((a, b) => pValues[a] - pValues[b])
    .forEach((index, rank) => {
      adjusted[index] = previous = Math.min(1, Math.max(previous, (pValues.length - rank) * pValues[index]));
    });
  return adjusted;
}
