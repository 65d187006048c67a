// Percentile bootstrap intervals. Documents are resampled, since the decisions in one are not independent.
import { quantile } from 'd3-array';
import { createSeededRandom } from '../ml/random';
import { PrfScore } from './metrics';

export interface BootstrapOptions {
  /** 0 gives no intervals. */
  readonly resampleCount: number;
  readonly seed: number;
}

/** A 95% interval. Null if there are no resamples, or fewer than two documents. */
export type Interval = readonly [low: number, high: number] | null;

/** Counts by label or measure. */
export type ScoreTable = ReadonlyMap<string, PrfScore>;

const TAIL_PROBABILITY = 0.025;

export class Bootstrap {
  /** The summed counts of each resample. */
  private readonly resamples: ScoreTable[] = [];

  /** A document without counts lacks the layer, and is not drawn. */
  constructor(documents: readonly ScoreTable[], { resampleCount, seed }: BootstrapOptions) {
    const tables = documents
      .map((table) => [...table].filter(([, score]) => !score.isEmpty))
      .filter((entries) => entries.length > 0);
    const random = createSeededRandom(seed);
    while (tables.length > 1 && this.resamples.length < resampleCount) {
      const totals = new Map<string, PrfScore>();
      for (let drawCount = 0; drawCount < tables.length; drawCount++) {
        for (const [key, score] of tables[Math.floor(random() * tables.length)]) {
          let total = totals.get(key);
          if (!total) totals.set(key, (total = new PrfScore()));
          total.addCounts(score);
        }
      }
      this.resamples.push(totals);
    }
  }

  /** A resample for which `getStatistic` returns undefined is ignored. */
  getInterval(getStatistic: (totals: ScoreTable) => number | undefined): Interval {
    const values = this.resamples.map(getStatistic);
    const [low, high] = [TAIL_PROBABILITY, 1 - TAIL_PROBABILITY].map((level) => quantile(values, level));
    return low === undefined || high === undefined ? null : [low, high];
  }
}
