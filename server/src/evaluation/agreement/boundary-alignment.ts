// Lines up what two annotations say at each boundary of either, in the offsets of the first one's text.
import { bisectLeft, bisector, max, range } from 'd3-array';
import type { AnnotatedDocument, RstLabel, SenseConstraint } from '../../discourse/types';
import { LINE_MARKS } from '../../formats/lens/line';
import { getLineStarts } from '../../formats/lens/writer';
import { buildForest, type Constituent } from '../../formats/rst/constituents';
import { traversePreOrder } from '../../formats/rst/nary-tree';
import { findIndexAtOffset, type Range } from '../../text/range';
import type { AlignedDocumentPair } from './document-pairing';
import { getSegmentation } from './tree-agreement';

/** What one annotation says at an offset. */
export interface BoundaryAnnotation {
  /** Undefined if the annotation is partial or has no EDUs, and does not say. */
  readonly startsUnit: boolean | undefined;
  /** The offset in the annotation's own text, if it has the boundary. */
  readonly sourceOffset?: number;
  /** The 0-based index of the EDU that contains the offset, if the annotation has all its EDUs. */
  readonly eduIndex?: number;
  /** Undefined between two roots of a forest, and unless the alignment `hasTrees`. */
  readonly height?: number;
  readonly label?: RstLabel;
  /** Of the binary node that has `label`, up to the start of the next EDU. Undefined unless the alignment `hasTrees`. */
  readonly nodeRange?: Range;
  readonly continuesNode?: boolean;
  readonly senses?: readonly SenseConstraint[];
}

export interface AlignedBoundary {
  readonly offset: number;
  readonly sides: readonly BoundaryAnnotation[];
}

export interface BoundaryAlignment {
  /** The first annotation's text. */
  readonly text: string;
  /** The part of `text` that both annotations cover. */
  readonly textRange: Range;
  /** Sorted, and without the start of `textRange`. */
  readonly boundaries: readonly AlignedBoundary[];
  /** Whether both documents are covered whole, and every boundary of both is in `boundaries`. */
  readonly isExhaustive: boolean;
  /** Whether it `isExhaustive` and both documents have all their EDUs. */
  readonly hasTrees: boolean;
  /** Whether the two texts differ in more than whitespace. */
  readonly textsDiffer: boolean;
  /** By side. */
  readonly converters: readonly OffsetConverter[];
}

/** Converts an offset in one annotation's text to the first one's. Undefined outside the shared text. */
export type OffsetConverter = (offset: number) => number | undefined;

/** How far before a shared letter the start of its word is searched. */
const MAX_WORD_PREFIX_LENGTH = 20;

