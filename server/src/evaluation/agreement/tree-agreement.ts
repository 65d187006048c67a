import { range } from 'd3-array';
import { getCoarseRelation } from '../../discourse/labels';
import type { AnnotatedDocument, RstLabel } from '../../discourse/types';
import { PARSEVAL_MEASURES } from '../document-scores';
import { getParsevalKeys } from '../gold-matching';
import type { AlignedDocument, AlignedDocumentPair } from './document-pairing';
import type { AgreementScores } from './scores';

export const AT_SHARED_BOUNDARIES = 'at shared boundaries';

/** In aligned offsets. */
interface Segmentation {
  readonly eduStarts: ReadonlySet<number>;
  /** False where a partial annotation does not say whether an EDU starts. */
  readonly isAnnotated: (offset: number) => boolean;
}

export function hasEduLayer({ units, confirmations }: AnnotatedDocument): boolean {
  return !!(units ?? confirmations)?.length;
}

export function hasRelationLayer({ relations, confirmations }: AnnotatedDocument): boolean {
  return confirmations?.some(({ label }) => label) ?? !!relations?.length;
}

export function compareSegmentations({ sides, length }: AlignedDocumentPair, scores: AgreementScores): void {
  const segmentations = sides.map(getSegmentation);
  const [firstWordStarts, secondWordStarts] = sides.map(
    ({ document, textRange: { start, end }, mapOffset }) =>
      new Set(
        Array.from(
          document.text.slice(start, end).matchAll(/(?<!\S)\S/g),
          ({ index }) => mapOffset(start + index) ?? 0,
        ),
      ),
  );
  // A word start that only one copy has is a candidate only if an EDU starts there.
  const candidateOffsets = [
    ...new Set([
      ...[...firstWordStarts].filter((offset) => secondWordStarts.has(offset)),
      ...segmentations.flatMap(({ eduStarts }) => [...eduStarts]),
    ]),
  ].filter(
    (offset) =>
      offset > 0 && offset < length && segmentations.every(({ isAnnotated }) => isAnnotated(offset)),
  );
  scores.addItems(
    'unit boundaries',
    segmentations.map(({ eduStarts }) => candidateOffsets.filter((offset) => eduStarts.has(offset))),
  );
  for (const offset of candidateOffsets) {
    scores.addLabels(
      'boundary or none, between words',
      segmentations.map(({ eduStarts }) => String(eduStarts.has(offset))),
    );
  }
}

export function compareRstRelations({ sides, length }: AlignedDocumentPair, scores: AgreementScores): void {
  const [firstLabels, secondLabels] = sides.map((side) => indexLabelsByOffset(side, length));
  const labelPairs = [...firstLabels].flatMap(([offset, label]) => {
    const counterpart = secondLabels.get(offset);
    return counterpart ? [[label, counterpart]] : [];
  });
  for (const labels of labelPairs) compareRstLabels(labels, AT_SHARED_BOUNDARIES, scores);
  scores.addUnmatchedLabels([firstLabels.size, secondLabels.size], labelPairs.length);
  if (sides.every(({ document }) => document.relations)) compareSpans(sides, scores);
}

export function compareRstLabels(
  labelsBySide: readonly (Partial<RstLabel> & Pick<RstLabel, 'relation'>)[],
  measureSuffix: string,
  scores: AgreementScores,
): void {
  const nuclearities = labelsBySide.flatMap(({ nuclearity }) => nuclearity ?? []);
  const relations = labelsBySide.map(({ relation }) => relation.toLowerCase());
  if (nuclearities.length === 2) scores.addLabels(`nuclearity ${measureSuffix}`, nuclearities);
  scores.addLabels(`relation ${measureSuffix}`, relations);
  scores.addLabels(`coarse relation ${measureSuffix}`, relations.map(getCoarseRelation));
}

export function getSegmentation({
  excerpt: { units, confirmations = [] },
  mapOffset,
}: AlignedDocument): Segmentation {
  const edus = units ?? confirmations.filter(({ startsUnit }) => startsUnit);
  const annotatedOffsets = new Set(
    (units ? [] : confirmations).flatMap((constraint) => {
      const start = mapOffset(constraint.start);
      return start === undefined ? [] : range(start, Math.max(start + 1, mapOffset(constraint.end) ?? 0));
    }),
  );
  return {
    eduStarts: new Set(edus.flatMap(({ start }) => mapOffset(start) ?? [])),
    isAnnotated: (offset) => !!units || annotatedOffsets.has(offset),
  };
}

function indexLabelsByOffset(
  { document: { units = [] }, excerpt: { confirmations, relations = [] }, mapOffset }: AlignedDocument,
  alignedLength: number,
): Map<number, RstLabel> {
  const boundaries =
    confirmations ?? relations.map((label) => ({ start: units[label.boundary].start, label }));
  return new Map(
    boundaries.flatMap(({ start, label }) => {
      const offset = mapOffset(start) ?? 0;
      return label && offset > 0 && offset < alignedLength ? [[offset, label] as const] : [];
    }),
  );
}

function compareSpans(sides: readonly AlignedDocument[], scores: AgreementScores): void {
  const nodesBySide = sides.map(({ document: { units = [] }, excerpt: { relations = [] }, mapOffset }) =>
    relations.flatMap((label) => {
      const [start, end] = [units[label.left[0]].start, units[label.right[1]].end].map(mapOffset);
      if (start === undefined || end === undefined || start >= end) return [];
      // The keys depend only on the node's range, so it is passed as a single EDU.
      const [keys] = getParsevalKeys([{ start, end }], [{ ...label, left: [0, 0], right: [0, 0] }]);
      return { keys, label };
    }),
  );
  for (const measure of PARSEVAL_MEASURES) {
    scores.addItems(
      `Parseval ${measure}`,
      nodesBySide.map((nodes) => nodes.map(({ keys }) => keys[measure])),
    );
  }
  const secondLabelsBySpan = new Map(nodesBySide[1].map(({ keys, label }) => [keys.span, label]));
  for (const { keys, label } of nodesBySide[0]) {
    const counterpart = secondLabelsBySpan.get(keys.span);
    if (counterpart) compareRstLabels([label, counterpart], 'of shared spans', scores);
  }
}
