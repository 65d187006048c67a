import { formatFrequencies } from '../../evaluation/frequencies';
import type { TrainingData } from '../../training/adaptation/training-data';
import { findTopLevelSense, getSenseRows, isImplicitPair } from './instances';

/** Describes the annotations that yield no instance, or whose type is assumed. */
export function describeSkippedLabels(data: TrainingData): string[] {
  const rows = getSenseRows(data);
  const untypedCount = rows.filter(({ type }) => !type).length;
  const nonImplicitCount = rows.filter((row) => !isImplicitPair(row)).length;
  const unknownSenses = [
    ...data.documents.flatMap(({ senses = [] }) => senses.flatMap(({ sense }) => sense ?? [])),
    ...rows.filter(isImplicitPair).map(({ ownLabel, label }) => ownLabel ?? label),
  ].filter((sense) => !findTopLevelSense(sense));
  const partialCount = data.documents.filter(({ confirmations, units }) => confirmations && !units).length;
  const notes: [count: number, note: string][] = [
    [untypedCount, `${untypedCount} pair(s) have no type and are assumed to be implicit.`],
    [
      nonImplicitCount,
      `Skipped ${nonImplicitCount} pair(s) that are not implicit: a file of pairs does not mark the connective to remove.`,
    ],
    [
      unknownSenses.length,
      `Skipped senses outside the four top-level classes: ${formatFrequencies(unknownSenses)}.`,
    ],
    [partialCount, `Skipped ${partialCount} partially annotated text(s), which have no argument spans.`],
  ];
  return notes.flatMap(([count, note]) => (count > 0 ? note : []));
}
