import { hashText } from '../../ml/features/term';
import type { SegmentedParagraph } from './paragraph';

const MAX_HEADING_TOKENS = 14;
/** The vocabulary is sorted by frequency, so the subwords below this id say little about a topic. */
const FIRST_CONTENT_ID = 3000;
const HEADING_SCORE = 10;
const SENTENCE_END = /[.!?…:]\W*$/;

const SCORES = new WeakMap<SegmentedParagraph, { beforeId: number | undefined; score: number }>();

/** Scores highest before a paragraph that looks like a heading, and otherwise where the least vocabulary is shared. */
export function scoreSectionBreak(before: SegmentedParagraph | undefined, after: SegmentedParagraph): number {
  const known = SCORES.get(after);
  if (known && known.beforeId === before?.id) return known.score;
  const score = computeScore(before, after);
  if (before) SCORES.set(after, { beforeId: before.id, score });
  return score;
}

function computeScore(before: SegmentedParagraph | undefined, after: SegmentedParagraph): number {
  const { subwordIds } = after.encoded;
  // Ties are broken by content, not by position, so that an insertion moves no distant break.
  const tieBreak = ((hashText(subwordIds.slice(0, 4).join()) >>> 0) % 997) / 997;
  if (before && isHeading(before)) return tieBreak - HEADING_SCORE;
  if (isHeading(after)) return tieBreak + HEADING_SCORE;
  if (!before) return tieBreak;
  const earlierIds = new Set(before.encoded.subwordIds);
  const sharedCount = new Set(subwordIds.filter((id) => id >= FIRST_CONTENT_ID && earlierIds.has(id))).size;
  return (
    tieBreak -
    Math.min(
      HEADING_SCORE - 1,
      Math.ceil((32 * sharedCount) / Math.sqrt(earlierIds.size * subwordIds.length)),
    )
  );
}

/** Marked as one, or short and without final punctuation. */
export function isHeading({ encoded: { kind, tokens, text } }: SegmentedParagraph): boolean {
  return kind === 'heading' || (tokens.length <= MAX_HEADING_TOKENS && !SENTENCE_END.test(text.slice(-20)));
}
