import { shuffler } from 'd3-array';
import { createSeededRandom } from '../../ml/random';
import type { GroupedFeatures } from './features';

/** An instance of a one-vs-rest task. */
export interface BinaryInstance {
  readonly features: GroupedFeatures;
  readonly isPositive: boolean;
}

/** Each set has equally many positive and negative instances, with the positive ones first. */
export interface BalancedSplit {
  readonly training: readonly BinaryInstance[];
  readonly test: readonly BinaryInstance[];
  /** Explicit relations, used for training only. */
  readonly explicit: readonly BinaryInstance[];
}

const TEST_FRACTION = 0.3;

export function countMinorityClass(instances: readonly BinaryInstance[]): number {
  const positiveCount = instances.filter(({ isPositive }) => isPositive).length;
  return Math.min(positiveCount, instances.length - positiveCount);
}

export function createBalancedSplit(
  implicitInstances: readonly BinaryInstance[],
  explicitInstances: readonly BinaryInstance[],
  seed: number,
): BalancedSplit {
  const shuffle = shuffler(createSeededRandom(seed));
  const downsample = (instances: readonly BinaryInstance[]) =>
    [true, false].map((label) =>
      shuffle(instances.filter(({ isPositive }) => isPositive === label)).slice(
        0,
        countMinorityClass(instances),
      ),
    );
  const samplesByClass = downsample(implicitInstances);
  const testSize = Math.round(TEST_FRACTION * samplesByClass[0].length);
  return {
    training: samplesByClass.flatMap((sample) => sample.slice(testSize)),
    test: samplesByClass.flatMap((sample) => sample.slice(0, testSize)),
    explicit: downsample(explicitInstances).flat(),
  };
}
