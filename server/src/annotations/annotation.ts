import type { LineDetails } from '../formats/lens/entry';
import { hasLabels, type LineLabels, type LineMark, LINE_MARKS } from '../formats/lens/line';
import type { AlignmentParagraph } from './sentence-alignment';

/** What a line of an annotation file states about the boundary at its start. */
export interface LineMarking extends LineLabels, LineDetails {
  readonly mark: LineMark;
  readonly suggested?: LineLabels;
}

/** The texts of the two EDUs at a boundary when it was annotated or loaded. Edits are compared with them. */
export interface BoundaryAnchor {
  /** Empty at the start of a passage. */
  readonly left: string;
  readonly right: string;
  readonly opensParagraph: boolean;
  /** No unconfirmed text followed the right EDU, so words that are appended to it belong to it. */
  readonly isOpenEnded: boolean;
}

/** An offset in one paragraph of some version of a text. */
export interface ParagraphPosition {
  readonly paragraphs: readonly AlignmentParagraph[];
  readonly paragraphIndex: number;
  readonly offset: number;
}

/** A correction or a draft line. One annotation belongs to one boundary. */
export interface Annotation {
  /** Undefined once it is withdrawn; only the undo history then refers to it. */
  marking: LineMarking | undefined;
  anchor: BoundaryAnchor;
  /** The position of its last match. */
  position: ParagraphPosition;
  /** How many paragraphs before and after its own are stored with it, for training. */
  context: readonly [before: number, after: number];
  language?: string;
  /** In the file that it was loaded from, counted from 1. */
  readonly lineNumber?: number;
  /** The comment lines before it in the file. */
  readonly comments?: readonly string[];
  /** It is stale, and what matches it now is a copy of its text or has another correction. Only the user re-attaches it. */
  isDetached?: boolean;
}

export function isConfirmedAnnotation({ marking }: Annotation): boolean {
  return marking !== undefined && marking.mark !== LINE_MARKS.draft;
}

/** The first EDU of a paragraph starts there whatever precedes it; any other constraint depends on the left EDU too. */
export function dependsOnLeftEdu({ anchor, marking }: Annotation): boolean {
  return anchor.left !== '' && (!anchor.opensParagraph || (!!marking && hasLabels(marking)));
}
