// Writes signals and secondary edges into the XML of a tree.
import type { XmlElement } from '@rgrove/parse-xml';
import { bisectLeft, group, least, pairs } from 'd3-array';
import { listAllSignals, type RstSignal, type SecondaryEdge } from '../../discourse/enhanced-rst';
import { findSchemeLabel, type LabelScheme } from '../../discourse/scheme/scheme';
import type { AnnotatedDocument, EduSpan } from '../../discourse/types';
import { findIndexAtOffset, type Range } from '../../text/range';
import { mapAnnotatedRanges } from '../annotated-ranges';
import { normalizeRelationName } from '../label-spelling';
import { findElements, getAttribute } from '../xml';
import { type Rs3Graph, readRs3Graph } from './rs3-graph';
import { declareSignalTypes, RelationDeclarer } from './rs3-header';
import { writeRs3 } from './rs3-writer';
import { getEdgeId, listSignalTokens, readEdges, readTokenNumbers } from './rs4-reader';
import { formatEmptyElement, XmlPatch } from './xml-patch';

export function writeRs4(document: AnnotatedDocument, scheme?: LabelScheme): string {
  const separated = separateSignalTokens(document);
  const secondaryEdges = separated.secondaryEdges?.map((edge) => ({
    ...edge,
    relation: findSchemeLabel(scheme?.relations, edge.relation)?.name ?? edge.relation,
  }));
  return writeEnhancedLayers(readRs3Graph(writeRs3(separated, scheme)), { ...separated, secondaryEdges });
}

/** Returns the offsets, in ascending order, at which a signal starts or ends inside a token. */
export function findSplitTokenOffsets(document: AnnotatedDocument): number[] {
  const tokens = listSignalTokens(document);
  const offsets = listAllSignals(document).flatMap(({ ranges }) =>
    ranges.flatMap(({ start, end }) => [start, end]),
  );
  const isInsideToken = (offset: number) => {
    const index = findIndexAtOffset(tokens, offset - 1);
    return index >= 0 && offset < tokens[index].end;
  };
  return [...new Set(offsets)].filter(isInsideToken).sort((a, b) => a - b);
}

/** A signal is a list of whole tokens, so `However,` becomes `However ,` if only the word is a signal. */
function separateSignalTokens(document: AnnotatedDocument): AnnotatedDocument {
  const offsets = findSplitTokenOffsets(document);
  if (offsets.length === 0) return document;
  const text = pairs([0, ...offsets, document.text.length], (start, end) =>
    document.text.slice(start, end),
  ).join(' ');
  const shift = ({ start, end }: Range) => ({
    start: start + bisectLeft(offsets, start + 1),
    end: end + bisectLeft(offsets, end),
  });
  return { ...mapAnnotatedRanges(document, shift), text };
}

/**
 * Returns the XML of `graph` with exactly the signals and edges of `document`, which has the same tree.
 * Elements that are already correct are not changed, and neither are those for which `isIgnored` is true.
 */
export function writeEnhancedLayers(
  graph: Rs3Graph,
  document: AnnotatedDocument,
  isIgnored: (element: XmlElement) => boolean = () => false,
): string {
  const { signals = [], secondaryEdges = [] } = document;
  const patch = new XmlPatch(graph.xml);
  const findManaged = (name: string) =>
    findElements(graph.root, name).filter((element) => !isIgnored(element));
  const edgeIds = writeEdges(patch, graph, findManaged('secedge'), secondaryEdges);
  const sourcedSignals = [
    ...signals.flatMap((signal) => {
      const source = graph.ends.get(signal.boundary)?.[signal.onNucleus ? 'governor' : 'dependent'].id;
      return source === undefined ? [] : { ...signal, source };
    }),
    ...[...edgeIds].flatMap(([edge, source]) => edge.signals.map((signal) => ({ ...signal, source }))),
  ];
  writeSignals(patch, graph.root, findManaged('signal'), sourcedSignals, listSignalTokens(document));
  return patch.apply();
}

