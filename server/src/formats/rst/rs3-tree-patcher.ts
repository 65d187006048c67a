// Rewrites the groups and links of the smallest part of an .rs3 file that contains all changes of its tree.
import { greatest, least, max, min, sum } from 'd3-array';
import type { AnnotatedDocument, EduSpan, RstRelation } from '../../discourse/types';
import { InputError } from '../../errors/input-error';
import { normalizeRelationName } from '../label-spelling';
import { getLineNumber } from '../lines';
import { findElements, formatXmlAttributes, getAttribute } from '../xml';
import { buildForest, type Constituent } from './constituents';
import { SPAN_RELATION, traversePreOrder } from './nary-tree';
import type { Rs3Graph, Rs3Node } from './rs3-graph';
import { RelationDeclarer } from './rs3-header';
import { type PlannedNode, planRs3Nodes } from './rs3-plan';
import {
  findSegmentChange,
  mapSpan,
  mergeSegments,
  type SegmentChange,
  splitSegment,
} from './rs3-segment-patcher';
import { getRelationType } from './rs3-writer';
import { formatEmptyElement, XmlPatch } from './xml-patch';

/** The nodes to rewrite: `oldNodes` with their descendants become `newRoots`. */
interface Region {
  readonly oldNodes: readonly Rs3Node[];
  readonly newRoots: readonly Constituent[];
  /** The node whose link the one new root takes. Undefined if the roots are those of the file. */
  readonly anchor?: Rs3Node;
  /** The satellites of `anchor` that are outside the region. */
  readonly outerSatellites: readonly Rs3Node[];
}

interface TreeComparison {
  readonly newRoots: readonly Constituent[];
  readonly newBySpan: ReadonlyMap<string, Constituent>;
  /** Covers, in new EDU indexes, each constituent that only one of the trees has. Undefined if they are equal. */
  readonly changedSpan: EduSpan | undefined;
  /** The old span of each new constituent whose whole subtree is unchanged. */
  readonly oldSpans: ReadonlyMap<Constituent, EduSpan>;
}

const getSize = ([first, last]: EduSpan) => last - first + 1;
const contains = (outer: EduSpan, inner: EduSpan) => outer[0] <= inner[0] && inner[1] <= outer[1];

export function patchTree(graph: Rs3Graph, original: AnnotatedDocument, edited: AnnotatedDocument): string {
  const patch = new XmlPatch(graph.xml);
  const declarer = new RelationDeclarer(graph.root);
  const change = findSegmentChange(original, edited);
  const relabelled = change.delta === 0 ? findRelabelled(graph, edited.relations ?? []) : undefined;
  if (relabelled) {
    const names = new Map<Rs3Node | undefined, string>();
    for (const { boundary, nuclearity, relation } of relabelled) {
      const name = declarer.declare(relation, getRelationType(nuclearity));
      const ends = graph.ends.get(boundary);
      names.set(ends?.dependent, name);
      if (nuclearity === 'NN') names.set(ends?.governor, name);
    }
    for (const [node, relname] of names) if (node) patch.setAttributes(node.element, { relname });
  } else {
    const { eduIndex, delta } = change;
    const newSegmentContent = delta > 0 ? splitSegment(patch, graph, eduIndex, edited) : '';
    if (delta < 0) mergeSegments(patch, graph, eduIndex, original);
    rewriteRegion(patch, declarer, graph, compareTrees(original, edited, change), change, newSegmentContent);
  }
  declarer.write(patch);
  return patch.apply();
}

