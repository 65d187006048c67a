// The engine-independent half of applying the user's corrections: look-ups by offset, and precedence.
import { least } from 'd3-array';
import { foldToLetters } from '../text/normalization';
import type { ProseBlock } from '../text/prose-block';
import { findIndexAtOffset, findOverlapping, getOverlapLength, type Range } from '../text/range';
import type { BoundaryConstraint, LocatedConstraint } from './types';

/** For each constrained block, its constraints sorted by offset in the block's text. */
export type BlockConstraints = ReadonlyMap<ProseBlock, readonly LocatedConstraint[]>;

export const NO_CONSTRAINTS: BlockConstraints = new Map();

const NO_BOUNDARY: BoundaryConstraint = { startsUnit: false };
const MAX_CONNECTIVE_TOKENS = 8;

/** Maps tokens to the constraint on the boundary before them. An offset between tokens belongs to the next token. */
export function indexConstraintsByToken<Token extends Range>(
  tokens: readonly Token[],
  constraints: readonly LocatedConstraint[],
): Map<Token, BoundaryConstraint> {
  const byToken = new Map<Token, BoundaryConstraint>();
  for (const constraint of constraints) {
    for (const token of findOverlapping(tokens, constraint).slice(1)) byToken.set(token, NO_BOUNDARY);
  }
  for (const constraint of constraints) {
    const index = findIndexAtOffset(tokens, constraint.start);
    const token =
      index >= 0 && tokens[index].start === constraint.start ? tokens[index] : tokens.at(index + 1);
    if (token) byToken.set(token, constraint);
  }
  return byToken;
}

/** Returns the ranges in which no EDU starts, and therefore no sentence. */
export function getUnsplittableRanges(constraints: readonly LocatedConstraint[]): Range[] {
  return constraints.map(({ start, end, startsUnit }) => ({
    start: start + +startsUnit,
    end: Math.max(end, start + 1),
  }));
}

/** Whether the constraint has a height that may override the nesting of sentences, paragraphs and outline groups. */
export function hasGlobalHeight(
  constraint: Pick<BoundaryConstraint, 'height' | 'isHeightNested'> | undefined,
): boolean {
  return constraint?.height !== undefined && !constraint.isHeightNested;
}

/** Whether the `earlier` boundary must be below the `later` one in the tree. Undefined unless both have a height. */
export function isConstrainedBelow(
  earlier: BoundaryConstraint | undefined,
  later: BoundaryConstraint | undefined,
): boolean | undefined {
  return earlier?.height === undefined || later?.height === undefined
    ? undefined
    : earlier.height < later.height;
}

/** What decides whether two senses conflict. */
export interface SenseAnchor {
  /** Equal, by `===`, for senses between the same two arguments. */
  readonly argumentPair: unknown;
  /** The connective or, for a confirmed non-discourse usage, the rejected words. */
  readonly words: readonly Range[] | undefined;
}

/**
 * Returns the confirmed senses and the predicted ones that they do not override. Two connectives may link
 * one argument pair, as in "and then", so a confirmed connective overrides only a connective that it overlaps.
 */
export function mergeConfirmedSenses<Sense>(
  confirmed: readonly Sense[],
  predicted: readonly Sense[],
  getAnchor: (sense: Sense) => SenseAnchor,
): Sense[] {
  const confirmedAnchors = confirmed.map(getAnchor);
  const isOverridden = ({ argumentPair, words }: SenseAnchor) =>
    confirmedAnchors.some((anchor) =>
      anchor.words && words
        ? getOverlapLength(anchor.words, words) > 0
        : anchor.argumentPair === argumentPair,
    );
  return [...confirmed, ...predicted.filter((sense) => !isOverridden(getAnchor(sense)))];
}

/**
 * Finds each part of a confirmed connective's `wording` in a sentence, at the occurrence nearest to
 * `boundaryIndex`. Returns the indices in `tokenTexts` of each part that occurs.
 */
export function findWording(
  wording: string,
  tokenTexts: readonly string[],
  boundaryIndex: number,
): number[][] {
  const letters = tokenTexts.map((text) => foldToLetters(text));
  const wordIndices = [...letters.keys()].filter((index) => letters[index]);
  const ngrams = wordIndices.flatMap((_, from) =>
    Array.from({ length: MAX_CONNECTIVE_TOKENS }, (_, extra) => wordIndices.slice(from, from + extra + 1)),
  );
  return wording.split(/…|\.{3}/).flatMap((part) => {
    const expected = foldToLetters(part);
    const matches = ngrams.filter((ngram) => ngram.map((index) => letters[index]).join('') === expected);
    const nearest = least(matches, ([first]) => Math.abs(first - boundaryIndex));
    return nearest ? [nearest] : [];
  });
}
