// Computes the coordinates of a diagram. The bars of the EDUs are at y = 0, with their text below and the tree above.
import { max, min } from 'd3-array';
import type { EduSpan } from '../discourse/types';
import { buildForest, type Constituent, isMultinuclear } from '../formats/rst/constituents';
import { EDGE_LABEL_HEIGHT, type LayoutEdge, layOutEdges } from './edge-layout';
import type { DiagramModel, DiagramRelation } from './model';
import { measureText, splitAtBreakPoints, wrapText } from './text-wrapping';

export const TEXT_METRICS = { size: 12, line: 15, top: 15 };
export const LABEL_METRICS = { size: 11, line: 12 };
export const ARC_HEIGHT = 15;
const COLUMN_METRICS = { minWidth: 76, maxWidth: 160, gap: 12, aspectRatio: 1.2 };
const FOLD_MARKER_HEIGHT = 11;
const MAX_FOLDED_LINES = 7;
/** The maximum distance of an arc's label from its satellite, so that both fit in the viewport. */
const MAX_LABEL_DISTANCE = 80;
const MARK_SUFFIXES = { doubtful: ' ?', confirmed: ' ✓', disputed: '', displaced: '' };

/** The label of one boundary. `y` is the baseline of its last line. */
export interface LayoutCaption {
  readonly relation: DiagramRelation;
  readonly lines: readonly string[];
  /** Drawn below `lines`. */
  readonly signalLines: readonly string[];
  readonly x: number;
  readonly y: number;
}

/** A laid-out constituent: a bar at `y` from `left` to `right`, whose links attach at `x`. */
export interface LayoutBox {
  /** Its index in `DiagramLayout.boxes`. */
  readonly index: number;
  readonly node: Constituent;
  readonly parent: LayoutBox | undefined;
  /** Empty for a column, which is an EDU or a folded span. */
  readonly children: LayoutBox[];
  /** The text of a column. */
  lines: readonly string[];
  left: number;
  right: number;
  x: number;
  y: number;
  /** The y coordinate at which the links of its children bend. */
  junctionY: number;
  /** The label of a satellite's relation, or of the relation between a multinuclear member and the previous one. */
  caption?: LayoutCaption;
}

export interface DiagramLayout {
  readonly model: DiagramModel;
  /** In pre-order. */
  readonly boxes: readonly LayoutBox[];
  readonly columns: readonly LayoutBox[];
  readonly edges: readonly LayoutEdge[];
  readonly width: number;
  readonly top: number;
  readonly bottom: number;
}

export function buildDiagramRoots({ units, relations }: DiagramModel): readonly Constituent[] {
  return buildForest({ name: '', text: '', units: units.map(() => ({ start: 0, end: 0 })), relations }).roots;
}

export function computeLayout(
  model: DiagramModel,
  isFolded: (span: EduSpan) => boolean = () => false,
  roots = buildDiagramRoots(model),
): DiagramLayout {
  const boxes: LayoutBox[] = [];
  const stack = roots.map((node): [Constituent, LayoutBox?] => [node]).reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [node, parent] = next;
    const box = {
      index: boxes.length,
      node,
      parent,
      children: [],
      lines: [],
      left: 0,
      right: 0,
      x: 0,
      y: 0,
      junctionY: 0,
    };
    boxes.push(box);
    parent?.children.push(box);
    if (!isFolded(node.span)) for (const child of node.children.toReversed()) stack.push([child, box]);
  }
  const columns = boxes.filter(({ children }) => children.length === 0);
  let left = 0;
  for (const column of columns) left = layOutColumn(column, model, left) + COLUMN_METRICS.gap;
  const relations = new Map(model.relations.map((relation) => [relation.boundary, relation]));
  for (const box of boxes.toReversed()) if (box.children.length > 0) layOutParent(box, relations);
  const edges = layOutEdges(
    model,
    columns.map((column) => ({ ...column, span: column.node.span, bottom: getBoxBottom(column) })),
  );
  return {
    model,
    boxes,
    columns,
    edges,
    width: columns.at(-1)?.right ?? 0,
    top: min(boxes, getBoxTop) ?? 0,
    bottom: Math.max(max(columns, getBoxBottom) ?? 0, max(edges, ({ y }) => y + EDGE_LABEL_HEIGHT) ?? 0),
  };
}

