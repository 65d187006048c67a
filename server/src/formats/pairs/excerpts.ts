import type { ExcerptPair, SentenceExcerpt } from '../../discourse/types';
import { getCoveringRange, quoteRanges } from '../../text/range';
import { endsWithTerminator } from '../tokens';

type Excerpts = Pick<ExcerptPair, 'left' | 'right' | 'sameSentence'>;

/** Marks the gap in a discontinuous text, as DISRPT and the CSV writer do. */
const GAP_PATTERN = / (?:<\*>|…) /;

/** Places each text in its sentence. A sentence that is empty or does not contain its text is ignored. */
export function createExcerpts(
  left: string,
  right: string,
  leftSentence: string,
  rightSentence: string,
): Excerpts {
  const leftExcerpt = findExcerpt(left, leftSentence);
  if (leftSentence !== rightSentence) {
    const rightExcerpt = findExcerpt(right, rightSentence);
    return leftExcerpt || rightExcerpt
      ? {
          left: leftExcerpt ?? createFullExcerpt(left),
          right: rightExcerpt ?? createFullExcerpt(right),
          sameSentence: false,
        }
      : createContextFreeExcerpts(left, right);
  }
  const rightExcerpt =
    leftExcerpt &&
    (findExcerpt(right, rightSentence, leftExcerpt.ranges[0].end) ?? findExcerpt(right, rightSentence));
  if (!leftExcerpt || !rightExcerpt) return createContextFreeExcerpts(left, right);
  // A shared context may be a whole paragraph.
  const spansSentences = endsWithTerminator(
    leftSentence.slice(0, getCoveringRange(rightExcerpt.ranges).start),
  );
  return spansSentences
    ? createContextFreeExcerpts(left, right)
    : { left: leftExcerpt, right: rightExcerpt, sameSentence: true };
}

/** Whether the sentences of a pair contain more than its two texts. */
export function hasSentenceContext({ left, right }: Excerpts): boolean {
  const [leftText, rightText] = [left, right].map(({ sentence, ranges }) => quoteRanges(sentence, ranges));
  const contextFree = createContextFreeExcerpts(leftText, rightText);
  return (
    left.sentence.length > contextFree.left.sentence.length ||
    right.sentence.length > contextFree.right.sentence.length
  );
}

function findExcerpt(text: string, sentence: string, searchStart = 0): SentenceExcerpt | undefined {
  const ranges = [];
  for (const part of sentence.includes(text) ? [text] : text.split(GAP_PATTERN)) {
    const start: number = sentence.indexOf(part, ranges.at(-1)?.end ?? searchStart);
    if (start < 0 || !part) return undefined;
    ranges.push({ start, end: start + part.length });
  }
  return { sentence, ranges };
}

function createFullExcerpt(text: string): SentenceExcerpt {
  return { sentence: text, ranges: [{ start: 0, end: text.length }] };
}

function createContextFreeExcerpts(left: string, right: string): Excerpts {
  if (endsWithTerminator(left)) {
    return { left: createFullExcerpt(left), right: createFullExcerpt(right), sameSentence: false };
  }
  const sentence = `${left} ${right}`;
  return {
    left: { sentence, ranges: [{ start: 0, end: left.length }] },
    right: { sentence, ranges: [{ start: left.length + 1, end: sentence.length }] },
    sameSentence: true,
  };
}
