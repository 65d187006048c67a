// Property names here are also keys of `evaluate --format json`.
import type { AnnotatedDocument, LabelledPair, PairSet, SentenceExcerpt } from '../discourse/types';
import { collapseWhitespace } from '../formats/lines';
import { quoteRanges } from '../text/range';

/** A difference between gold and prediction in a document. */
export interface Mismatch {
  readonly layer: 'unit' | 'connective' | 'relation' | 'sense';
  /** In the document's text. */
  readonly offset: number;
  /** Null for a boundary or connective that only the prediction has. */
  readonly gold: string | null;
  /** Null for a boundary or connective that the model missed. */
  readonly predicted: string | null;
  readonly confidence?: number;
}

export interface PredictionError extends Omit<Mismatch, 'layer' | 'offset'> {
  readonly document: string;
  readonly layer: Mismatch['layer'] | 'pair-relation' | 'pair-sense';
  /** Absent for a pair. */
  readonly offset?: number;
  /** The text before and after `offset`, or the two parts of a pair. */
  readonly left: string;
  readonly right: string;
}

const CONTEXT_LENGTH = 60;

export function describeMismatch({ name, text }: AnnotatedDocument, mismatch: Mismatch): PredictionError {
  const { offset } = mismatch;
  const before = text.slice(Math.max(0, offset - CONTEXT_LENGTH), offset);
  const after = text.slice(offset, offset + CONTEXT_LENGTH);
  // A word at the far end may be cut.
  const left = offset > CONTEXT_LENGTH ? before.replace(/^\S*\s/, '') : before;
  const right = offset + CONTEXT_LENGTH < text.length ? after.replace(/\s\S*$/, '') : after;
  return {
    document: name,
    ...mismatch,
    left: collapseWhitespace(left).toWellFormed(),
    right: collapseWhitespace(right).toWellFormed(),
  };
}

export function describePairError(
  { document, pair }: LabelledPair,
  task: PairSet['task'],
  labels: Pick<Mismatch, 'gold' | 'predicted'>,
): PredictionError {
  const quoteExcerpt = ({ sentence, ranges }: SentenceExcerpt) => quoteRanges(sentence, ranges);
  const layer = task === 'senses' ? 'pair-sense' : 'pair-relation';
  return { document, layer, ...labels, left: quoteExcerpt(pair.left), right: quoteExcerpt(pair.right) };
}
