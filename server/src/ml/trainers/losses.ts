import { argmax, softmax } from '../classifier';

/** Writes the per-label gradient. Any of `correctLabels` counts as correct. May overwrite `scores`. */
export type LossFunction = (
  scores: Float64Array,
  gradient: Float64Array,
  correctLabels: readonly number[],
  allowed?: readonly boolean[],
) => void;

/** Either the indices of all acceptable labels, or a teacher's label distribution. */
export type TrainingTarget = readonly number[] | Float32Array;

/** Cross-entropy loss. Overwrites `scores` with the probabilities. */
export function logLoss(
  scores: Float64Array,
  gradient: Float64Array,
  target: TrainingTarget,
  allowed?: readonly boolean[],
): void {
  const probabilities = softmax(scores, allowed);
  gradient.set(probabilities);
  if (target instanceof Float32Array) {
    for (let label = 0; label < target.length; label++) gradient[label] -= target[label];
    return;
  }
  const correctMass = target.reduce((total, label) => total + probabilities[label], 0);
  for (const label of target) gradient[label] -= correctMass ? probabilities[label] / correctMass : 1;
}

/** Scores are log-odds, so this margin corresponds to a probability of about 0.9. */
const HINGE_MARGIN = 2;

/** Crammer-Singer multiclass hinge loss, between the best correct and the best incorrect label. */
export const hingeLoss: LossFunction = (scores, gradient, correctLabels, allowed) => {
  const isCorrect = Array.from(scores, (_, label) => correctLabels.includes(label));
  const bestCorrect = argmax(scores, isCorrect);
  const bestIncorrect = argmax(
    scores,
    isCorrect.map((isCorrectLabel, label) => !isCorrectLabel && (allowed?.[label] ?? true)),
  );
  gradient.fill(0);
  if (bestIncorrect < 0 || scores[bestCorrect] - scores[bestIncorrect] >= HINGE_MARGIN) return;
  gradient[bestCorrect] = -1;
  gradient[bestIncorrect] = 1;
};