/** A folded span has a triangular marker above its bar. */
export function getBoxTop({ y, node, children }: LayoutBox): number {
  return children.length < node.children.length ? y - FOLD_MARKER_HEIGHT : y;
}

export function getBoxBottom({ y, lines }: LayoutBox): number {
  return y + TEXT_METRICS.top + lines.length * TEXT_METRICS.line + (lines.length && 5);
}

/** Sets the text and position of `column`, and returns its right edge. A folded span shows its head EDU. */
function layOutColumn(column: LayoutBox, { units }: DiagramModel, left: number): number {
  const { text } = units[column.node.head];
  const idealWidth = Math.sqrt(
    measureText(text, TEXT_METRICS.size) * TEXT_METRICS.line * COLUMN_METRICS.aspectRatio,
  );
  const maxWordWidth = max(splitAtBreakPoints(text), (piece) => measureText(piece, TEXT_METRICS.size)) ?? 0;
  const width = Math.ceil(
    Math.min(COLUMN_METRICS.maxWidth, Math.max(COLUMN_METRICS.minWidth, idealWidth, maxWordWidth)),
  );
  const lines = wrapText(text, width, TEXT_METRICS.size);
  const isTruncated = column.node.children.length > 0 && lines.length > MAX_FOLDED_LINES;
  column.lines = isTruncated ? [...lines.slice(0, MAX_FOLDED_LINES - 1), '…'] : lines;
  column.left = left;
  column.x = left + width / 2;
  return (column.right = left + width);
}

function layOutParent(box: LayoutBox, relations: ReadonlyMap<number, DiagramRelation>): void {
  const { children, node } = box;
  const [first, last] = [children[0], children[children.length - 1]];
  const hasSeveralNuclei = isMultinuclear(node);
  const junctionY = (box.junctionY = min(children, getBoxTop) ?? 0);
  let maxLineCount = 0;
  children.slice(1).forEach((rightChild, index) => {
    const leftChild = children[index];
    const relation = relations.get(rightChild.node.span[0]);
    if (!relation) return;
    const distance = rightChild.x - leftChild.x;
    const text =
      (relation.displayName ?? relation.relation) + (relation.mark ? MARK_SUFFIXES[relation.mark] : '');
    const width = Math.min(distance, 2 * MAX_LABEL_DISTANCE) - (hasSeveralNuclei ? 16 : 4);
    const lines = wrapText(text, width, LABEL_METRICS.size);
    const signalLines = relation.signalLabel ? wrapText(relation.signalLabel, width, LABEL_METRICS.size) : [];
    if (relation.secondaryLabel) lines.push(relation.secondaryLabel);
    const labelOffset = hasSeveralNuclei ? distance / 2 : Math.min(distance / 2, MAX_LABEL_DISTANCE);
    const owner = leftChild.node.isNucleus ? rightChild : leftChild;
    const x = owner === rightChild ? rightChild.x - labelOffset : leftChild.x + labelOffset;
    owner.caption = {
      relation,
      lines,
      signalLines,
      x,
      y: junctionY - (hasSeveralNuclei ? 6 : ARC_HEIGHT + 4),
    };
    maxLineCount = Math.max(maxLineCount, lines.length + signalLines.length);
  });
  box.left = first.left;
  box.right = last.right;
  box.x = hasSeveralNuclei ? (first.x + last.x) / 2 : (first.node.isNucleus ? first : last).x;
  box.y = junctionY - ARC_HEIGHT - 14 - maxLineCount * LABEL_METRICS.line;
}

/** Returns the relation that links a box to its parent. */
export function getParentRelation({ caption, parent }: LayoutBox): DiagramRelation | undefined {
  return (caption ?? parent?.children.find((sibling) => sibling.caption)?.caption)?.relation;
}
