// Edits of an annotated document's tree. Each returns a new document, in which signals and edges follow their nodes.
import { greatest } from 'd3-array';
import type {
  EdgeCorrection,
  RstSignal,
  SecondaryEdge,
  SignalsCorrection,
} from '../../../discourse/enhanced-rst';
import type { AnnotatedDocument, EduSpan, RstLabel, RstRelation } from '../../../discourse/types';
import { decodeHeights } from '../../../formats/lens/heights';
import {
  buildForest,
  type Constituent,
  groupUnrelated,
  sortBottomUp,
} from '../../../formats/rst/constituents';
import { traversePreOrder, UNANNOTATED_RELATION } from '../../../formats/rst/nary-tree';
import { findSegmentChange, mapSpan } from '../../../formats/rst/rs3-segment-patcher';
import { findIndexAtOffset, type Range } from '../../../text/range';
import { expandTarget, getRelationSpan, planSpanMove } from '../corrections/span-move';

/** What is annotated at one boundary. Spans without a relation are joined by `UNANNOTATED_RELATION`. */
interface BoundaryEntry {
  readonly height: number;
  /** The boundaries of one multinuclear node share this object. */
  readonly node: Pick<Constituent, 'children'>;
  readonly label: RstLabel;
  readonly signals: readonly RstSignal[];
}

export interface Attachment {
  /** The boundary between the span and its target. */
  readonly boundary: number;
  /** The nuclearity that makes the span a satellite. */
  readonly nuclearity: 'NS' | 'SN';
  /** The label that the span keeps, if it is a satellite that changes its nucleus. */
  readonly label: RstLabel | undefined;
  readonly apply: (label: RstLabel) => AnnotatedDocument;
}

const NO_RELATION: RstLabel = { nuclearity: 'NN', relation: UNANNOTATED_RELATION };
/** Below every node, since a node's height is its number of boundaries. */
const HALF_HEIGHT_STEP = 0.5;

export const isSameSpan = (a: EduSpan, b: EduSpan) => a[0] === b[0] && a[1] === b[1];
const isUnannotated = (entry: BoundaryEntry | undefined) =>
  !entry || entry.label.relation === UNANNOTATED_RELATION;

/** Returns the entries by boundary. Entry 0 is a sentinel above all others. */
function toEntries(document: AnnotatedDocument): BoundaryEntry[] {
  const signalsByBoundary = Map.groupBy(document.signals ?? [], ({ boundary }) => boundary);
  const entries: BoundaryEntry[] = [
    { height: Infinity, node: { children: [] }, label: NO_RELATION, signals: [] },
  ];
  for (const node of traversePreOrder([groupUnrelated(buildForest(document).roots)])) {
    const { span, children } = node;
    const satellite = children.find(({ isNucleus }) => !isNucleus);
    const nuclearity = satellite ? (satellite === children[0] ? 'SN' : 'NS') : 'NN';
    for (const {
      span: [boundary],
      relation,
    } of children.slice(1)) {
      const label = { nuclearity, relation: satellite?.relation ?? relation } as const;
      entries[boundary] = {
        height: span[1] - span[0],
        node,
        label,
        signals: signalsByBoundary.get(boundary) ?? [],
      };
    }
  }
  return entries;
}

function toRelations(entries: readonly BoundaryEntry[]): RstRelation[] {
  return decodeHeights(entries.map(({ height, label }) => ({ startsUnit: true, height, label })));
}

/** `relations` gives the spans of a complete tree, and `entries` everything else. */
function toDocument(
  original: AnnotatedDocument,
  entries: readonly BoundaryEntry[],
  relations = toRelations(entries),
  units = original.units,
): AnnotatedDocument {
  const parents = new Map<string, BoundaryEntry>();
  const levelled = [...entries];
  for (const relation of sortBottomUp(relations).reverse()) {
    const { boundary, left, right } = relation;
    const parent = parents.get(getRelationSpan(relation).join());
    const height = parent?.node === entries[boundary].node ? parent.height : right[1] - left[0];
    levelled[boundary] = { ...entries[boundary], height };
    for (const span of [left, right]) parents.set(span.join(), levelled[boundary]);
  }
  const edited = {
    ...original,
    formatData: undefined,
    units,
    relations: toRelations(levelled).filter(({ relation }) => relation !== UNANNOTATED_RELATION),
    signals: entries.flatMap((entry, boundary) =>
      isUnannotated(entry) ? [] : entry.signals.map((signal) => ({ ...signal, boundary })),
    ),
  };
  return { ...edited, secondaryEdges: moveEdges(original, edited) };
}

