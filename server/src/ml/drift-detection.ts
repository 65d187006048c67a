// Drift detection on an error rate, with the warning and drift levels of Gama et al. (2004). It is a p-chart
// whose baseline decays, because a cumulative mean stops responding after thousands of samples.

export const DRIFT_SIGNALS = ['steady', 'warning', 'drift'] as const;
export type DriftSignal = (typeof DRIFT_SIGNALS)[number];

/** The keys, and the `DRIFT_SIGNALS` values, are stored in self-training state. */
export interface ErrorSample {
  readonly errors: number;
  readonly count: number;
}

export const EMPTY_ERROR_SAMPLE: ErrorSample = { errors: 0, count: 0 };

/** In standard errors above the baseline error rate. */
const CONTROL_LIMITS = { warning: 2, drift: 3 };
const MIN_COUNT = { baseline: 30, sample: 10 };
/** The maximum effective sample size of the baseline. */
const WINDOW_SIZE = 2000;

/**
 * Tests `sample` against `baseline`, and returns the next baseline as `past`. A drift resets it to `sample`.
 */
export function detectDrift(
  baseline: ErrorSample,
  sample: ErrorSample,
): { signal: DriftSignal; past: ErrorSample } {
  const baselineRate = (baseline.errors + 1) / (baseline.count + 2);
  const standardError = Math.sqrt(
    baselineRate * (1 - baselineRate) * (1 / sample.count + 1 / baseline.count),
  );
  const hasEnoughData = baseline.count >= MIN_COUNT.baseline && sample.count >= MIN_COUNT.sample;
  const zScore = hasEnoughData ? (sample.errors / sample.count - baselineRate) / standardError : 0;
  if (zScore > CONTROL_LIMITS.drift) return { signal: 'drift', past: sample };
  if (zScore > CONTROL_LIMITS.warning) return { signal: 'warning', past: baseline };
  const decay = Math.min(1, WINDOW_SIZE / (baseline.count + sample.count));
  return {
    signal: 'steady',
    past: {
      errors: decay * (baseline.errors + sample.errors),
      count: decay * (baseline.count + sample.count),
    },
  };
}
