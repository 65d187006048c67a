// Greedy top-down decoding of a binary tree over a sequence of leaves.
import { greatest, maxIndex, min, range } from 'd3-array';
import { hasGlobalHeight } from '../../discourse/constraints';
import { getPairLabelMask } from '../../discourse/label-masks';
import type { OutlineLayout } from '../../discourse/outline';
import type { LabelDistribution } from '../../discourse/ranking';
import { IN_SENTENCE } from '../../discourse/rst-tree';
import type { RstLabel } from '../../discourse/types';
import type { EduContext } from './edu-context';
import type { InferenceContext } from './inference';

/** An EDU or a whole subtree, with the properties of the boundary before it. */
export interface TreeLeaf {
  /** Its first row in the `EduContext`. It extends to the next leaf. */
  readonly row: number;
  /** Unless heights forbid it, a span splits at one of its shallowest boundaries, which keeps sentences and groups whole. */
  readonly depth: number;
  readonly level: number;
  readonly layout: OutlineLayout | undefined;
}

/** The node over the leaves `first` to `end`, exclusive, whose right child starts at `boundary`. */
interface SpanSplit {
  readonly first: number;
  readonly boundary: number;
  readonly end: number;
}

export interface DecodedSplit extends SpanSplit, Pick<TreeLeaf, 'level' | 'layout'> {
  readonly distribution: LabelDistribution<RstLabel>;
}

/**
 * Returns one split for each boundary between `leaves`, parents before their children. The `EduContext` must be
 * the backend's last, so the task must not yield after `encodeEduContext`.
 */
export async function decodeTree(
  { backend, scheme }: InferenceContext,
  { sequence, edus }: EduContext,
  leaves: readonly TreeLeaf[],
): Promise<DecodedSplit[]> {
  if (leaves.length < 2) return [];
  const toRows = (splits: readonly SpanSplit[], field: keyof SpanSplit) =>
    Int32Array.from(splits, (split) => leaves.at(split[field])?.row ?? sequence.length);
  const toSpans = (splits: readonly SpanSplit[]) => ({
    firsts: toRows(splits, 'first'),
    boundaries: toRows(splits, 'boundary'),
    ends: toRows(splits, 'end'),
  });
  const getHeight = (boundary: number) => sequence[leaves[boundary].row].constraint?.height;
  const areHeightsNested = !sequence.some(({ constraint }) => hasGlobalHeight(constraint));

  const splits: SpanSplit[] = [];
  let spans = [{ first: 0, end: leaves.length }];
  // All spans at one depth of the tree are scored in one call.
  while (spans.length > 0) {
    const candidates = spans.map((span) =>
      listCandidates(leaves, span, getHeight, areHeightsNested).map((boundary) => ({
        ...span,
        boundary,
        score: 0,
      })),
    );
    const contested = candidates.filter((group) => group.length > 1).flat();
    if (contested.length > 0) {
      const { scores } = await backend.runGraph('splits', toSpans(contested));
      contested.forEach((candidate, index) => (candidate.score = scores[index]));
    }
    const chosen = candidates.flatMap((group) => greatest(group, ({ score }) => score) ?? []);
    splits.push(...chosen);
    spans = chosen
      .flatMap(({ first, boundary, end }) => [
        { first, end: boundary },
        { first: boundary, end },
      ])
      .filter(({ first, end }) => end - first > 1);
  }

  const { relations } = await backend.runGraph('relations', {
    edus,
    ...toSpans(splits),
    scheme: Int32Array.of(scheme.id),
  });
  const betweenSentences = getPairLabelMask(scheme.relations.labels, undefined);
  return splits.map(({ first, boundary, end }, index) => {
    // Where heights cross a sentence or group, the span has a shallower boundary than its own.
    const { level, depth } = leaves[selectShallowest(leaves, range(first + 1, end))[0]];
    const layout = leaves[boundary].depth === depth ? leaves[boundary].layout : undefined;
    const distribution = scheme.relations.project(
      relations,
      index,
      level === IN_SENTENCE ? undefined : betweenSentences,
    );
    return { first, boundary, end, level, layout, distribution };
  });
}

function selectShallowest(leaves: readonly TreeLeaf[], boundaries: readonly number[]): number[] {
  const depth = min(boundaries, (boundary) => leaves[boundary].depth);
  return boundaries.filter((boundary) => leaves[boundary].depth === depth);
}

/** Returns the boundaries at which the span may split. The user's global heights take precedence over the outline. */
function listCandidates(
  leaves: readonly TreeLeaf[],
  { first, end }: Omit<SpanSplit, 'boundary'>,
  getHeight: (boundary: number) => number | undefined,
  areHeightsNested: boolean,
): number[] {
  const boundaries = range(first + 1, end);
  const shallowest = selectShallowest(leaves, boundaries);
  const compared = areHeightsNested ? shallowest : boundaries;
  const highest = compared[maxIndex(compared, getHeight)] as number | undefined;
  const isAllowed = (boundary: number) => boundary === highest || getHeight(boundary) === undefined;
  let candidates = shallowest.filter(isAllowed);
  if (highest !== undefined && candidates.length === 0) {
    // Split a sentence or group only if no shallower boundary can separate `highest` from the lower ones.
    const [start, stop] = [
      shallowest.findLast((boundary) => boundary < highest),
      shallowest.find((boundary) => boundary > highest),
    ];
    const between = selectShallowest(
      leaves,
      range((start ?? highest - 1) + 1, stop ?? highest + 1).filter(isAllowed),
    );
    candidates = between.includes(highest) ? [highest] : between;
  }
  return leaves[candidates[0]].layout ? [candidates[0]] : candidates;
}
