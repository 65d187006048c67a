import { group, sort } from 'd3-array';
import { hashText, mixHash } from '../../ml/features/term';
import { type DocumentFilter, getUnqualifiedName } from '../adaptation/training-data';

/** Stored values. `monitor` is the validation set, named as in Maziero, Hirst and Pardo (2015). */
export const PARTITIONS = ['training', 'monitor', 'test'] as const;
export type Partition = (typeof PARTITIONS)[number];
export type DocumentSplit = readonly (readonly [documentName: string, partition: Partition])[];

const PARTITION_CYCLE: readonly Partition[] = ['training', 'monitor', 'test', 'training', 'training'];

/**
 * Splits each stratum 3:1:1. Documents in `previousSplit` keep their partition, so the test set stays
 * held out when the corpus grows.
 */
export function createStratifiedSplit(
  documentNames: readonly string[],
  getStratum: (documentName: string) => unknown,
  seed: number,
  previousSplit: DocumentSplit = [],
): DocumentSplit {
  const previousPartitions = new Map(previousSplit);
  const getPreviousPartition = (name: string) =>
    previousPartitions.get(name) ?? previousPartitions.get(getUnqualifiedName(name));
  return [...group(documentNames, getStratum).values()].flatMap((stratum) =>
    sort(
      stratum,
      (name) => +!getPreviousPartition(name),
      (name) => mixHash(hashText(name), seed),
    ).map(
      (name, index) =>
        [name, getPreviousPartition(name) ?? PARTITION_CYCLE[index % PARTITION_CYCLE.length]] as const,
    ),
  );
}

export function createPartitionFilter(split: DocumentSplit, ...partitions: Partition[]): DocumentFilter {
  const names = new Set(split.flatMap(([name, partition]) => (partitions.includes(partition) ? name : [])));
  return (documentName) => names.has(documentName);
}
