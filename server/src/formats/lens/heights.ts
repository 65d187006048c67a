// Encodes a tree as one height per boundary. Any heights decode to a tree, and splitting an EDU changes none.
import type { BoundaryConstraint, RstRelation } from '../../discourse/types';
import { sortBottomUp } from '../rst/constituents';

/** Returns the height by boundary. The boundaries of one multinuclear node have equal heights. */
export function encodeHeights(relations: readonly RstRelation[]): Map<number, number> {
  const bottomUp = sortBottomUp(relations);
  const boundariesBySpan = new Map(
    relations.map(({ left, right, boundary }) => [`${left[0]},${right[1]}`, boundary]),
  );
  const heights = new Map<number, number>();
  const getHeight = (span: readonly number[]) => heights.get(boundariesBySpan.get(span.join()) ?? -1) ?? 0;
  for (const { boundary, left, right, continuesNode } of bottomUp) {
    heights.set(boundary, Math.max(1 + getHeight(left), +!continuesNode + getHeight(right)));
  }
  for (const { boundary, right, continuesNode } of bottomUp.toReversed()) {
    if (continuesNode) heights.set(boundariesBySpan.get(right.join()) ?? -1, heights.get(boundary) ?? 0);
  }
  return heights;
}

/** Returns heights by boundary that encode a complete tree. A preferred height is used wherever it is valid. */
export function assignHeights(
  relations: readonly RstRelation[],
  getPreferredHeight: (boundary: number) => number | undefined,
): Map<number, number> {
  const heightsBySpan = new Map<string, number>();
  const heights = new Map<number, number>();
  for (const relation of sortBottomUp(relations)) {
    const [left, right] = [relation.left, relation.right].map((span) => heightsBySpan.get(span.join()) ?? 0);
    const preferred = getPreferredHeight(relation.boundary) ?? 0;
    const height = preferred > left && preferred >= right ? preferred : 1 + Math.max(left, right);
    heightsBySpan.set(`${relation.left[0]},${relation.right[1]}`, height);
    heights.set(relation.boundary, height);
  }
  return heights;
}

/** Decodes the labelled relations from the constraint at the start of each EDU. A missing height is 0. */
export function decodeHeights(constraints: readonly BoundaryConstraint[]): RstRelation[] {
  const heights = constraints.map(({ height = 0 }, eduIndex) => (eduIndex === 0 ? Infinity : height));
  const starts: number[] = [];
  const ends = constraints.map(() => constraints.length);
  const stack = [0];
  const nextAtSameHeight = new Map<number, number>();
  for (let boundary = 1; boundary < constraints.length; boundary++) {
    while (heights[stack[stack.length - 1]] < heights[boundary]) ends[stack.pop() ?? 0] = boundary;
    starts[boundary] = stack[stack.length - 1];
    if (heights[starts[boundary]] === heights[boundary]) nextAtSameHeight.set(starts[boundary], boundary);
    stack.push(boundary);
  }
  return constraints.flatMap(({ label }, boundary): RstRelation | [] => {
    if (!label || boundary === 0) return [];
    const nextLabel = nextAtSameHeight.has(boundary)
      ? constraints[nextAtSameHeight.get(boundary) ?? 0].label
      : undefined;
    const continuesNode = [label, nextLabel].every(
      (candidate) => candidate?.nuclearity === 'NN' && candidate.relation === label.relation,
    );
    return {
      boundary,
      left: [starts[boundary], boundary - 1],
      right: [boundary, ends[boundary] - 1],
      ...label,
      ...(continuesNode && { continuesNode: true }),
    };
  });
}