/** An end whose span is no longer a node moves to the most similar node. An edge whose ends then coincide is removed. */
function moveEdges(original: AnnotatedDocument, edited: AnnotatedDocument): SecondaryEdge[] {
  const change = findSegmentChange(original, edited);
  const spans = traversePreOrder(buildForest(edited).roots).map(({ span }) => span);
  const keys = new Set(spans.map(String));
  const moveEnd = (oldSpan: EduSpan): EduSpan => {
    const span = mapSpan(oldSpan, change);
    const getJaccard = ([first, last]: EduSpan) =>
      (Math.min(last, span[1]) - Math.max(first, span[0]) + 1) /
      (Math.max(last, span[1]) - Math.min(first, span[0]) + 1);
    return keys.has(String(span)) ? span : (greatest(spans, getJaccard) ?? span);
  };
  const edges = (original.secondaryEdges ?? [])
    .map((edge) => ({ ...edge, source: moveEnd(edge.source), target: moveEnd(edge.target) }))
    .filter(({ source, target }) => !isSameSpan(source, target));
  // The two ends are an edge's ID, so edges that now coincide become one, with the signals of all.
  return [...Map.groupBy(edges, ({ source, target }) => [source, target].join()).values()].map((equal) => ({
    ...equal[0],
    signals: equal.flatMap(({ signals }) => signals),
  }));
}

/** Makes the two members at `boundary` a node of their own. */
function joinMembers(entries: readonly BoundaryEntry[], boundary: number, label: RstLabel): BoundaryEntry[] {
  const entry = entries[boundary];
  return entries.with(boundary, {
    ...entry,
    height: entry.height - HALF_HEIGHT_STEP,
    node: { children: [] },
    label,
  });
}

/** A new multinuclear relation extends a node with the same relation: that of `target`, or else its own parent. */
function extendNode(
  entries: readonly BoundaryEntry[],
  relations: readonly RstRelation[],
  boundary: number,
  target: EduSpan,
) {
  const entry = entries[boundary];
  const span = getRelationSpan(relations[boundary - 1]);
  const node = [
    relations.find((relation) => isSameSpan(getRelationSpan(relation), target)),
    relations.find(({ left, right }) => isSameSpan(left, span) || isSameSpan(right, span)),
  ]
    .flatMap((relation) => (relation ? entries[relation.boundary] : []))
    .find(({ label }) => label.nuclearity === 'NN' && label.relation === entry.label.relation)?.node;
  return node && entry.label.nuclearity === 'NN' ? entries.with(boundary, { ...entry, node }) : entries;
}

/** A multinuclear label applies to a whole multinuclear node. Any other joins just the two members at `boundary`. */
export function setLabel(document: AnnotatedDocument, boundary: number, label: RstLabel): AnnotatedDocument {
  const entries = toEntries(document);
  if (label.nuclearity !== 'NN' || isUnannotated(entries[boundary])) {
    return toDocument(document, joinMembers(entries, boundary, label));
  }
  return toDocument(
    document,
    entries.map((entry) => (entry.node === entries[boundary].node ? { ...entry, label } : entry)),
  );
}

