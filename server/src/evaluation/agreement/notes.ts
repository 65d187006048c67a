import { groups } from 'd3-array';
import type { AnnotatedDocument } from '../../discourse/types';
import { getCopyKey } from '../../formats/merge';
import type { AlignedDocumentPair } from './document-pairing';

/** The parts of one annotation that were not compared. */
export interface UncomparedAnnotations {
  readonly unpairedLayers: readonly (readonly [AnnotatedDocument, layerNames: readonly string[]])[];
  readonly unannotatedDocuments: readonly AnnotatedDocument[];
  /** Within the documents that were compared. */
  readonly unmatchedLabelCount: number;
  readonly unmatchedPairCount: number;
  readonly pairCount: number;
}

const MAX_LISTED_NAMES = 20;

export function describeComparedTexts(pairs: readonly AlignedDocumentPair[]): string[] {
  const textCount = new Set(
    groups(pairs, ({ sides }) => sides[0].document).flatMap(([{ text }, documentPairs]) => {
      const copyKey = getCopyKey(text);
      return documentPairs.map(({ length }) => `${length} ${copyKey}`);
    }),
  ).size;
  const differingDocuments = pairs.flatMap(({ sides, isFullyAligned }) =>
    isFullyAligned ? [] : sides[0].document,
  );
  const partialDocuments = pairs
    .flatMap(({ sides }) => sides.map(({ document }) => document))
    .filter(({ confirmations, units }) => confirmations && !units);
  return [
    ...(textCount > 0 ? [`Compared ${textCount} text(s).`] : []),
    ...formatNoteWithNames(
      differingDocuments,
      'The two copies of these texts differ, so only shared words are compared',
    ),
    ...formatNoteWithNames(
      partialDocuments,
      'These texts are partially annotated, so only positions annotated in both are compared',
    ),
  ];
}

export function describeUncomparedAnnotations(ordinal: string, uncompared: UncomparedAnnotations): string[] {
  const { unpairedLayers, unannotatedDocuments, unmatchedLabelCount, unmatchedPairCount, pairCount } =
    uncompared;
  const source = `of the ${ordinal} annotation`;
  const reason = `${source} that have no counterpart`;
  const entriesByLayerList = groups(
    unpairedLayers.filter(([, layerNames]) => layerNames.length > 0),
    ([, layerNames]) => new Intl.ListFormat('en').format(layerNames),
  );
  return [
    ...entriesByLayerList.flatMap(([layerList, entries]) =>
      formatNoteWithNames(
        entries.map(([document]) => document),
        `Skipped the ${layerList} of ${entries.length} text(s) ${reason}`,
      ),
    ),
    ...formatNoteWithNames(
      unannotatedDocuments,
      `Skipped ${unannotatedDocuments.length} unannotated text(s) ${source}`,
    ),
    ...(unmatchedLabelCount > 0 ? [`Skipped ${unmatchedLabelCount} label(s) ${reason}.`] : []),
    ...(unmatchedPairCount > 0 ? [`Skipped ${unmatchedPairCount} of ${pairCount} pair(s) ${reason}.`] : []),
  ];
}

/** Appends the document names to `message`. Returns no note if `documents` is empty. */
function formatNoteWithNames(documents: readonly AnnotatedDocument[], message: string): string[] {
  const names = [...new Set(documents.map(({ name }) => name))];
  const suffix = names.length > MAX_LISTED_NAMES ? ` and ${names.length - MAX_LISTED_NAMES} more` : '';
  return names.length > 0 ? [`${message}: ${names.slice(0, MAX_LISTED_NAMES).join(', ')}${suffix}.`] : [];
}
