// A `.rels` row quotes the sentences of its units, but tree and sense files do not mark sentences.
import type { AnnotatedDocument } from '../../discourse/types';
import { findIndexAtOffset, type Range } from '../../text/range';
import { containsParagraphBreak } from '../rst/segments';
import { endsWithTerminator } from '../tokens';

/** Each row repeats its sentences, so text without punctuation is split to keep the output size linear. */
const MAX_SENTENCE_TOKENS = 300;
const HEADING_RELATION = 'organization-heading';
const SENTENCE_CONTINUATION_PATTERN = /[\p{Ll},;:.!?”’)\]]/u;

/** Infers sentences from punctuation, paragraph breaks and headings. If there are EDUs, none is split. */
export function findSentenceRanges(
  { text, units = [], relations = [] }: AnnotatedDocument,
  tokens: readonly Range[],
): Range[] {
  const headingEdges = new Set(
    relations.flatMap(({ relation, nuclearity, left, right }) =>
      relation === HEADING_RELATION && nuclearity === 'SN'
        ? [units[left[0]].start, units[right[0]].start]
        : [],
    ),
  );
  const isInsideEdu = (offset: number) => {
    const eduIndex = findIndexAtOffset(units, offset - 1);
    return eduIndex >= 0 && offset < units[eduIndex].end;
  };
  const sentences: Range[] = [];
  let firstIndex = 0;
  tokens.forEach(({ end }, index) => {
    const nextStart = tokens.at(index + 1)?.start;
    const isSentenceEnd =
      nextStart === undefined ||
      index - firstIndex >= MAX_SENTENCE_TOKENS ||
      headingEdges.has(nextStart) ||
      containsParagraphBreak(text.slice(end, nextStart)) ||
      (nextStart > end &&
        endsWithTerminator(text.slice(tokens[firstIndex].start, end)) &&
        !SENTENCE_CONTINUATION_PATTERN.test(text[nextStart]) &&
        !isInsideEdu(nextStart));
    if (!isSentenceEnd) return;
    sentences.push({ start: tokens[firstIndex].start, end });
    firstIndex = index + 1;
  });
  return sentences;
}
