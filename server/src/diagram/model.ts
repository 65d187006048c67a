import { isHiddenLabel } from '../discourse/blind-engine';
import type { SecondaryEdge } from '../discourse/enhanced-rst';
import type { AnnotatedDocument, EduSpan, PredictedRelation, RstRelation } from '../discourse/types';
import { formatConfidence } from '../formats/readable';
import { quoteRanges, type Range } from '../text/range';
import { addEnhancedLayers } from './enhanced-model';
import type { OutlineEntry } from './outline-model';

export interface DiagramDecoration {
  /**
   * Also a CSS class. `doubtful` is low confidence. Compared with gold, the prediction has a different label
   * (`disputed`) or the same label with different spans (`displaced`).
   */
  readonly mark?: 'doubtful' | 'confirmed' | 'disputed' | 'displaced';
  /** Short text that is drawn under the label. */
  readonly secondaryLabel?: string;
  /** Appended to the description of the node. */
  readonly tooltip?: string;
}

/** The signals of a relation or a secondary edge. */
export interface SignalDecoration {
  /** Equals that of the signals' marks. */
  readonly signalKey?: string;
  /** Short text that is drawn with the label. */
  readonly signalLabel?: string;
  readonly signalTooltip?: string;
}

/** The words of a signal in an EDU. The offsets count only non-whitespace characters, so line wrapping keeps them. */
export interface SignalMark extends Range {
  readonly signalKey: string;
  readonly isConnective: boolean;
}

export interface DiagramRelation extends RstRelation, DiagramDecoration, SignalDecoration {
  /** Shown instead of `relation`. */
  readonly displayName?: string;
}

export type DiagramEdge = Omit<SecondaryEdge, 'signals'> & SignalDecoration;

export interface DiagramEdu extends DiagramDecoration {
  readonly text: string;
  readonly signalMarks?: readonly SignalMark[];
}

/** The serialisable content of a diagram. EDU indexes in `relations` are relative to `units`. */
export interface DiagramModel {
  /** The index of `units[0]` in the document. */
  readonly firstEduIndex: number;
  readonly units: readonly DiagramEdu[];
  readonly relations: readonly DiagramRelation[];
  /** Their EDU indexes are the document's, since an edge may leave the diagram. */
  readonly edges?: readonly DiagramEdge[];
}

type GoldOrPredictedRelation = RstRelation & Partial<PredictedRelation>;

/** A gold or a predicted document. Only predictions have confidences. */
export interface DiagramDocument extends AnnotatedDocument {
  readonly relations?: readonly GoldOrPredictedRelation[];
  readonly confidenceThreshold?: number;
  /** The HTML page starts with it. Only its texts are read, since its ranges may be those of another text. */
  readonly outline?: readonly OutlineEntry[];
}

export function buildDiagramModel(document: DiagramDocument): DiagramModel {
  const { text, units = [], relations = [], confidenceThreshold } = document;
  const model = {
    firstEduIndex: 0,
    units: units.map((edu) => ({ text: quoteRanges(text, [edu]) })),
    relations: relations.map((relation) => decorateRelation(relation, confidenceThreshold)),
  };
  return addEnhancedLayers(model, document, units, (ranges) => quoteRanges(text, ranges));
}

export function decorateRelation(source: GoldOrPredictedRelation, confidenceThreshold = 0): DiagramRelation {
  const { boundary, left, right, nuclearity, relation, continuesNode, confidence, confirmed } = source;
  const undecorated = { boundary, left, right, nuclearity, relation, continuesNode };
  if (confirmed) return { ...undecorated, mark: 'confirmed', tooltip: 'Confirmed.' };
  if (isHiddenLabel(source)) return { ...undecorated, mark: 'doubtful', tooltip: 'Choose a relation.' };
  if (confidence === undefined) return undecorated;
  const tooltip = `Confidence ${formatConfidence(confidence)}.`;
  return confidence < confidenceThreshold
    ? { ...undecorated, mark: 'doubtful', tooltip }
    : { ...undecorated, tooltip };
}

/** Returns the relations that lie entirely in a span, with EDU indexes relative to its start. */
export function sliceRelations<R extends RstRelation>(relations: readonly R[], [first, last]: EduSpan): R[] {
  return relations
    .filter(({ left, right }) => left[0] >= first && right[1] <= last)
    .map((relation) => ({
      ...relation,
      boundary: relation.boundary - first,
      left: shiftSpan(relation.left, -first),
      right: shiftSpan(relation.right, -first),
    }));
}

export function shiftSpan([first, last]: EduSpan, offset: number): EduSpan {
  return [first + offset, last + offset];
}

/** Formats a span with 1-based EDU numbers. */
export function formatEduSpan([first, last]: EduSpan): string {
  return first === last ? `${first + 1}` : `${first + 1}–${last + 1}`;
}
