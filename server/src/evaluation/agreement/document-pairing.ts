import { group } from 'd3-array';
import type { AnnotatedDocument } from '../../discourse/types';
import type { Range } from '../../text/range';
import { createExcerptSelector } from './excerpts';
import { findSimilarTexts } from './similar-texts';
import { alignLetters, extractLetters, type NormalizedLetters, type OffsetMapper } from './text-alignment';

export interface AlignedDocument {
  readonly document: AnnotatedDocument;
  /** The part of the text in which `mapOffset` is defined. */
  readonly textRange: Range;
  /** `document` without the annotations that are outside `textRange`. Its relations index `document.units`. */
  readonly excerpt: AnnotatedDocument;
  readonly mapOffset: OffsetMapper;
}

export interface AlignedDocumentPair {
  readonly sides: readonly [AlignedDocument, AlignedDocument];
  /** The number of shared letters. */
  readonly length: number;
  /** Whether all letters of both documents are shared. */
  readonly isFullyAligned: boolean;
}

interface PairingCandidate extends NormalizedLetters {
  readonly document: AnnotatedDocument;
  readonly selectExcerpt: (textRange: Range) => AnnotatedDocument;
  /** For each letter, 1 if it is already paired. */
  readonly pairedFlags: Uint8Array;
  unpairedCount: number;
}

/** Returns a function that lists the `secondCandidates` to try for one of `firstCandidates`, in their order. */
type PairingCriterion = (
  firstCandidates: readonly PairingCandidate[],
  secondCandidates: readonly PairingCandidate[],
) => (first: PairingCandidate, firstIndex: number) => readonly PairingCandidate[];

function createKeyCriterion(getKey: (candidate: PairingCandidate) => string): PairingCriterion {
  return (_, secondCandidates) => {
    const candidatesByKey = group(secondCandidates, getKey);
    return (first) => candidatesByKey.get(getKey(first)) ?? [];
  };
}

const matchSimilarTexts: PairingCriterion = (firstCandidates, secondCandidates) => {
  const similarIndexes = findSimilarTexts(firstCandidates, secondCandidates);
  return (_, firstIndex) => similarIndexes[firstIndex].map((secondIndex) => secondCandidates[secondIndex]);
};

/** In order of priority. */
const PAIRING_CRITERIA: readonly PairingCriterion[] = [
  createKeyCriterion(({ letters, document }) => `${letters} ${document.name}`),
  createKeyCriterion(({ letters }) => letters),
  createKeyCriterion(({ document }) => document.name),
  matchSimilarTexts,
];

/** Pairs documents by content. A document may be paired with several excerpts, but no range is paired twice. */
export function pairDocumentsByText(
  firstDocuments: readonly AnnotatedDocument[],
  secondDocuments: readonly AnnotatedDocument[],
): AlignedDocumentPair[] {
  if (firstDocuments.length === 0 || secondDocuments.length === 0) return [];
  const candidatesBySide = [firstDocuments, secondDocuments].map((documents) =>
    documents.map(createCandidate),
  );
  const pairs: AlignedDocumentPair[] = [];
  for (const criterion of PAIRING_CRITERIA) {
    const [firstCandidates, secondCandidates] = candidatesBySide.map((candidates) =>
      candidates.filter(hasUnpairedText),
    );
    const listCounterparts = criterion(firstCandidates, secondCandidates);
    firstCandidates.forEach((first, firstIndex) => {
      for (const second of listCounterparts(first, firstIndex)) {
        if (!hasUnpairedText(first)) break;
        const pair = hasUnpairedText(second) && pairCandidates(first, second);
        if (pair) pairs.push(pair);
      }
    });
  }
  return pairs;
}

function createCandidate(document: AnnotatedDocument): PairingCandidate {
  const { letters, offsets } = extractLetters(document.text);
  return {
    document,
    letters,
    offsets,
    selectExcerpt: createExcerptSelector(document),
    pairedFlags: new Uint8Array(letters.length),
    unpairedCount: letters.length,
  };
}

function hasUnpairedText({ unpairedCount }: PairingCandidate): boolean {
  return unpairedCount > 0;
}

/** Aligns two candidates and, on success, marks the aligned ranges as paired. */
function pairCandidates(first: PairingCandidate, second: PairingCandidate): AlignedDocumentPair | undefined {
  const candidates = [first, second];
  const alignment = alignLetters(first, second);
  if (!alignment) return undefined;
  const { length, offsetMappers, extents } = alignment;
  const extentFlags = extents.map(({ start, end }, side) =>
    candidates[side].pairedFlags.subarray(start, end),
  );
  if (extentFlags.some((flags) => flags.includes(1))) return undefined;
  extentFlags.forEach((flags, side) => (candidates[side].unpairedCount -= flags.fill(1).length));
  const [firstSide, secondSide] = candidates.map(
    ({ document, offsets, selectExcerpt }, side): AlignedDocument => {
      const { start, end } = extents[side];
      const textRange = {
        start: start === 0 ? 0 : offsets[start - 1] + 1,
        end: end === offsets.length ? document.text.length : offsets[end] + 1,
      };
      return { document, textRange, excerpt: selectExcerpt(textRange), mapOffset: offsetMappers[side] };
    },
  );
  return {
    sides: [firstSide, secondSide],
    length,
    isFullyAligned: candidates.every(({ letters }) => letters.length === length),
  };
}
