import { greatest, group } from 'd3-array';
import { isHiddenLabel } from '../../discourse/blind-engine';
import type { LocatedSense } from '../../discourse/document-analysis';
import { getShortRelationName, getShortSenseName, NUCLEARITY_ARROWS } from '../../discourse/glossary';
import { getWriterLabel } from '../../discourse/plain-labels';
import { isConfirmedRelation, type RstBranch } from '../../discourse/rst-tree';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import type { Range } from '../../text/range';
import { getConfidenceThreshold, type Snapshot } from '../documents/snapshot';
import { isWriterMode } from './writer-mode';

export const CONFIRMED_SUFFIX = ' ✓';

export interface BoundaryLabel {
  /** The EDU that starts at the boundary. */
  readonly eduRange: Range;
  readonly relation: string | undefined;
  readonly sense: string | undefined;
}

/** Returns the indices of the first and last EDU that `range` overlaps. */
export function getEduSpanInRange({ analysis }: Snapshot, range: Range): [number, number] {
  return [Math.max(0, analysis.findEduIndex(range.start)), analysis.findEduIndex(range.end)];
}

/** Returns the labels at the boundaries `from` to `to`, inclusive, with the parts that `labels.show` selects. */
export function getBoundaryLabels(snapshot: Snapshot, from: number, to: number): BoundaryLabel[] {
  if (isWriterMode(snapshot)) return getWriterBoundaryLabels(snapshot, from, to);
  const { analysis, settings } = snapshot;
  const { show } = settings.labels;
  const { scheme } = snapshot.engine.modelInfo;
  const sensesByBoundary = group(
    show === 'both' || show === 'sense' ? analysis.getSenses(from, to) : [],
    ({ sense }) => sense.boundary,
  );
  const showsRelation = show === 'both' || show === 'relation';
  return analysis.getRelationNodes(from, to).map(({ node, boundary }) => ({
    eduRange: analysis.getEduRange(boundary),
    relation: showsRelation ? formatRelationLabel(node, getConfidenceThreshold(snapshot), scheme) : undefined,
    sense: formatSenseLabel(sensesByBoundary.get(boundary) ?? [], scheme),
  }));
}

/** Omits the boundaries without a confident relation, so that they are not marked at all. */
function getWriterBoundaryLabels(
  { analysis, settings }: Snapshot,
  from: number,
  to: number,
): BoundaryLabel[] {
  return analysis.getRelationNodes(from, to).flatMap(({ node, boundary }) => {
    const label = getWriterLabel(node.label, node.confidence);
    const relation = settings.labels.show === 'none' ? undefined : label;
    return label ? { eduRange: analysis.getEduRange(boundary), relation, sense: undefined } : [];
  });
}

export function formatBoundaryLabel({ relation, sense }: BoundaryLabel): string {
  return [relation, sense].filter(Boolean).join(' · ');
}

function formatRelationLabel(node: RstBranch, threshold: number, scheme?: LabelScheme): string {
  const { label, confidence } = node;
  if (isHiddenLabel(label)) return label.relation;
  const suffix = isConfirmedRelation(node) ? CONFIRMED_SUFFIX : confidence < threshold ? '?' : '';
  return `${NUCLEARITY_ARROWS[label.nuclearity]} ${getShortRelationName(label.relation, scheme)}${suffix}`;
}

/** A label shows only the most confident sense. A sense inside an EDU is shown only in the hover. */
function formatSenseLabel(senses: readonly LocatedSense[], scheme?: LabelScheme): string | undefined {
  const sense = greatest(
    senses.filter(({ data }) => !data.isInsideEdu),
    ({ data }) => data.confidence,
  )?.sense;
  return sense && getShortSenseName(sense, scheme) + (sense.confirmed ? CONFIRMED_SUFFIX : '');
}
