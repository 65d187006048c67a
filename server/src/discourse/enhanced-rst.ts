// The two layers that enhanced RST (eRST) adds to a tree. Property names are also keys of JSON output.
import type { Range } from '../text/range';
import type { EduSpan } from './types';

/** Evidence in the text for a relation. */
export interface RstSignal {
  /** Such as `dm` or `syntactic`. */
  readonly type: string;
  /** Such as `dm` or `relative_clause`. */
  readonly subtype: string;
  /** In text order. Empty for a signal without tokens, such as layout. */
  readonly ranges: readonly Range[];
  /** rstWeb's `status` attribute, such as `gold`. */
  readonly status?: string;
}

/** A signal of the primary relation at `boundary`. */
export interface RelationSignal extends RstSignal {
  readonly boundary: number;
  /** A file attached it to the nucleus or the first member, instead of the satellite or the later member. */
  readonly onNucleus?: boolean;
}

/** A relation outside the primary tree. `source` and `target` identify the edge, and are normally nodes of the tree. */
export interface SecondaryEdge {
  readonly source: EduSpan;
  readonly target: EduSpan;
  readonly relation: string;
  readonly signals: readonly RstSignal[];
}

export interface EnhancedLayers {
  /** In boundary order. */
  readonly signals?: readonly RelationSignal[];
  readonly secondaryEdges?: readonly SecondaryEdge[];
}

/** Replaces all signals of the primary relation at `boundary`. */
export interface SignalsCorrection {
  readonly kind: 'signals';
  readonly boundary: number;
  readonly signals: readonly RstSignal[];
}

/** Adds or replaces the edge from `source` to `target`; removes it if `relation` is null. */
export interface EdgeCorrection extends Omit<SecondaryEdge, 'relation'> {
  readonly kind: 'edge';
  readonly relation: string | null;
}

/** The type and subtype of a connective: `dm` on a primary relation, and `orphan` on a secondary edge. */
export const CONNECTIVE_SIGNAL_TYPES = { primary: 'dm', secondary: 'orphan' } as const;

/** The subtypes of each signal type in GUM. They apply if a file declares none. */
export const DEFAULT_SIGNAL_TYPES: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    dm: 'dm',
    graphical: 'colon dash items_in_sequence layout parentheses question_mark quotation_marks semicolon',
    lexical: 'alternate_expression indicative_phrase indicative_word',
    morphological: 'mood tense',
    numerical: 'same_count',
    orphan: 'orphan',
    reference: 'comparative_reference demonstrative_reference personal_reference propositional_reference',
    semantic: 'antonymy attribution_source lexical_chain meronymy negation repetition synonymy',
    syntactic:
      'infinitival_clause interrupted_matrix_clause modified_head nominal_modifier parallel_syntactic_construction past_participial_clause present_participial_clause relative_clause reported_speech subject_auxiliary_inversion',
    unsure: 'unsure',
  }).map(([type, subtypes]) => [type, subtypes.split(' ')]),
);

export function isConnectiveSignal({ type }: Pick<RstSignal, 'type'>): boolean {
  return type === CONNECTIVE_SIGNAL_TYPES.primary || type === CONNECTIVE_SIGNAL_TYPES.secondary;
}

/** Returns the signals of the primary relations and of the secondary edges. */
export function listAllSignals({ signals = [], secondaryEdges = [] }: EnhancedLayers): RstSignal[] {
  return [...signals, ...secondaryEdges.flatMap((edge) => edge.signals)];
}

/** Returns the layers that are present, with `mapRange` applied to the range of each signal. */
export function mapSignalRanges(
  { signals, secondaryEdges }: EnhancedLayers,
  mapRange: (range: Range) => Range,
): EnhancedLayers {
  const mapSignal = <Signal extends RstSignal>(signal: Signal) => ({
    ...signal,
    ranges: signal.ranges.map(mapRange),
  });
  return {
    ...(signals && { signals: signals.map(mapSignal) }),
    ...(secondaryEdges && {
      secondaryEdges: secondaryEdges.map((edge) => ({ ...edge, signals: edge.signals.map(mapSignal) })),
    }),
  };
}
