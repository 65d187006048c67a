// Signals and secondary edges reduced to head EDUs, as dependency formats have them.
import { pairs } from 'd3-array';
import { isConnectiveSignal, listAllSignals } from '../../discourse/enhanced-rst';
import type { AnnotatedDocument, EduSpan } from '../../discourse/types';
import { buildForest } from './constituents';
import { traversePreOrder } from './nary-tree';

/** A secondary edge between the head EDUs of its two nodes. */
export interface HeadEdge {
  readonly sourceIndex: number;
  readonly targetIndex: number;
  readonly relation: string;
  readonly hasDiscourseMarker: boolean;
}

export interface EnhancedRstLayers {
  readonly secondaryEdges: readonly HeadEdge[];
  /** The head EDUs of the nodes whose relation a discourse marker signals. Undefined if there are no signals. */
  readonly markedHeads: ReadonlySet<number> | undefined;
}

declare module '../../discourse/types' {
  interface FormatData {
    /** From an `.rsd` file, which does not give the spans. */
    readonly enhancedRst?: EnhancedRstLayers;
  }
}

export function getHeadLayers(document: AnnotatedDocument): EnhancedRstLayers | undefined {
  const { signals = [], secondaryEdges = [], formatData } = document;
  if (signals.length + secondaryEdges.length === 0) return formatData?.enhancedRst;
  const nodes = traversePreOrder(buildForest(document).roots);
  const headsBySpan = new Map(nodes.map(({ span, head }) => [span.join(), head]));
  const getHead = (span: EduSpan) => headsBySpan.get(span.join()) ?? span[0];
  const headsByBoundary = new Map(
    nodes.flatMap(({ children }) =>
      pairs(
        children,
        (left, right) =>
          [right.span[0], left.isNucleus ? [right.head, left.head] : [left.head, right.head]] as const,
      ),
    ),
  );
  const markedHeads = signals
    .filter(isConnectiveSignal)
    .flatMap(({ boundary, onNucleus }) => headsByBoundary.get(boundary)?.[onNucleus ? 1 : 0] ?? []);
  return {
    secondaryEdges: secondaryEdges.map((edge) => ({
      sourceIndex: getHead(edge.source),
      targetIndex: getHead(edge.target),
      relation: edge.relation,
      hasDiscourseMarker: edge.signals.some(isConnectiveSignal),
    })),
    markedHeads: listAllSignals(document).length > 0 ? new Set(markedHeads) : undefined,
  };
}
