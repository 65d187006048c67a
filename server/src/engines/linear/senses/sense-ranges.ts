import type { PdtbRelation } from '../../../discourse/types';
import type { Range } from '../../../text/range';
import { getTokenRanges, isWord, type TokenSpan } from '../token-span';
import type { SentenceSense } from './sense-parser';

type UnscoredSense = Pick<
  SentenceSense,
  'argumentPair' | 'connective' | 'type' | 'sense' | 'implicitConnective'
>;

/** In PDTB, Arg2 is the argument with the connective or the subordinate clause, and otherwise the second. */
export function isArg2Left({ connective, argumentPair, sense }: UnscoredSense): boolean {
  if (connective) return argumentPair.left.has(connective.anchor.tokens[0]);
  return argumentPair.relation?.label.nuclearity === 'SN' && /Arg2-as-(?:goal|manner|cond)/.test(sense ?? '');
}

/** Converts a sense's tokens to ranges, shifted by the offset of the block that contains each span. */
export function getSenseRanges(unscored: UnscoredSense, leftOffset = 0, rightOffset = 0): PdtbRelation {
  const { argumentPair, connective, type, sense, implicitConnective } = unscored;
  const getArgumentRanges = ({ tokens }: TokenSpan, offset: number): Range[] => {
    const remaining = tokens.filter((token) => !connective?.tokens.includes(token));
    // The comma of "However," belongs to neither argument.
    if (connective && remaining.at(0)?.lexeme.word.text === ',') remaining.shift();
    return getTokenRanges(remaining.some(isWord) ? remaining : tokens, offset);
  };
  const spans = [
    getArgumentRanges(argumentPair.left, leftOffset),
    getArgumentRanges(argumentPair.right, rightOffset),
  ];
  const [arg1, arg2] = isArg2Left(unscored) ? spans.reverse() : spans;
  return {
    type,
    sense,
    connective: connective ? getTokenRanges(connective.tokens, rightOffset) : [],
    ...(implicitConnective && { implicitConnective }),
    arg1,
    arg2,
  };
}
