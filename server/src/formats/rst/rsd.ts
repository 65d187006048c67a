import { group } from 'd3-array';
import type { AnnotatedDocument } from '../../discourse/types';
import { FormatError } from '../format-error';
import { normalizeRelationName } from '../label-spelling';
import {
  collapseWhitespace,
  findFirstDataLine,
  formatTsvRow,
  isDataLine,
  joinLines,
  type NumberedLine,
  splitNumberedLines,
} from '../lines';
import { readRows, throwRowError } from '../row-errors';
import { createSourceData } from '../source-records';
import { buildForest, getFirstNucleus } from './constituents';
import { findUnreachableNode, type NaryNode, SPAN_RELATION, traversePreOrder } from './nary-tree';
import { buildTreeDocument, getEduSegments } from './segments';
import type { EnhancedRstLayers } from './head-layers';

const ROOT_ID = '0';
const DISCOURSE_MARKER_PATTERN = /(?:^|[:;])(?:dm|orphan)-/;

/** Unlike CoNLL-U's, its relations end in `_r` or `_m`, and its root is in capitals. */
export function looksLikeRsd(content: string): boolean {
  return /^\d+\t[^\t]+\t[\d_]+(?:\t[^\t]*){3}\t\d+\t(?:ROOT|[^\t]+_[rm])(?:\t|$)/.test(
    findFirstDataLine(content),
  );
}

/** An EDU with its dependents. */
interface DependencyNode extends NaryNode {
  readonly line: number;
  readonly id: string;
  readonly words: string;
  readonly head: string;
  /** The attachment order: dependents with a lower height attach first. */
  readonly height: number;
  /** Column 9: `head:relation:…:signals`, with `|` between edges. */
  readonly secondaryEdges: string;
  /** Column 10: `type-subtype-tokens`, with `;` between signals. */
  readonly signals: string;
}

/** Reads RST dependencies, one EDU per line, as GUM and rst2dep write them. */
export function readRsd(content: string, name: string, onRowError = throwRowError): AnnotatedDocument {
  const indexesById = new Map<string, number>();
  const rows = readRows(
    splitNumberedLines(content).filter(isDataLine),
    (line) => {
      const row = readRow(line);
      if (row.id === ROOT_ID || indexesById.has(row.id)) {
        throw new FormatError(`unit ID ${row.id} must be unique and at least 1`, row.line);
      }
      indexesById.set(row.id, indexesById.size);
      return row;
    },
    onRowError,
  );
  if (rows.length === 0) throw new FormatError('expected at least one unit with text');
  // A unit whose head is missing keeps its text and its dependents.
  const byHead = group(rows, ({ head }) => (indexesById.has(head) ? head : ROOT_ID));
  rows.forEach(({ id, head, line, children }, eduIndex) => {
    if (head !== ROOT_ID && !indexesById.has(head)) {
      onRowError(new FormatError(`the relation's head ${head} is not a unit ID`, line));
    }
    children.push(attachDependents(eduIndex, line, byHead.get(id) ?? []));
  });
  const roots = byHead.get(ROOT_ID) ?? [];
  const cyclicNode = findUnreachableNode(rows, roots);
  if (cyclicNode) throw new FormatError('cycle in the head column', cyclicNode.line);
  const segments = rows.map(({ words }) => ({ words, separator: ' ' as const }));
  return {
    ...buildTreeDocument(name, segments, roots),
    formatData: { ...createSourceData('rsd', content), enhancedRst: readEnhancedLayers(rows, indexesById) },
  };
}

function readRow({ number, text }: NumberedLine): DependencyNode {
  const columns = text.split('\t').map(collapseWhitespace);
  const [id, words, height, , , , head, relation, secondaryEdges = '', signals = ''] = columns;
  if (columns.length < 8 || !/^\d+$/.test(id) || !words) {
    throw new FormatError(
      'expected a unit ID in column 1, text in column 2, a head in column 7 and a relation in column 8',
      number,
    );
  }
  return {
    line: number,
    id,
    words,
    head: head === '_' ? ROOT_ID : head,
    height: Number(height) || 0,
    isNucleus: relation.endsWith('_m'),
    relation: normalizeRelationName(relation.replace(/_[rm]$|^_$/, '')) || SPAN_RELATION,
    secondaryEdges,
    signals,
    children: [],
  };
}

function readEnhancedLayers(
  rows: readonly DependencyNode[],
  indexesById: ReadonlyMap<string, number>,
): EnhancedRstLayers {
  const secondaryEdges = rows.flatMap((row, sourceIndex) =>
    row.secondaryEdges.split('|').flatMap((edge) => {
      const [head, name = ''] = edge.split(':');
      const [targetIndex, relation] = [indexesById.get(head), normalizeRelationName(name)];
      if (targetIndex === undefined || !relation) return [];
      return { sourceIndex, targetIndex, relation, hasDiscourseMarker: DISCOURSE_MARKER_PATTERN.test(edge) };
    }),
  );
  const markedHeads = new Set(
    rows.flatMap(({ signals }, eduIndex) => (DISCOURSE_MARKER_PATTERN.test(signals) ? eduIndex : [])),
  );
  const hasSignals = rows.some(({ signals }) => signals.length > 1);
  return { secondaryEdges, markedHeads: hasSignals ? markedHeads : undefined };
}

/** Attaches the dependents of an EDU, innermost first. */
function attachDependents(eduIndex: number, line: number, dependents: readonly DependencyNode[]): NaryNode {
  // Both are stacks with the nearest dependent on top.
  const before = dependents.filter((dependent) => dependent.line <= line);
  const after = dependents.filter((dependent) => dependent.line > line).reverse();
  let nucleus: NaryNode = { eduIndex, isNucleus: true, relation: SPAN_RELATION, children: [] };
  for (;;) {
    const side = (before.at(-1)?.height ?? Infinity) < (after.at(-1)?.height ?? Infinity) ? before : after;
    const next = side.pop();
    if (!next) return nucleus;
    const children = [next.isNucleus ? { ...nucleus, relation: next.relation } : nucleus, next];
    const isSameNodeMember = (other?: DependencyNode) =>
      next.isNucleus && other?.isNucleus && other.height === next.height && other.relation === next.relation;
    while (isSameNodeMember(side.at(-1))) children.push(...side.splice(-1));
    nucleus = { isNucleus: true, relation: SPAN_RELATION, children };
  }
}

export function writeRsd(document: AnnotatedDocument): string {
  const rows = getEduSegments(document).map(({ words }) => ({ words, height: 0, head: 0, relation: 'ROOT' }));
  const heights = new Int32Array(rows.length);
  for (const node of traversePreOrder(buildForest(document).roots).reverse()) {
    if (node.children.length === 0) continue;
    const nucleus = getFirstNucleus(node);
    const height = heights[node.head]++;
    node.children.forEach((child, index) => {
      if (child === nucleus) return;
      // A non-first nucleus takes the relation of the preceding nucleus.
      const relation = child.isNucleus ? `${node.children[index - 1].relation}_m` : `${child.relation}_r`;
      Object.assign(rows[child.head], { height, head: node.head + 1, relation });
    });
  }
  return joinLines(
    rows.map(({ words, height, head, relation }, eduIndex) =>
      formatTsvRow([eduIndex + 1, words, height, '', '', '', head, relation, '', '']),
    ),
  );
}
