import { shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';

export type RandomSource = () => number;

export function createSeededRandom(seed: number): RandomSource {
  return randomLcg(seed);
}

/** Yields `[item, epoch]` for every item in every epoch, reshuffling between epochs. */
export function* iterateEpochs<T>(
  items: readonly T[],
  epochCount: number,
  random: RandomSource,
): Generator<[T, number]> {
  const shuffled = [...items];
  for (let epoch = 0; epoch < epochCount; epoch++) {
    for (const item of shuffler(random)(shuffled)) yield [item, epoch];
  }
}
