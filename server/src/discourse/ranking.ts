import { argmax } from '../ml/classifier';
import type { LabelProbability } from './types';

/** `labels` is the model's inventory, which all distributions of one classifier share. */
export interface LabelDistribution<Label = string> {
  readonly labels: readonly Label[];
  readonly probabilities: ArrayLike<number>;
}

/** Copies `probabilities` to an ordinary array, which is cheaper to allocate than a typed array of this size. */
export function createDistribution<Label>(
  labels: readonly Label[],
  probabilities: ArrayLike<number>,
): LabelDistribution<Label> {
  const copy = new Array<number>(labels.length);
  for (let index = 0; index < copy.length; index++) copy[index] = probabilities[index];
  return { labels, probabilities: copy };
}

export function getTopLabel<Label>({ labels, probabilities }: LabelDistribution<Label>): Label {
  return labels[argmax(probabilities)];
}

/** Returns every label with its probability, most probable first. */
export function rankLabels<Label>({
  labels,
  probabilities,
}: LabelDistribution<Label>): LabelProbability<Label>[] {
  return labels
    .map((label, index) => ({ label, probability: probabilities[index] }))
    .sort((a, b) => b.probability - a.probability);
}

/** Labels that count as one prediction, such as the relations of one coarse relation. */
export interface LabelGroup {
  readonly name: string;
  /** The sum over the group's labels. */
  probability: number;
  /** The index of the group's most probable label. */
  bestIndex: number;
}

const MIN_LABEL_PROBABILITY = 1e-5;

/** Sums `probabilities` by group, most probable first. `groupNames` has one entry for each label. */
export function rankLabelGroups(
  probabilities: ArrayLike<number>,
  groupNames: readonly string[],
): LabelGroup[] {
  const firstMembers = getFirstMembers(groupNames);
  const byFirstMember = new Array<LabelGroup | undefined>(groupNames.length);
  const ranked: LabelGroup[] = [];
  for (let index = 0; index < groupNames.length; index++) {
    const probability = probabilities[index];
    if (probability < MIN_LABEL_PROBABILITY) continue;
    const group = byFirstMember[firstMembers[index]];
    if (!group) {
      ranked.push(
        (byFirstMember[firstMembers[index]] = { name: groupNames[index], probability, bestIndex: index }),
      );
    } else {
      group.probability += probability;
      if (probability > probabilities[group.bestIndex]) group.bestIndex = index;
    }
  }
  // Insertion sort: on so few elements it is faster than `Array.prototype.sort`.
  for (let next = 1; next < ranked.length; next++) {
    const group = ranked[next];
    let index = next;
    for (; index > 0 && ranked[index - 1].probability < group.probability; index--) {
      ranked[index] = ranked[index - 1];
    }
    ranked[index] = group;
  }
  return ranked;
}

const FIRST_MEMBERS = new WeakMap<readonly string[], readonly number[]>();

/** For each label, the index of the first label of its group. */
function getFirstMembers(groupNames: readonly string[]): readonly number[] {
  let indices = FIRST_MEMBERS.get(groupNames);
  if (!indices) FIRST_MEMBERS.set(groupNames, (indices = groupNames.map((name) => groupNames.indexOf(name))));
  return indices;
}

const MAX_ALTERNATIVES = 3;
const MIN_ALTERNATIVE_PROBABILITY = 0.02;

/**
 * Returns the groups after the first, rescaled to the first group's calibrated `confidence`:
 * none exceeds it, and the sum with it is at most 1.
 */
export function getAlternatives(
  [top, ...others]: readonly LabelGroup[],
  confidence: number,
  getLabel: (index: number) => string,
): LabelProbability[] {
  const scale = Math.min(
    confidence / top.probability,
    (1 - confidence) / Math.max(1e-9, 1 - top.probability),
  );
  return others
    .slice(0, MAX_ALTERNATIVES)
    .map(({ bestIndex, probability }) => ({ label: getLabel(bestIndex), probability: probability * scale }))
    .filter(({ probability }, rank) => rank === 0 || probability >= MIN_ALTERNATIVE_PROBABILITY);
}