/** Returns the changed relations if a new `relname` suffices for each, and otherwise undefined. */
function findRelabelled(graph: Rs3Graph, relations: readonly RstRelation[]): RstRelation[] | undefined {
  const serialize = (list: readonly RstRelation[]) =>
    list
      .map(({ left, right, nuclearity, continuesNode }) => [left, right, nuclearity, !!continuesNode])
      .join();
  if (serialize(relations) !== serialize(graph.relations)) return undefined;
  const changed = relations.filter(
    ({ relation }, index) => normalizeRelationName(relation) !== graph.relations[index].relation,
  );
  // A satellite whose relation is also multinuclear may need a group, so as not to be read as a member.
  const getNames = (isMultinuclear: boolean) =>
    relations
      .filter(({ nuclearity }) => (nuclearity === 'NN') === isMultinuclear)
      .map(({ relation }) => normalizeRelationName(relation));
  const [mononuclear, multinuclear] = [
    new Set(getNames(false)),
    new Set([...getNames(true), ...graph.declarations.multinuclear]),
  ];
  const isAmbiguous = (name: string) => mononuclear.has(name) && multinuclear.has(name);
  return changed.some(({ relation }) => isAmbiguous(normalizeRelationName(relation))) ? undefined : changed;
}

function compareTrees(
  original: AnnotatedDocument,
  edited: AnnotatedDocument,
  change: SegmentChange,
): TreeComparison {
  const newRoots = buildForest(edited).roots;
  const [oldNodes, newNodes] = [buildForest(original).roots, newRoots].map(traversePreOrder);
  const { eduIndex, delta } = change;
  const serialize = ({ span, children }: Constituent, map: (span: EduSpan) => EduSpan) =>
    [map(span), children.map((child) => [map(child.span), child.isNucleus, child.relation])].join();
  const oldByKey = new Map(oldNodes.map((node) => [serialize(node, (span) => mapSpan(span, change)), node]));
  // The children of the node that joined two merged EDUs may equal new ones, so those EDUs always count as changed.
  const changedSpans: EduSpan[] = delta === 0 ? [] : [[eduIndex, eduIndex + Math.max(0, delta)]];
  const oldSpans = new Map<Constituent, EduSpan>();
  for (const node of newNodes.toReversed()) {
    const key = serialize(node, (span) => span);
    const counterpart = oldByKey.get(key);
    oldByKey.delete(key);
    if (!counterpart) changedSpans.push(node.span);
    else if (
      !(delta !== 0 && node.span[0] === eduIndex && node.span[1] === eduIndex) &&
      node.children.every((child) => oldSpans.has(child))
    ) {
      oldSpans.set(node, counterpart.span);
    }
  }
  const spans = changedSpans.concat([...oldByKey.values()].map(({ span }) => mapSpan(span, change)));
  const [first, last] = [min(spans, (span) => span[0]), max(spans, (span) => span[1])];
  return {
    newRoots,
    newBySpan: new Map(newNodes.map((node) => [node.span.join(), node])),
    changedSpan: first === undefined || last === undefined ? undefined : [first, last],
    oldSpans,
  };
}

function findRegion(
  graph: Rs3Graph,
  { newRoots, newBySpan }: TreeComparison,
  changedSpan: EduSpan,
  change: SegmentChange,
): Region {
  const { nodes, trees, coreSpans, fullSpans } = graph;
  const mergedSpan: EduSpan = [change.eduIndex, change.eduIndex + 1];
  const candidates = nodes.flatMap((anchor) =>
    [coreSpans, fullSpans].flatMap((spans) => {
      const oldSpan = spans.get(anchor);
      if (!oldSpan || (change.delta < 0 && !contains(oldSpan, mergedSpan))) return [];
      const newRoot = newBySpan.get(mapSpan(oldSpan, change).join());
      return newRoot && contains(newRoot.span, changedSpan)
        ? { anchor, newRoot, oldSpan, isCore: spans === coreSpans }
        : [];
    }),
  );
  // Of a nucleus with its satellites and the span group above it, the group is the node that others refer to.
  const best = least(candidates, (a, b) => getSize(a.oldSpan) - getSize(b.oldSpan) || +b.isCore - +a.isCore);
  if (best) {
    const { anchor, newRoot, isCore } = best;
    const outerSatellites = isCore ? anchor.children.filter(({ isNucleus }) => !isNucleus) : [];
    return { oldNodes: [anchor], newRoots: [newRoot], anchor, outerSatellites };
  }
  const oldRoots = trees.flatMap((node) => {
    const oldSpan = fullSpans.get(node);
    const span = oldSpan && mapSpan(oldSpan, change);
    return span && span[0] <= changedSpan[1] && changedSpan[0] <= span[1] ? { node, span } : [];
  });
  const extent: EduSpan = [
    min(oldRoots, ({ span }) => span[0]) ?? 0,
    max(oldRoots, ({ span }) => span[1]) ?? 0,
  ];
  return {
    oldNodes: oldRoots.map(({ node }) => node),
    newRoots: newRoots.filter(({ span }) => contains(extent, span)),
    outerSatellites: [],
  };
}

