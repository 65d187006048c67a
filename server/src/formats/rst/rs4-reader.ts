// Reads the signals and secondary edges that rstWeb stores in .rs4 files.
import type { XmlElement } from '@rgrove/parse-xml';
import type { EnhancedLayers, RelationSignal, RstSignal, SecondaryEdge } from '../../discourse/enhanced-rst';
import type { AnnotatedDocument } from '../../discourse/types';
import type { Range } from '../../text/range';
import { normalizeRelationName } from '../label-spelling';
import { findElements, getAttribute } from '../xml';
import type { Rs3Graph } from './rs3-graph';

export type SegmentedText = Pick<AnnotatedDocument, 'text' | 'units'>;

/** Returns the tokens that the `tokens` attribute counts from 1: the words of each EDU, split at white space. */
export function listSignalTokens({ text, units = [] }: SegmentedText): Range[] {
  return units.flatMap(({ start, end }) =>
    Array.from(text.slice(start, end).matchAll(/\S+/g), ({ index, 0: token }) => ({
      start: start + index,
      end: start + index + token.length,
    })),
  );
}

/** Returns the distinct numbers of the `tokens` attribute in ascending order, with NaN for an invalid one. */
export function readTokenNumbers(signal: XmlElement): number[] {
  const numbers = getAttribute(signal, 'tokens')
    ?.match(/[^,\s]+/g)
    ?.map(Number);
  return [...new Set(numbers)].sort((a, b) => a - b);
}

/** Returns the value that the `source` attribute of the edge's signals has. */
export function getEdgeId(edge: XmlElement): string {
  return getAttribute(edge, 'id') ?? ['source', 'target'].map((name) => getAttribute(edge, name)).join('-');
}

/** Returns the edges whose ends and relation exist, without their signals. */
export function readEdges({
  root,
  nodes,
  coreSpans,
}: Rs3Graph): Map<XmlElement, Omit<SecondaryEdge, 'signals'>> {
  const elements = findElements(root, 'secedge');
  if (elements.length === 0) return new Map();
  const spansById = new Map(nodes.map((node) => [node.id, coreSpans.get(node)]));
  return new Map(
    elements.flatMap((edge) => {
      const [source, target] = ['source', 'target'].map((name) =>
        spansById.get(getAttribute(edge, name) ?? ''),
      );
      const relation = normalizeRelationName(getAttribute(edge, 'relname') ?? '');
      return source && target && relation ? [[edge, { source, target, relation }] as const] : [];
    }),
  );
}

function readSignal(element: XmlElement, tokens: readonly Range[]): RstSignal | undefined {
  const [type, subtype, status] = ['type', 'subtype', 'status'].map((name) => getAttribute(element, name));
  const numbers = readTokenNumbers(element);
  if (!type || !numbers.every((number) => number - 1 in tokens)) return undefined;
  const ranges: Range[] = [];
  numbers.forEach((number, index) => {
    const previous = numbers[index - 1] === number - 1 ? ranges.pop() : undefined;
    ranges.push({ start: (previous ?? tokens[number - 1]).start, end: tokens[number - 1].end });
  });
  return { type, subtype: subtype?.trim() ? subtype : type, ranges, ...(status && { status }) };
}

/** `unresolved` has the elements that refer to no node, relation or token, or that lack a name. */
export function readEnhancedLayers(
  graph: Rs3Graph,
  segmentedText: SegmentedText,
): { layers: EnhancedLayers; unresolved: Set<XmlElement> } {
  const edges = readEdges(graph);
  const unresolved = new Set(findElements(graph.root, 'secedge').filter((element) => !edges.has(element)));
  const signalElements = findElements(graph.root, 'signal');
  if (edges.size + signalElements.length === 0) return { layers: {}, unresolved };

  const edgeEntries = [...edges].map(
    ([element, edge]) => [getEdgeId(element), { ...edge, signals: [] as RstSignal[] }] as const,
  );
  const edgesById = new Map(edgeEntries);
  const ends = [...graph.ends];
  const anchorsById = new Map<string, Pick<RelationSignal, 'boundary' | 'onNucleus'>>([
    ...ends.map(([boundary, { governor }]) => [governor.id, { boundary, onNucleus: true }] as const),
    ...ends.map(([boundary, { dependent }]) => [dependent.id, { boundary }] as const),
  ]);
  const tokens = listSignalTokens(segmentedText);
  const signals: RelationSignal[] = [];
  for (const element of signalElements) {
    const sourceId = getAttribute(element, 'source') ?? '';
    const [signal, anchor, edge] = [
      readSignal(element, tokens),
      anchorsById.get(sourceId),
      edgesById.get(sourceId),
    ];
    if (signal && anchor) signals.push({ ...anchor, ...signal });
    else if (signal && edge) edge.signals.push(signal);
    else unresolved.add(element);
  }
  const layers = {
    ...(signals.length > 0 && { signals: signals.sort((a, b) => a.boundary - b.boundary) }),
    ...(edges.size > 0 && { secondaryEdges: edgeEntries.map(([, edge]) => edge) }),
  };
  return { layers, unresolved };
}
