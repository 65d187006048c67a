// Converts between link lines and the signals and secondary edges that they encode.
import { group } from 'd3-array';
import type { EnhancedLayers, RstSignal, SecondaryEdge } from '../../discourse/enhanced-rst';
import type { AnnotatedDocument } from '../../discourse/types';
import { findIndexAtOffset, findOverlapping, type Range } from '../../text/range';
import { LINE_MARKS } from './line';
import { isQuoteLink, type Link, type QuoteLink, type SignalLink } from './links';
import type { LensPassage } from './parser';
import { clipRange, createQuote, locateQuote } from './quotes';

/** A link with the EDU that its line starts or continues. */
export interface PlacedLink {
  readonly link: Link;
  readonly eduIndex: number;
}

export interface ResolvedLink extends PlacedLink {
  /** For a `QuoteLink` whose text was found. */
  readonly range?: Range;
}

/** What an encoder needs from its document. */
export interface LinkContext {
  createId(): string;
  /** Returns one quote for each EDU that `range` overlaps. */
  quoteRange(id: string, range: Range): PlacedLink[];
}

function decodeSignal({ type, subtype, status }: SignalLink, parts: readonly ResolvedLink[]): RstSignal {
  const ranges = parts.flatMap(({ range }) => range ?? []).sort((a, b) => a.start - b.start);
  return { type, subtype, ranges, ...(status !== undefined && { status }) };
}

/** Returns undefined unless `parts` has all four ends, in order. */
export function decodeEdgeSpans(
  parts: readonly PlacedLink[],
): Pick<SecondaryEdge, 'source' | 'target'> | undefined {
  const [first, last, targetFirst, targetLast] = ['edge', 'source-end', 'target', 'target-end'].map(
    (kind) => parts.find(({ link }) => link.kind === kind)?.eduIndex ?? NaN,
  );
  // Merging EDUs can make the two spans equal.
  const isValid =
    first <= last && targetFirst <= targetLast && (first !== targetFirst || last !== targetLast);
  return isValid ? { source: [first, last], target: [targetFirst, targetLast] } : undefined;
}

/** `links` is in text order. An edge that lacks an end is omitted, with its signals. */
export function decodeLinks(links: readonly ResolvedLink[]): EnhancedLayers {
  const partsById = group(links, ({ link }) => link.id);
  const signalsByEdge = group(
    links.flatMap(({ link, eduIndex }) =>
      link.kind === 'signal'
        ? { link, eduIndex, signal: decodeSignal(link, partsById.get(link.id) ?? []) }
        : [],
    ),
    ({ link }) => link.edgeId,
  );
  const signals = (signalsByEdge.get(undefined) ?? [])
    .filter(({ eduIndex }) => eduIndex > 0)
    .map(({ link: { onNucleus }, eduIndex, signal }) => ({
      boundary: eduIndex,
      ...signal,
      ...(onNucleus && { onNucleus }),
    }));
  const secondaryEdges = links.flatMap(({ link }) => {
    const spans = link.kind === 'edge' && decodeEdgeSpans(partsById.get(link.id) ?? []);
    if (!spans) return [];
    return {
      ...spans,
      relation: link.relation,
      signals: signalsByEdge.get(link.id)?.map(({ signal }) => signal) ?? [],
    };
  });
  return { ...(signals.length > 0 && { signals }), ...(secondaryEdges.length > 0 && { secondaryEdges }) };
}