/** Returns a function that finds the node of a span or, if it is no node, the smallest node that contains it. */
function createNodeFinder({ nodes, coreSpans, fullSpans }: Rs3Graph): (span: EduSpan) => string | undefined {
  const entries = [fullSpans, coreSpans].flatMap((spans) =>
    nodes.flatMap((node) => {
      const span = spans.get(node);
      return span ? { id: node.id, span } : [];
    }),
  );
  const idsBySpan = new Map(entries.map(({ id, span }) => [span.join(), id]));
  return ([first, last]) =>
    idsBySpan.get([first, last].join()) ??
    least(
      entries.filter(({ span }) => span[0] <= first && last <= span[1]).reverse(),
      ({ span }) => span[1] - span[0],
    )?.id;
}

/** Returns the ID of each edge that was written. */
function writeEdges(
  patch: XmlPatch,
  graph: Rs3Graph,
  elements: readonly XmlElement[],
  edges: readonly SecondaryEdge[],
): Map<SecondaryEdge, string> {
  const existingEdges = readEdges(graph);
  const getKey = (edge?: Pick<SecondaryEdge, 'source' | 'target'>) => [edge?.source, edge?.target].join();
  const unmatched = group(elements, (element) => getKey(existingEdges.get(element)));
  const findNodeId = createNodeFinder(graph);
  const declarer = new RelationDeclarer(graph.root);
  const ids = new Map<SecondaryEdge, string>();
  const lines: string[] = [];
  for (const edge of edges) {
    const element = unmatched.get(getKey(edge))?.shift();
    if (element) {
      const isRelabelled = existingEdges.get(element)?.relation !== normalizeRelationName(edge.relation);
      if (isRelabelled) patch.setAttributes(element, { relname: declarer.declare(edge.relation) });
      ids.set(edge, getEdgeId(element));
      continue;
    }
    const [source, target] = [findNodeId(edge.source), findNodeId(edge.target)];
    if (source === undefined || target === undefined) continue;
    const id = `${source}-${target}`;
    ids.set(edge, id);
    lines.push(
      formatEmptyElement('secedge', { id, source, target, relname: declarer.declare(edge.relation) }),
    );
  }
  for (const element of [...unmatched.values()].flat()) patch.remove(element);
  declarer.write(patch);
  patch.append(getBody(graph.root), ['secedges'], lines);
  return ids;
}

function writeSignals(
  patch: XmlPatch,
  root: XmlElement,
  elements: readonly XmlElement[],
  signals: readonly (RstSignal & { readonly source: string })[],
  tokens: readonly Range[],
): void {
  const getTokenNumbers = ({ start, end }: Range) => {
    const startIndex = findIndexAtOffset(tokens, start);
    const first = startIndex >= 0 && start < tokens[startIndex].end ? startIndex : startIndex + 1;
    return Array.from(
      { length: findIndexAtOffset(tokens, end - 1) - first + 1 },
      (_, index) => first + index + 1,
    );
  };
  const getKey = (type = '', subtype = '', status = '', tokenList = '') =>
    JSON.stringify([type, subtype.trim() ? subtype : type, status, tokenList]);
  const unmatched = group(elements, (element) => {
    const [type, subtype, status] = ['type', 'subtype', 'status'].map((name) => getAttribute(element, name));
    return getKey(type, subtype, status, readTokenNumbers(element).join());
  });
  const entries = signals.map((signal) => {
    const tokenList = [...new Set(signal.ranges.flatMap(getTokenNumbers))].join();
    const candidates = unmatched.get(getKey(signal.type, signal.subtype, signal.status, tokenList)) ?? [];
    return { signal, tokenList, candidates };
  });
  // Unchanged signals take their elements first. One whose node has changed then takes any equal element.
  const added = entries
    .filter(({ signal, candidates }) => {
      const index = candidates.findIndex((element) => getAttribute(element, 'source') === signal.source);
      if (index >= 0) candidates.splice(index, 1);
      return index < 0;
    })
    .filter(({ signal: { source }, candidates }) => {
      const element = candidates.shift();
      if (element) patch.setAttributes(element, { source });
      return !element;
    });
  for (const element of [...unmatched.values()].flat()) patch.remove(element);
  declareSignalTypes(
    patch,
    root,
    added.map(({ signal }) => signal),
  );
  const lines = added.map(({ signal: { source, type, subtype, status }, tokenList }) =>
    formatEmptyElement('signal', { source, type, subtype, tokens: tokenList, status }),
  );
  patch.append(getBody(root), ['signals'], lines);
}

function getBody(root: XmlElement): XmlElement {
  return findElements(root, 'body').at(0) ?? root;
}
