// An adjudication has the signals and secondary edges of both annotations. Each that only one has is a dispute.
import type { EnhancedLayers, RstSignal, SecondaryEdge } from '../../discourse/enhanced-rst';
import type { AnnotatedDocument, EduSpan } from '../../discourse/types';
import { encodeDocumentLinks } from '../../formats/lens/enhanced-layers';
import type { Link } from '../../formats/lens/links';
import { removeWhitespace } from '../../text/alignment';
import { findIndexAtOffset, type Range } from '../../text/range';
import type { BoundaryAlignment, OffsetConverter } from './boundary-alignment';

export interface MergedLinks {
  /** By the index of the segment: 0 before the first boundary of the alignment, 1 after it, and so on. */
  readonly linksBySegment: ReadonlyMap<number, Link[]>;
  /** In text order. */
  readonly disputes: readonly LinkDispute[];
}

/** A signal, or a secondary edge with its signals, that only the annotation at `side` has. */
export interface LinkDispute {
  readonly kind: 'signal' | 'edge';
  readonly side: number;
  readonly segmentIndex: number;
  readonly linkId: string;
  /** Its spans are in segments, and its ranges in the first annotation's text. */
  readonly item: RstSignal | SecondaryEdge;
}

interface Keyed {
  /** Equal in both annotations for the same signal or edge. */
  readonly key: string;
}

export function mergeLinks(
  documents: readonly AnnotatedDocument[],
  alignment: BoundaryAlignment,
): MergedLinks {
  const { text, textRange, boundaries, converters } = alignment;
  const starts = [textRange.start, ...boundaries.map(({ offset }) => offset)];
  const segments = starts.map((start, index) => ({ start, end: starts.at(index + 1) ?? textRange.end }));
  const [first, second] = documents.map((document, side) =>
    convertLayers(document, converters[side], segments, text),
  );
  const keysBySide = [first, second].map(
    (layers) => new Set(listInIdOrder(layers).map(({ item }) => item.key)),
  );
  const isAdded = ({ key }: Keyed) => !keysBySide[0].has(key);
  const secondEdges = new Map(second.secondaryEdges.map((edge) => [edge.key, edge]));
  const merged = {
    signals: [...first.signals, ...second.signals.filter(isAdded)],
    secondaryEdges: [
      ...first.secondaryEdges.map((edge) => ({
        ...edge,
        signals: [...edge.signals, ...(secondEdges.get(edge.key)?.signals.filter(isAdded) ?? [])],
      })),
      ...second.secondaryEdges.filter(isAdded),
    ],
  } satisfies EnhancedLayers;
  const isShared = ({ key }: Keyed) => keysBySide.every((keys) => keys.has(key));
  const disputes = listInIdOrder(merged).flatMap(({ item, kind, segmentIndex, edge }, index) =>
    isShared(item) || (edge && !isShared(edge))
      ? []
      : { kind, side: +isAdded(item), segmentIndex, linkId: String(index + 1), item },
  );
  return {
    linksBySegment: encodeDocumentLinks({ name: '', text, units: segments, ...merged }),
    disputes: disputes.sort((a, b) => a.segmentIndex - b.segmentIndex),
  };
}

/** Returns the signals and edges in the order in which `encodeDocumentLinks` numbers them. */
function listInIdOrder({ signals, secondaryEdges }: ReturnType<typeof convertLayers>) {
  const createEntry = (
    kind: LinkDispute['kind'],
    item: LinkDispute['item'] & Keyed,
    segmentIndex: number,
    edge?: Keyed,
  ) => ({
    kind,
    item,
    segmentIndex,
    edge,
  });
  return [
    ...signals.map((signal) => createEntry('signal', signal, signal.boundary)),
    ...secondaryEdges.flatMap((edge) => [
      createEntry('edge', edge, edge.source[0]),
      ...edge.signals.map((signal) => createEntry('signal', signal, edge.source[0], edge)),
    ]),
  ];
}

/** Replaces EDU indices with those of `segments` and offsets with those of the adjudicated text, and adds keys. */
function convertLayers(
  document: AnnotatedDocument,
  convertOffset: OffsetConverter,
  segments: readonly Range[],
  targetText: string,
) {
  const { text, units = [], signals = [], secondaryEdges = [] } = document;
  const findSegment = (eduIndex: number) =>
    eduIndex < units.length
      ? findIndexAtOffset(segments, convertOffset(units[eduIndex].start) ?? 0)
      : segments.length;
  const convertSpan = ([first, last]: EduSpan): EduSpan => [findSegment(first), findSegment(last + 1) - 1];
  const createKey = (owner: unknown, { type, subtype, ranges }: RstSignal) =>
    JSON.stringify([
      owner,
      type,
      subtype,
      ranges.length > 0 && convertOffset(ranges[0].start),
      ranges.map(({ start, end }) => removeWhitespace(text.slice(start, end))).join(''),
    ]);
  const convertRange = ({ start, end }: Range): Range | [] => {
    const convertedStart = convertOffset(start);
    const characters = removeWhitespace(text.slice(start, end));
    if (convertedStart === undefined) return [];
    // The two copies may differ in spacing. A range whose words differ is dropped.
    let convertedEnd = convertedStart;
    for (let count = 0; count < characters.length && convertedEnd < targetText.length; convertedEnd++) {
      if (/\S/.test(targetText[convertedEnd])) count++;
    }
    const isEqual = removeWhitespace(targetText.slice(convertedStart, convertedEnd)) === characters;
    return isEqual ? { start: convertedStart, end: convertedEnd } : [];
  };
  const convertSignal = (owner: unknown, signal: RstSignal) => ({
    ...signal,
    ranges: signal.ranges.flatMap(convertRange),
    key: createKey(owner, signal),
  });
  return {
    signals: signals.map((signal) => {
      const boundary = findSegment(signal.boundary);
      return { ...convertSignal(boundary, signal), boundary };
    }),
    secondaryEdges: secondaryEdges.map((edge) => {
      const [source, target] = [edge.source, edge.target].map(convertSpan);
      const key = JSON.stringify([source, target, edge.relation.toLowerCase()]);
      const edgeSignals = edge.signals.map((signal) => convertSignal(key, signal));
      return { ...edge, source, target, key, signals: edgeSignals };
    }),
  };
}
