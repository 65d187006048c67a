/**
 * Logistic regression weights, bias first, that map a prediction's `evidence` to its probability of being
 * correct.
 */
export type Calibration = readonly number[];

export interface CalibrationExample {
  /** The calibration features. The first is always the logit of the classifier's probability. */
  readonly evidence: readonly number[];
  readonly isCorrect: boolean;
}

const SWEEP_COUNT = 200;
const L2_PENALTY = 1;
const MAX_PROBABILITY = 0.999;

export function logit(probability: number): number {
  const clamped = Math.min(MAX_PROBABILITY, Math.max(1 - MAX_PROBABILITY, probability));
  return Math.log(clamped / (1 - clamped));
}

export function sigmoid(score: number): number {
  return 1 / (1 + Math.exp(-score));
}

/** Returns the classifier's own probability unchanged. */
export const IDENTITY_CALIBRATION: Calibration = [0, 1];

export function applyCalibration(calibration: Calibration, evidence: readonly number[]): number {
  let score = calibration[0];
  for (let i = 1; i < calibration.length; i++) score += calibration[i] * evidence[i - 1];
  return sigmoid(score);
}

/** Fits L2-regularised logistic regression by coordinate descent with Newton steps. */
export function fitCalibration(examples: readonly CalibrationExample[]): Calibration {
  if (examples.length === 0) return IDENTITY_CALIBRATION;
  const rows = examples.map(({ evidence }) => [1, ...evidence]);
  const weights = rows[0].map(() => 0);
  const scores = new Float64Array(rows.length);
  for (let sweep = 0; sweep < SWEEP_COUNT; sweep++) {
    weights.forEach((weight, column) => {
      let gradient = L2_PENALTY * weight;
      let curvature = L2_PENALTY;
      rows.forEach((row, i) => {
        const probability = sigmoid(scores[i]);
        gradient += (probability - +examples[i].isCorrect) * row[column];
        curvature += probability * (1 - probability) * row[column] ** 2;
      });
      const step = -gradient / curvature;
      weights[column] += step;
      rows.forEach((row, i) => (scores[i] += step * row[column]));
    });
  }
  return weights;
}

/** Expected calibration error (ECE) over ten equal-width confidence bins. */
export function computeCalibrationError(
  predictions: readonly { confidence: number; isCorrect: boolean }[],
): number {
  const binErrors = new Float64Array(10);
  for (const { confidence, isCorrect } of predictions) {
    binErrors[Math.min(binErrors.length - 1, Math.floor(confidence * binErrors.length))] +=
      confidence - +isCorrect;
  }
  return (
    binErrors.reduce((total, binError) => total + Math.abs(binError), 0) / Math.max(1, predictions.length)
  );
}
