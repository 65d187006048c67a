// Turns the `arguments` graph's role of each EDU into the two arguments of a sense.
import { greatest, range } from 'd3-array';
import type { AnalyzedSense } from '../../discourse/analysis';
import { argmax } from '../../ml/classifier';
import type { Range } from '../../text/range';
import { ARGUMENT_WINDOW } from './model';
import type { SegmentedEdu, TokenInterval } from './paragraph';
import { getRows } from './tensors';

/** The columns of `roles`. Column 0 is an EDU in neither argument. */
const [ARG1, ARG2, ROLE_COUNT] = [1, 2, 3];
export const ROLE_SCORES_PER_ANCHOR = ARGUMENT_WINDOW * ROLE_COUNT;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** The EDU that has a connective or, without one, that starts the later argument. */
export interface SenseAnchorRow {
  readonly row: number;
  /** Token intervals in the anchor's paragraph. */
  readonly connective: readonly TokenInterval[];
  /** The anchor's part of the graph's output. */
  readonly roleScores: Float32Array;
}

export type SenseArguments = Pick<
  AnalyzedSense,
  'eduIndex' | 'arg1' | 'arg2' | 'isInsideEdu' | 'previousBlockArgument'
>;

/**
 * Both arguments lie in the anchor's paragraph, or one lies wholly in the paragraph before. Returns undefined if
 * there is no text for a second argument.
 */
export function decodeArguments(
  sequence: readonly SegmentedEdu[],
  anchor: SenseAnchorRow,
): SenseArguments | undefined {
  const { row: anchorRow, connective, roleScores } = anchor;
  const edu = sequence[anchorRow];
  const windowStart = anchorRow - ARGUMENT_WINDOW / 2;
  const getScores = (row: number) => getRows(roleScores, ROLE_COUNT, row - windowStart);
  const paragraphStart = anchorRow - edu.index;
  const previousStart = paragraphStart > 0 ? paragraphStart - 1 - sequence[paragraphStart - 1].index : 0;
  const rows = range(
    Math.max(0, windowStart, previousStart),
    Math.min(windowStart + ARGUMENT_WINDOW, paragraphStart + edu.paragraph.edus.length),
  ).filter((row) => row !== anchorRow);

  const hasConnective = connective.length > 0;
  const ownRole = hasConnective || getScores(anchorRow)[ARG2] >= getScores(anchorRow)[ARG1] ? ARG2 : ARG1;
  const otherRole = ownRole === ARG2 ? ARG1 : ARG2;
  // Without a connective, the anchor is the boundary between the arguments.
  const otherCandidates = rows.filter(
    (row) => hasConnective || (row < anchorRow && (edu.index === 0 || row >= paragraphStart)),
  );
  const ownCandidates = rows.filter((row) => row >= (hasConnective ? paragraphStart : anchorRow));
  let other = otherCandidates.filter((row) => argmax(getScores(row)) === otherRole);
  if (other.length === 0) {
    const inside = hasConnective && splitAtConnective(edu, connective);
    if (inside) return inside;
    const best = greatest(otherCandidates, (row) => getScores(row)[otherRole]);
    if (best === undefined) return undefined;
    other = [best];
  }
  if (other.some((row) => row >= paragraphStart)) other = other.filter((row) => row >= paragraphStart);
  const own = [
    anchorRow,
    ...ownCandidates.filter((row) => argmax(getScores(row)) === ownRole && !other.includes(row)),
  ].sort((a, b) => a - b);

  const lastBefore = other.findLast((row) => row < anchorRow);
  const boundaryRow =
    lastBefore === undefined ? other[0] : (own.find((row) => row > lastBefore) ?? anchorRow);
  const isInPreviousBlock = other[0] < paragraphStart;
  const ownRanges = toRanges(
    own.map((row) => sequence[row]),
    connective,
  );
  const otherRanges = toRanges(
    other.map((row) => sequence[row]),
    isInPreviousBlock ? [] : connective,
  );
  return {
    eduIndex: sequence[boundaryRow].index,
    arg1: ownRole === ARG1 ? ownRanges : otherRanges,
    arg2: ownRole === ARG1 ? otherRanges : ownRanges,
    isInsideEdu: false,
    previousBlockArgument: isInPreviousBlock ? (otherRole === ARG1 ? 'arg1' : 'arg2') : undefined,
  };
}

/** Returns undefined unless the EDU has a word on each side of the connective. */
function splitAtConnective(
  edu: SegmentedEdu,
  connective: readonly TokenInterval[],
): SenseArguments | undefined {
  const { start, end } = connective[connective.length - 1];
  const [arg1, arg2] = [
    { ...edu, end: start },
    { ...edu, start: end },
  ];
  if (!hasWord(arg1, range(arg1.start, arg1.end)) || !hasWord(arg2, range(arg2.start, arg2.end))) {
    return undefined;
  }
  const [first, second] = [arg1, arg2].map((part) => toRanges([part], connective));
  return {
    eduIndex: edu.index,
    arg1: first,
    arg2: second,
    isInsideEdu: true,
    previousBlockArgument: undefined,
  };
}

function getTokenText({ paragraph }: SegmentedEdu, tokenIndex: number): string {
  const { text, tokens } = paragraph.encoded;
  return text.slice(tokens[tokenIndex].start, tokens[tokenIndex].end);
}

function hasWord(edu: SegmentedEdu, tokenIndices: readonly number[]): boolean {
  return tokenIndices.some((index) => WORD_CHARACTER.test(getTokenText(edu, index)));
}

/** Returns the text ranges of `edus`, which are of one paragraph, without the `connective` unless no word would remain. */
function toRanges(edus: readonly SegmentedEdu[], connective: readonly TokenInterval[]): Range[] {
  const all = edus.flatMap(({ start, end }) => range(start, end));
  const rest = all.filter((index) => !connective.some(({ start, end }) => start <= index && index < end));
  // The comma of "However," belongs to neither argument.
  if (rest.length > 0 && rest[0] !== all[0] && getTokenText(edus[0], rest[0]) === ',') rest.shift();
  const indices = hasWord(edus[0], rest) ? rest : all;
  const { tokens } = edus[0].paragraph.encoded;
  const ranges: { start: number; end: number }[] = [];
  indices.forEach((index, position) => {
    const { start, end } = tokens[index];
    if (position > 0 && indices[position - 1] === index - 1) ranges[ranges.length - 1].end = end;
    else ranges.push({ start, end });
  });
  return ranges;
}