/** Plans to make `span` the sibling of `selectedTarget`. Throws an `InputError` if it cannot reach that. */
export function planAttachment(
  document: AnnotatedDocument,
  span: EduSpan,
  selectedTarget: EduSpan,
): Attachment {
  const entries = toEntries(document);
  const relations = toRelations(entries);
  const target = expandTarget(relations, selectedTarget, span);
  const boundary = Math.max(span[0], target[0]);
  const nuclearity = target[0] < span[0] ? 'NS' : 'SN';
  const finish = (newEntries: readonly BoundaryEntry[], newRelations = toRelations(newEntries)) =>
    toDocument(document, extendNode(newEntries, newRelations, boundary, target), newRelations);
  const { children } = entries[boundary].node;
  if ([span, target].every((end) => children.some((child) => isSameSpan(child.span, end)))) {
    return {
      boundary,
      nuclearity,
      label: undefined,
      apply: (label) => finish(joinMembers(entries, boundary, label)),
    };
  }
  const move = planSpanMove(relations, span, target);
  const { previousBoundary } = move;
  const apply = (label: RstLabel) => {
    const moved = { ...entries[previousBoundary], node: { children: [] }, label };
    return finish(entries.with(previousBoundary, entries[boundary]).with(boundary, moved), [
      ...move.relations,
    ]);
  };
  return { boundary, nuclearity, label: move.label, apply };
}

/** Whether the EDU has a relation to any other span. */
export function isAttached(document: AnnotatedDocument, eduIndex: number): boolean {
  return !!document.relations?.some(({ left, right }) => left[0] <= eduIndex && eduIndex <= right[1]);
}

/** Starts a new EDU at `offset`. The two parts take the position of the old EDU, and are joined by `label`. */
export function splitEdu(
  document: AnnotatedDocument,
  offset: number,
  label = NO_RELATION,
): AnnotatedDocument {
  const { text, units = [] } = document;
  const eduIndex = findIndexAtOffset(units, offset);
  const { start, end } = units[eduIndex];
  const parts: Range[] = [
    { start, end: start + text.slice(start, offset).trimEnd().length },
    { start: offset, end },
  ];
  const entry = { height: HALF_HEIGHT_STEP, node: { children: [] }, label, signals: [] };
  return toDocument(
    document,
    toEntries(document).toSpliced(eduIndex + 1, 0, entry),
    undefined,
    units.toSpliced(eduIndex, 1, ...parts),
  );
}

/** Merges the two EDUs at `boundary`. The less central one leaves the tree, with the relation that attached it. */
export function mergeEdus(document: AnnotatedDocument, boundary: number): AnnotatedDocument {
  const { units = [] } = document;
  const entries = toEntries(document);
  const [left, right] = [boundary - 1, boundary].map((eduIndex) => {
    const outer = eduIndex < boundary ? eduIndex : eduIndex + 1;
    const parent = (entries.at(outer)?.height ?? Infinity) < entries[boundary].height ? outer : boundary;
    const isNucleus = entries[parent].label.nuclearity[parent === eduIndex ? 1 : 0] === 'N';
    const isSoleNucleus = isNucleus && entries[parent].label.nuclearity !== 'NN';
    return { parent, centrality: isUnannotated(entries[parent]) ? -1 : +isNucleus + +isSoleNucleus };
  });
  const { parent } = left.centrality < right.centrality ? left : right;
  const merged = { start: units[boundary - 1].start, end: units[boundary].end };
  return toDocument(
    document,
    entries.with(parent, entries[boundary]).toSpliced(boundary, 1),
    undefined,
    units.toSpliced(boundary - 1, 2, merged),
  );
}

export function applyEnhancedCorrection(
  document: AnnotatedDocument,
  correction: SignalsCorrection | EdgeCorrection,
): AnnotatedDocument {
  const { signals = [], secondaryEdges = [] } = document;
  if (correction.kind === 'signals') {
    const { boundary } = correction;
    const others = signals.filter((signal) => signal.boundary !== boundary);
    const replacements = correction.signals.map((signal) => ({ ...signal, boundary }));
    return { ...document, signals: [...others, ...replacements].sort((a, b) => a.boundary - b.boundary) };
  }
  const { source, target, relation } = correction;
  const others = secondaryEdges.filter(
    (edge) => !isSameSpan(edge.source, source) || !isSameSpan(edge.target, target),
  );
  return {
    ...document,
    secondaryEdges:
      relation === null ? others : [...others, { source, target, relation, signals: correction.signals }],
  };
}