export function alignBoundaries(pair: AlignedDocumentPair): BoundaryAlignment {
  const [{ document: first, textRange }, { document: second }] = pair.sides;
  const textsDiffer = first.text.replace(/\s/g, '') !== second.text.replace(/\s/g, '');
  const converters: OffsetConverter[] = [
    (offset) => offset,
    textsDiffer ? createLetterConverter(pair) : createExactConverter(first.text, second.text),
  ];
  const [start, end] = [
    textRange.start + first.text.slice(textRange.start).search(/\S/),
    first.text.slice(0, textRange.end).trimEnd().length,
  ];
  const sides = pair.sides.map(({ document }, side) => {
    const textStart = document.text.search(/\S/);
    const lines = getLineStarts(document).filter(
      (line) => line.start > textStart && line.mark !== LINE_MARKS.draft && line.mark !== LINE_MARKS.joined,
    );
    const linesByOffset = new Map(
      lines.flatMap((line) => {
        const offset = converters[side](line.start) ?? start;
        return offset > start && offset < end ? [[offset, line] as const] : [];
      }),
    );
    return { document, linesByOffset, isExhaustive: linesByOffset.size === lines.length };
  });
  const isExhaustive = pair.sides.every(
    ({ document, excerpt }, side) => excerpt === document && sides[side].isExhaustive,
  );
  const hasTrees = isExhaustive && sides.every(({ document }) => document.units);
  const offsets = [...new Set(sides.flatMap(({ linesByOffset }) => [...linesByOffset.keys()]))].sort(
    (a, b) => a - b,
  );
  const annotationsBySide = sides.map(({ document, linesByOffset }, side) => {
    const { isAnnotated } = getSegmentation(pair.sides[side]);
    const eduStarts = document.units?.map((unit) => converters[side](unit.start) ?? start);
    const nodes = hasTrees && eduStarts ? describeNodes(document, eduStarts, end) : undefined;
    const hasEdus = !!(document.units ?? document.confirmations);
    let eduIndex = eduStarts && 0;
    return offsets.map((offset): BoundaryAnnotation => {
      const line = linesByOffset.get(offset);
      if (!line) {
        const isJoined = hasEdus && isAnnotated(pair.sides[0].mapOffset(offset) ?? 0);
        return { startsUnit: isJoined ? false : undefined, ...(isExhaustive && { eduIndex }) };
      }
      eduIndex = document.units && findIndexAtOffset(document.units, line.start);
      const label = line.label && { nuclearity: line.label.nuclearity, relation: line.label.relation };
      const sourceOffset = line.start;
      return {
        startsUnit: hasEdus || undefined,
        sourceOffset,
        eduIndex,
        label,
        senses: line.senses,
        ...nodes?.get(eduIndex ?? 0),
      };
    });
  });
  return {
    text: first.text,
    textRange: { start, end },
    boundaries: offsets.map((offset, index) => ({
      offset,
      sides: annotationsBySide.map((annotations) => annotations[index]),
    })),
    isExhaustive,
    hasTrees,
    textsDiffer,
    converters,
  };
}

type NodeDescription = Pick<BoundaryAnnotation, 'height' | 'nodeRange' | 'continuesNode'>;

/** By boundary. A boundary without a relation has a height too if it is inside a span, which would otherwise be lost. */
function describeNodes(
  document: AnnotatedDocument,
  eduStarts: readonly number[],
  textEnd: number,
): Map<number, NodeDescription> {
  const descriptions = new Map<number, NodeDescription>();
  const heights = new Map<Constituent, number>();
  for (const node of traversePreOrder(buildForest(document).roots).reverse()) {
    const height = max(node.children, (child) => 1 + (heights.get(child) ?? 0)) ?? 0;
    heights.set(node, height);
    for (const { span } of node.children.slice(1)) descriptions.set(span[0], { height });
  }
  for (const { boundary, left, right, continuesNode } of document.relations ?? []) {
    const nodeRange = { start: eduStarts[left[0]], end: eduStarts.at(right[1] + 1) ?? textEnd };
    descriptions.set(boundary, { ...descriptions.get(boundary), nodeRange, continuesNode });
  }
  return descriptions;
}

function createExactConverter(firstText: string, secondText: string): OffsetConverter {
  if (firstText === secondText) return (offset) => offset;
  const [firstOffsets, secondOffsets] = [firstText, secondText].map((text) =>
    Uint32Array.from(text.matchAll(/\S/g), ({ index }) => index),
  );
  return (offset) => firstOffsets.at(bisectLeft(secondOffsets, offset));
}

/** An offset becomes the first annotation's boundary before the same letter, or else the start of that letter's word. */
function createLetterConverter({ sides: [first, second] }: AlignedDocumentPair): OffsetConverter {
  const { document, textRange, mapOffset } = first;
  const boundariesByAlignedOffset = new Map(
    getLineStarts(document).map(({ start }) => [mapOffset(start), start]),
  );
  const offsetBisector = bisector((offset: number) => mapOffset(offset) ?? Infinity);
  const offsets = range(textRange.start, textRange.end + 1);
  return (secondOffset) => {
    const alignedOffset = second.mapOffset(secondOffset);
    if (alignedOffset === undefined) return undefined;
    const letterOffset = offsets[offsetBisector.right(offsets, alignedOffset) - 1];
    const wordPrefix = /(?<=\s)\S*$/.exec(
      document.text.slice(Math.max(0, letterOffset - MAX_WORD_PREFIX_LENGTH), letterOffset),
    );
    return boundariesByAlignedOffset.get(alignedOffset) ?? letterOffset - (wordPrefix?.[0].length ?? 0);
  };
}