/** Returns the nodes of the region, each before its descendants. */
function listRegionNodes({ oldNodes, outerSatellites }: Region): Rs3Node[] {
  return oldNodes.flatMap((node) => [
    node,
    ...traversePreOrder(node.children.filter((child) => !outerSatellites.includes(child))),
  ]);
}

/** Throws if `node` has links that a document does not represent, since a rewrite would lose them. */
function requireRegularNode({ xml, fullSpans }: Rs3Graph, node: Rs3Node): void {
  const span = fullSpans.get(node);
  const childSpans = node.children
    .map((child) => fullSpans.get(child))
    .filter((childSpan) => childSpan !== undefined);
  const eduCount = sum(childSpans, getSize) + +(node.eduIndex !== undefined);
  const isSchema =
    node.children.filter((child) => fullSpans.has(child) && child.relation === SPAN_RELATION).length > 1;
  if (isSchema || eduCount !== (span ? getSize(span) : 0)) {
    throw new InputError(
      `the file was not changed: node ${node.id} at line ${getLineNumber(xml, node.element.start)} has ${isSchema ? 'the parts of a schema' : 'links between spans that are not adjacent'}, which this edit would lose`,
    );
  }
}

function rewriteRegion(
  patch: XmlPatch,
  declarer: RelationDeclarer,
  graph: Rs3Graph,
  comparison: TreeComparison,
  change: SegmentChange,
  newSegmentContent: string,
): void {
  if (!comparison.changedSpan) return;
  const region = findRegion(graph, comparison, comparison.changedSpan, change);
  const regionNodes = listRegionNodes(region);
  const outermostBySpan = new Map(
    regionNodes
      .filter((node) => node !== region.anchor)
      .reverse()
      .map((node) => [graph.fullSpans.get(node)?.join(), node]),
  );
  const findKeptNode = (constituent: Constituent) =>
    outermostBySpan.get(comparison.oldSpans.get(constituent)?.join() ?? '');
  const newMemberRelations = traversePreOrder(region.newRoots)
    .filter(({ isNucleus }) => isNucleus)
    .map(({ relation }) => relation);
  const multinuclear = new Set([
    ...graph.declarations.multinuclear,
    ...newMemberRelations.map(normalizeRelationName),
  ]);
  const options = {
    describeKeptNode: (constituent: Constituent) => {
      const node = findKeptNode(constituent);
      return (
        node && {
          hasSatellites: node.children.some(({ isNucleus }) => !isNucleus),
          hadSpanGroup: node.relation === SPAN_RELATION && !graph.trees.includes(node),
        }
      );
    },
    isDeclaredMultinuclear: (relation: string) => multinuclear.has(normalizeRelationName(relation)),
  };
  const outerRelations = region.outerSatellites.map(({ relation }) => relation);
  const planned = region.newRoots.flatMap((root) => planRs3Nodes(root, options, outerRelations));

  const existingNodes = new Map<PlannedNode, Rs3Node | undefined>();
  for (const node of planned) {
    const {
      type,
      constituent: { head },
    } = node;
    if (type === 'kept') existingNodes.set(node, findKeptNode(node.constituent));
    else if (type === 'segment') {
      const isNew = change.delta > 0 && head === change.eduIndex + 1;
      existingNodes.set(
        node,
        isNew ? undefined : graph.nodes[head > change.eduIndex ? head - change.delta : head],
      );
    }
  }
  const keptNodes = new Set(
    traversePreOrder(planned.flatMap((node) => (node.type === 'kept' && existingNodes.get(node)) || [])),
  );
  const rewrittenNodes = regionNodes.filter((node) => !keptNodes.has(node));
  for (const node of rewrittenNodes) requireRegularNode(graph, node);
  const freeGroups = new Set(rewrittenNodes.filter(({ eduIndex }) => eduIndex === undefined));
  reuseGroups(
    planned.filter((node) => !existingNodes.has(node)),
    freeGroups,
    existingNodes,
    (group) => {
      const span = graph.coreSpans.get(group);
      return span && mapSpan(span, change);
    },
  );

  const elements = ['segment', 'group'].flatMap((name) => findElements(graph.root, name));
  let lastId = max(elements, (element) => Number(getAttribute(element, 'id'))) ?? 0;
  const ids = new Map(planned.map((node) => [node, existingNodes.get(node)?.id ?? String(++lastId)]));
  const getLinkAttributes = (node: PlannedNode) => {
    const { link } = node;
    const getAnchorAttribute = (name: string) => region.anchor && getAttribute(region.anchor.element, name);
    if (!link) return { parent: getAnchorAttribute('parent'), relname: getAnchorAttribute('relname') };
    const { relname, parent } = link;
    if (relname === SPAN_RELATION) return { parent: ids.get(parent), relname };
    const isMember = node.constituent.isNucleus;
    const existing = existingNodes.get(node);
    const isUnchanged = existing?.relation === relname && existing.isNucleus === isMember;
    return {
      parent: ids.get(parent),
      relname: isUnchanged
        ? getAttribute(existing.element, 'relname')
        : declarer.declare(relname, isMember ? 'multinuc' : 'rst'),
    };
  };
  const groupLines: string[] = [];
  for (const node of planned) {
    const type = node.type === 'span' || node.type === 'multinuc' ? { type: node.type } : {};
    const attributes = { ...type, ...getLinkAttributes(node) };
    const [id, existing] = [ids.get(node), existingNodes.get(node)];
    if (existing) patch.setAttributes(existing.element, attributes);
    else if (node.type !== 'segment') groupLines.push(formatEmptyElement('group', { id, ...attributes }));
    else {
      patch.insertAfter(graph.segments[change.eduIndex], [
        `<segment${formatXmlAttributes({ id, ...attributes })}>${newSegmentContent}</segment>`,
      ]);
    }
  }
  for (const { element } of region.outerSatellites) {
    patch.setAttributes(element, { parent: ids.get(planned[0]) });
  }
  for (const { element } of freeGroups) patch.remove(element);
  patch.insertAfter(greatest(elements, ({ end }) => end) ?? graph.root, groupLines);
}

/** Gives each of `planned` the free group with its span or else any other, and takes those out of `freeGroups`. */
function reuseGroups(
  planned: readonly PlannedNode[],
  freeGroups: Set<Rs3Node>,
  existingNodes: Map<PlannedNode, Rs3Node | undefined>,
  getSpan: (group: Rs3Node) => EduSpan | undefined,
): void {
  const groupsBySpan = new Map([...freeGroups].map((group) => [getSpan(group)?.join(), group]));
  const assign = (node: PlannedNode, group: Rs3Node | undefined) => {
    if (group && freeGroups.delete(group)) existingNodes.set(node, group);
  };
  for (const node of planned) assign(node, groupsBySpan.get(node.constituent.span.join()));
  for (const node of planned) if (!existingNodes.has(node)) assign(node, freeGroups.values().next().value);
}
