import type { SelfTrainingConfig } from './config';
import type { PseudoLabel } from './pseudo-label';
import type { FeatureView } from './unlabelled-instances';

export interface PseudoLabelledExample {
  readonly label: PseudoLabel;
  readonly views: readonly FeatureView[];
}

/**
 * Returns `buffer` with `newExamples` appended and the oldest examples evicted. Every kind has the same
 * capacity, which balances the classes.
 */
export function appendToExampleBuffer(
  buffer: readonly PseudoLabelledExample[],
  newExamples: readonly PseudoLabelledExample[],
  { maxExamplesPerKind, maxExamples }: SelfTrainingConfig,
): PseudoLabelledExample[] {
  const counts = new Map<string, number>();
  const isWithinCapacity = ({ label: { source, kind } }: PseudoLabelledExample) => {
    const key = `${source} ${kind}`;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count <= maxExamplesPerKind;
  };
  return [...buffer, ...newExamples].reverse().filter(isWithinCapacity).slice(0, maxExamples).reverse();
}
