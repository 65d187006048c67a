// Labels two spans without their document, from their sentences with the spans marked.
import { range } from 'd3-array';
import type { PairTask } from '../../discourse/engine';
import type { LabelDistribution } from '../../discourse/ranking';
import type { ExcerptPair } from '../../discourse/types';
import { getOverlapLength, type Range, shiftRange } from '../../text/range';
import { encodeSubwords } from './encoder';
import type { InferenceContext } from './inference';
import { SCHEMES, VECTOR_WIDTH } from './model';
import { getSubwordIndex, tokenizeText } from './subwords';
import { concatenateTensors, getRows } from './tensors';

const [LEFT, RIGHT] = [1, 2];
const MAX_SUBWORDS = 200;
/** A longer input keeps the subwords nearest to this offset in either span. */
const CROP_CENTER = 25;
/** More skipped tokens than this between the sentences are marked as a paragraph break. */
const MAX_UNMARKED_GAP = 2;

export async function classifyPair(
  context: InferenceContext,
  pair: ExcerptPair,
  { task, byClass }: PairTask,
): Promise<LabelDistribution> {
  const { backend, scheme } = context;
  const { left, right, sameSentence, tokensBetweenSentences, leftIsSatellite } = pair;
  const rightOffset = sameSentence ? 0 : left.sentence.length + 1;
  const text = sameSentence ? left.sentence : `${left.sentence} ${right.sentence}`;
  const rightRanges = right.ranges.map((own) => shiftRange(own, rightOffset));
  const tokenized = await tokenizeText(backend, text, true);
  const firstAfterGap =
    !sameSentence && tokensBetweenSentences > MAX_UNMARKED_GAP
      ? tokenized.tokens.find(({ start }) => start >= rightOffset)
      : undefined;
  const all = tokenized.tokens.flatMap((token, index) => {
    const isIn = (ranges: readonly Range[]) => getOverlapLength([token], ranges) > 0;
    const side = isIn(rightRanges) ? RIGHT : isIn(left.ranges) ? LEFT : 0;
    return range(token.subwordIndex, getSubwordIndex(tokenized, index + 1)).map((subwordIndex) => ({
      id: tokenized.subwordIds[subwordIndex],
      side,
      isBreak: subwordIndex === 0 || subwordIndex === firstAfterGap?.subwordIndex,
    }));
  });
  const subwords = cropSubwords(all);
  // Outside GUM, a PDTB corpus's direction is only the order of its arguments.
  const direction = task === 'senses' || leftIsSatellite === undefined ? 0 : 1 + +leftIsSatellite;
  const vectors = await encodeSubwords(context, {
    ids: subwords.map(({ id }) => id),
    breaks: subwords.map(({ isBreak }) => +isBreak),
    roles: subwords.map(({ side }) => side && side + 2 * direction),
  });
  const spans = [LEFT, RIGHT].map((side) => {
    const indices = [...subwords.keys()].filter((index) => subwords[index].side === side);
    // One span can lie wholly inside the other.
    return indices.length > 0 ? indices : [side === LEFT ? 0 : subwords.length - 1];
  });
  const between = text.slice(left.ranges.at(-1)?.end, rightRanges.at(0)?.start);
  const { labels } = await backend.runGraph('pair', {
    vectors: concatenateTensors(
      Int8Array,
      spans.flat().map((index) => getRows(vectors, VECTOR_WIDTH, index)),
    ),
    counts: Int32Array.from(spans, ({ length }) => length),
    distance: Int32Array.of(
      (between.match(/\S+/g)?.length ?? 0) + (sameSentence ? 0 : tokensBetweenSentences),
    ),
    task: Int32Array.of(task === 'senses' ? SCHEMES.pdtb : scheme.id),
  });
  const projection =
    task === 'senses' ? scheme.pairSenseClasses : byClass ? scheme.pairRelationClasses : scheme.pairRelations;
  return projection.project(labels, 0);
}

function cropSubwords<Subword extends { side: number }>(subwords: readonly Subword[]): readonly Subword[] {
  if (subwords.length <= MAX_SUBWORDS) return subwords;
  const centers = [LEFT, RIGHT].map(
    (side) => subwords.findIndex((subword) => subword.side === side) + CROP_CENTER,
  );
  const getDistance = (index: number) => Math.min(...centers.map((center) => Math.abs(index - center)));
  return [...subwords.keys()]
    .sort((a, b) => getDistance(a) - getDistance(b))
    .slice(0, MAX_SUBWORDS)
    .sort((a, b) => a - b)
    .map((index) => subwords[index]);
}