export function encodeLinks(
  { signals = [], secondaryEdges = [] }: EnhancedLayers,
  context: LinkContext,
): PlacedLink[] {
  const encodeSignal = (
    { type, subtype, status, ranges }: RstSignal,
    eduIndex: number,
    owner: Pick<SignalLink, 'edgeId' | 'onNucleus'>,
  ): PlacedLink[] => {
    const id = context.createId();
    return [
      { eduIndex, link: { kind: 'signal', id, type, subtype, status, ...owner } },
      ...ranges.flatMap((range) => context.quoteRange(id, range)),
    ];
  };
  const encodeEdge = ({ source, target, relation, signals: edgeSignals }: SecondaryEdge): PlacedLink[] => {
    const id = context.createId();
    return [
      { eduIndex: source[0], link: { kind: 'edge', id, relation } },
      { eduIndex: source[1], link: { kind: 'source-end', id } },
      { eduIndex: target[0], link: { kind: 'target', id } },
      { eduIndex: target[1], link: { kind: 'target-end', id } },
      ...edgeSignals.flatMap((signal) => encodeSignal(signal, source[0], { edgeId: id })),
    ];
  };
  return [
    ...signals.flatMap((signal) => encodeSignal(signal, signal.boundary, { onNucleus: signal.onNucleus })),
    ...secondaryEdges.flatMap(encodeEdge),
  ];
}

/** Returns the links of each EDU, with sequential IDs. */
export function encodeDocumentLinks(document: AnnotatedDocument): Map<number, Link[]> {
  const { text, units = [] } = document;
  let idCount = 0;
  const links = encodeLinks(document, {
    createId: () => String(++idCount),
    quoteRange: (id, range) =>
      findOverlapping(units, range).flatMap((unit) =>
        clipRange(text, range, unit).map((part) => ({
          eduIndex: findIndexAtOffset(units, unit.start),
          link: createQuote(id, text, unit.start, part),
        })),
      ),
  });
  const byEdu = group(links, ({ eduIndex }) => eduIndex);
  return new Map([...byEdu].map(([eduIndex, placed]) => [eduIndex, placed.map(({ link }) => link)]));
}

/** `number` is that of the text line above the link. */
export function resolvePassageLinks({ text, lines }: LensPassage): (ResolvedLink & { number: number })[] {
  let eduIndex = -1;
  return lines.flatMap(({ mark, start, number, links = [] }) => {
    if (mark !== LINE_MARKS.joined) eduIndex++;
    return links.map((link) => ({
      link,
      eduIndex,
      number,
      range: isQuoteLink(link) ? locateQuote(text, start, link) : undefined,
    }));
  });
}

/** Returns a message for each link that `decodeLinks` would omit or misread, with the number of its text line. */
export function findBrokenLinks(passage: LensPassage): { number: number; message: string }[] {
  const links = resolvePassageLinks(passage);
  const partsById = group(links, ({ link }) => link.id);
  const listHeads = (id: string) =>
    (partsById.get(id) ?? [])
      .map(({ link }) => link)
      .filter(({ kind }) => kind === 'signal' || kind === 'edge');
  const describeMissingQuote = ({ id, text, occurrence }: QuoteLink) =>
    `signal ${id}: the paragraph has no occurrence ${occurrence} of "${text}" from this line on`;
  const describeProblem = ({ link, eduIndex, range }: ResolvedLink): string | undefined => {
    const heads = listHeads(link.id);
    if (link.kind !== 'signal' && link.kind !== 'edge') {
      const headKind = isQuoteLink(link) ? 'signal' : 'edge';
      if (heads.at(0)?.kind !== headKind) return `there is no ${headKind} ${link.id}`;
      return isQuoteLink(link) && !range ? describeMissingQuote(link) : undefined;
    }
    if (link !== heads[0]) return `the ID ${link.id} is used twice`;
    if (link.kind === 'edge') {
      return decodeEdgeSpans(partsById.get(link.id) ?? [])
        ? undefined
        : `edge ${link.id}: expected source-end, target and target-end lines that give two different spans`;
    }
    if (link.edgeId === undefined) {
      return eduIndex > 0 ? undefined : `signal ${link.id}: the first unit has no relation at its start`;
    }
    return listHeads(link.edgeId).at(0)?.kind === 'edge' ? undefined : `there is no edge ${link.edgeId}`;
  };
  return links.flatMap((resolved) => {
    const message = describeProblem(resolved);
    return message ? { number: resolved.number, message } : [];
  });
}
