// Routes secondary edges below the text, so that they cross neither the tree nor each other.
import { bisector, max } from 'd3-array';
import type { EduSpan } from '../discourse/types';
import type { DiagramEdge, DiagramModel } from './model';

const END_GAP = 5;
const LANE_DEPTH = 14;
export const EDGE_LABEL_HEIGHT = 14;

export interface EdgeColumn {
  readonly span: EduSpan;
  readonly left: number;
  readonly right: number;
  readonly bottom: number;
}

/** A bracket at `y` under the columns of a span. */
export interface EdgeEnd {
  readonly left: number;
  readonly right: number;
  readonly y: number;
}

export interface LayoutEdge {
  /** Its index in `DiagramModel.edges`. */
  readonly index: number;
  readonly edge: DiagramEdge;
  readonly source: EdgeEnd;
  readonly target: EdgeEnd;
  /** The y coordinate of the line between the two ends. */
  readonly y: number;
}

/** Omits an edge that leaves the diagram, or that lies within one folded span. */
export function layOutEdges(
  { edges = [], firstEduIndex, units }: DiagramModel,
  columns: readonly EdgeColumn[],
): LayoutEdge[] {
  const byFirstEdu = bisector(({ span }: EdgeColumn) => span[0] + firstEduIndex);
  const isInDiagram = (eduIndex: number) =>
    eduIndex >= firstEduIndex && eduIndex < firstEduIndex + units.length;
  const bottoms = columns.map(({ bottom }) => bottom);
  const getBottom = (first: number, last: number) => max(bottoms.slice(first, last + 1)) ?? 0;
  return edges
    .flatMap((edge, index) => {
      if (![...edge.source, ...edge.target].every(isInDiagram)) return [];
      const ends = [edge.source, edge.target].map((span) =>
        span.map((eduIndex) => byFirstEdu.right(columns, eduIndex) - 1),
      );
      const [first, last] = [Math.min(...ends.flat()), Math.max(...ends.flat())];
      return first === last ? [] : { index, edge, ends, first, last };
    })
    .sort((a, b) => a.last - a.first - (b.last - b.first))
    .map(({ index, edge, ends, first, last }) => {
      const [source, target] = ends.map(([from, to]) => ({
        left: columns[from].left,
        right: columns[to].right,
        y: getBottom(from, to) + END_GAP,
      }));
      const y = getBottom(first, last) + END_GAP + LANE_DEPTH;
      bottoms.fill(y + EDGE_LABEL_HEIGHT, first, last + 1);
      return { index, edge, source, target, y };
    });
}
