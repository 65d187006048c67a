// Moves a span in the tree by constraining the heights of as few boundaries as possible.
import type { BlockConstraints } from '../../../discourse/constraints';
import { listRelationNodes, toPredictedRelation } from '../../../discourse/rst-tree';
import type { BoundaryConstraint, EduSpan, RstRelation } from '../../../discourse/types';
import { InputError } from '../../../errors/input-error';
import { assignHeights } from '../../../formats/lens/heights';
import type { Snapshot } from '../../documents/snapshot';
import { computeHeightsAfterMove, planSpanMove } from './span-move';

/** By boundary. A `label` that is present but undefined is withdrawn. */
export type ConstraintUpdates = Map<number, Pick<BoundaryConstraint, 'height' | 'isHeightNested' | 'label'>>;

/**
 * Constrains the boundaries that the move changes, and then each other boundary that the engine would change in
 * response. Every round constrains a new boundary, since two boundaries with heights cannot be in the wrong order.
 */
export async function planReattachment(
  snapshot: Snapshot,
  span: EduSpan,
  target: EduSpan,
): Promise<ConstraintUpdates> {
  // Heights that are computed on a part of the tree could contradict the confirmed ones outside it.
  if (snapshot.isPreview) {
    throw new InputError('a span can be attached only once the whole document is analysed');
  }
  const nodes = snapshot.analysis.getRelationNodes();
  const move = planSpanMove(nodes.map(toPredictedRelation), span, target);
  const getConstraint = (boundary: number) => nodes[boundary - 1].node.constraint;
  const heights = computeHeightsAfterMove(move, (boundary) => getConstraint(boundary)?.height);
  const labels = new Map<number, Pick<BoundaryConstraint, 'label'>>();
  if (move.label) {
    labels
      .set(move.previousBoundary, { label: getConstraint(move.boundary)?.label })
      .set(move.boundary, { label: move.label });
  }
  const outdated = [...heights.keys()].filter(
    (boundary) =>
      !!getConstraint(boundary)?.isHeightNested ||
      (getConstraint(boundary)?.height ?? heights.get(boundary)) !== heights.get(boundary),
  );

  const updates: ConstraintUpdates = new Map();
  for (let boundaries = [...move.changedBoundaries, ...outdated]; boundaries.length > 0;) {
    if (boundaries.every((boundary) => updates.has(boundary))) {
      throw new Error(`engine.analyze ignored the heights at boundaries ${boundaries.join(', ')}`);
    }
    for (const boundary of boundaries) {
      updates.set(boundary, {
        height: heights.get(boundary),
        isHeightNested: undefined,
        ...labels.get(boundary),
      });
    }
    boundaries = await findMismatchedBoundaries(snapshot, updates, move.relations);
  }
  return updates;
}

/** Replaces the nested heights of a version 1 file by global ones that give the same tree, as version 2 requires. */
export function planHeightMigration({ analysis, constraints, isPreview }: Snapshot): ConstraintUpdates {
  if (!constraints.values().some((own) => own.some(({ isHeightNested }) => isHeightNested))) return new Map();
  if (isPreview) {
    throw new InputError('signals and edges can be added only once the whole document is analysed');
  }
  const nodes = analysis.getRelationNodes();
  const getHeight = (boundary: number) => nodes[boundary - 1].node.constraint?.height;
  return new Map(
    [...assignHeights(nodes.map(toPredictedRelation), getHeight)]
      .filter(([boundary]) => getHeight(boundary) !== undefined)
      .map(([boundary, height]) => [boundary, { height, isHeightNested: undefined }]),
  );
}

/** Returns the boundaries whose spans differ from those in `expected` when `updates` are added to the constraints. */
async function findMismatchedBoundaries(
  snapshot: Snapshot,
  updates: ConstraintUpdates,
  expected: readonly RstRelation[],
): Promise<number[]> {
  const { blocks, engine, cache, signal } = snapshot;
  const { tree } = await engine.analyze(blocks, applyUpdates(snapshot, updates), signal, {
    cache,
    isPreview: true,
  });
  const nodes = tree ? listRelationNodes(tree) : [];
  return expected
    .filter(({ boundary, left, right }) => {
      const node = nodes.at(boundary - 1)?.node;
      return node?.left.eduCount !== boundary - left[0] || node.right.eduCount !== right[1] + 1 - boundary;
    })
    .map(({ boundary }) => boundary);
}

function applyUpdates(
  { analysis, constraints: original }: Snapshot,
  updates: ConstraintUpdates,
): BlockConstraints {
  const constraints = new Map(original);
  for (const [boundary, update] of updates) {
    const {
      block,
      range: { start },
    } = analysis.locateEdu(boundary);
    const existing = constraints.get(block) ?? [];
    const replaced = existing.find((constraint) => constraint.start === start);
    const updated = { start, end: start, ...replaced, startsUnit: true, ...update };
    constraints.set(
      block,
      [...existing.filter((constraint) => constraint !== replaced), updated].sort(
        (a, b) => a.start - b.start,
      ),
    );
  }
  return constraints;
}
