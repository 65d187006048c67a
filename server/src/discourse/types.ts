// Property names here are also keys of JSON output and of stored training documents.
import type { Range } from '../text/range';
import type { EnhancedLayers } from './enhanced-rst';

/** Which of a relation's two spans is a nucleus (N) and which a satellite (S). */
export const NUCLEARITIES = ['NS', 'SN', 'NN'] as const;
export type Nuclearity = (typeof NUCLEARITIES)[number];

/** `structure` is the EDUs with their tree, and `senses` the connectives with their senses. */
export type AnalysisLayer = 'structure' | 'senses';

/** The indices of a span's first and last EDU. */
export type EduSpan = readonly [first: number, last: number];

export interface RstLabel {
  readonly nuclearity: Nuclearity;
  readonly relation: string;
}

/** One node of a binary RST tree. Each boundary between two EDUs is the split point of exactly one node. */
export interface RstRelation extends RstLabel {
  /** The index of the EDU that starts at the boundary. */
  readonly boundary: number;
  readonly left: EduSpan;
  readonly right: EduSpan;
  /** The right span is the remainder of the same multinuclear node, which has more than two members. */
  readonly continuesNode?: boolean;
}

export const SENSE_TYPES = [
  'Explicit',
  'Implicit',
  'AltLex',
  'AltLexC',
  'EntRel',
  'Hypophora',
  'NoRel',
] as const;
export type SenseType = (typeof SENSE_TYPES)[number];
export const SENSELESS_TYPES: ReadonlySet<string> = new Set(['EntRel', 'Hypophora', 'NoRel']);

/** A PDTB-style relation. The arguments exclude the connective. */
export interface PdtbRelation {
  readonly type: SenseType;
  /** Null for the `SENSELESS_TYPES`. */
  readonly sense: string | null;
  readonly connective: readonly Range[];
  /** For an implicit relation, a connective that could be inserted. */
  readonly implicitConnective?: string;
  readonly arg1: readonly Range[];
  readonly arg2: readonly Range[];
}

/** A sense that the user confirmed at a boundary. The engine chooses its arguments. */
export interface SenseConstraint extends Pick<PdtbRelation, 'type' | 'sense'> {
  /**
   * The connective's words, with … for a gap. With `Implicit` it is the inserted connective, and with `NoRel`
   * a non-discourse usage.
   */
  readonly wording?: string;
}

/** What the user confirmed at one boundary. The model decides whatever is absent. */
export interface BoundaryConstraint {
  readonly startsUnit: boolean;
  /** Of two boundaries, the one with the smaller height is lower in the tree; of equal ones, the later. */
  readonly height?: number;
  /**
   * `height` is from a version 1 `.lens` file: it orders only the boundaries of its own sentence, paragraph or outline
   * group. Ignored unless every height of the document has it.
   */
  readonly isHeightNested?: boolean;
  readonly label?: RstLabel;
  readonly senses?: readonly SenseConstraint[];
}

/** A constraint on the boundary at `start`. No EDU starts inside the range, which may be empty. */
export interface LocatedConstraint extends BoundaryConstraint, Range {}

/**
 * What a file contains beyond the annotation layers, so that the writer of its format can reproduce it. Each format
 * adds its own property by module augmentation. It is dropped when documents are merged, and is never stored.
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface FormatData {}

/** A text with any subset of the annotation layers. Gold and predicted documents share this type. */
export interface AnnotatedDocument extends EnhancedLayers {
  readonly name: string;
  readonly text: string;
  /** The text has a space between all tokens and no paragraph breaks. */
  readonly tokenised?: boolean;
  /** The EDUs. */
  readonly units?: readonly Range[];
  /** In boundary order. A gold tree may lack some boundaries. */
  readonly relations?: readonly RstRelation[];
  readonly senses?: readonly PdtbRelation[];
  /** For corpora that mark connectives without senses. Each part of a paired connective is one range. */
  readonly connectives?: readonly Range[];
  /** The user's constraints. If present, only they are gold, and the other layers are derived from them. */
  readonly confirmations?: readonly LocatedConstraint[];
  /** The layers are a model's predictions, except the elements marked `confirmed`. */
  readonly predicted?: true;
  /** The language code, if the file states it. */
  readonly language?: string;
  readonly genre?: string;
  readonly formatData?: FormatData;
}

export interface PredictedRelation extends RstRelation {
  /** One of DISRPT's 17 classes or `same-unit`; null if the relation has none. */
  readonly class: string | null;
  /** The probability that the boundary exists and its coarse relation is correct. */
  readonly confidence: number;
  readonly confirmed?: true;
}

export interface PredictedSense extends PdtbRelation {
  readonly boundary: number;
  /** The probability that the relation exists and its sense is correct. */
  readonly confidence: number;
  readonly confirmed?: true;
}

/** An analysis with document offsets and EDU indices, as `analyze --format json` prints it. */
export interface FlatAnalysis {
  readonly units: readonly Range[];
  readonly relations: readonly PredictedRelation[];
  readonly senses: readonly PredictedSense[];
}

export interface LabelProbability<Label = string> {
  readonly label: Label;
  readonly probability: number;
}

/** Ranges of a sentence, as corpora of labelled pairs give them. */
export interface SentenceExcerpt {
  /** Tokenised. */
  readonly sentence: string;
  readonly ranges: readonly Range[];
}

/** Two EDUs or arguments in text order, without their document. */
export interface ExcerptPair {
  readonly left: SentenceExcerpt;
  readonly right: SentenceExcerpt;
  readonly sameSentence: boolean;
  readonly tokensBetweenSentences: number;
  /** Undefined if the corpus gives no direction. */
  readonly leftIsSatellite: boolean | undefined;
}

export interface LabelledPair {
  /** The name of the source document. Pairs of one document are held out together. */
  readonly document: string;
  readonly pair: ExcerptPair;
  readonly label: string;
  /** The corpus's fine-grained label, if `label` is a DISRPT class. */
  readonly ownLabel?: string;
  readonly nuclearity?: Nuclearity;
  /** The sense's type, if the corpus states it. */
  readonly type?: SenseType;
}

/** Labelled pairs without context, as in a DISRPT `.rels` file or a spreadsheet. */
export interface PairSet {
  readonly task: 'relations' | 'senses';
  /** The labels are DISRPT classes instead of the corpus's own inventory. */
  readonly byClass: boolean;
  readonly rows: readonly LabelledPair[];
  readonly formatData?: FormatData;
}
