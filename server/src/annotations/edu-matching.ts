// Decides whether an annotation's two EDUs are still recognisable in a window of words, and where their boundary is.
import { LINE_MARKS } from '../formats/lens/line';
import type { Range } from '../text/range';
import { type Annotation, type BoundaryAnchor, dependsOnLeftEdu } from './annotation';
import type { BlockWord, DocumentWords } from './document-words';
import { isPunctuationWord, isTerminatorWord, type KeyedWord, matchWords, splitKeyedWords } from './words';

/** An EDU is recognisable while it keeps this fraction of its words. */
const MIN_RETAINED_FRACTION = 0.5;

/** A range of a block's prose. */
export interface BlockRange extends Range {
  readonly blockIndex: number;
}

/** The boundary is at `right.start`. */
export interface EduMatch {
  readonly left?: BlockRange;
  readonly right: BlockRange;
}

/** How many words beside a boundary are searched for an EDU whose extent is unknown. */
export const getSearchSize = (eduWords: readonly KeyedWord[]): number => Math.ceil(1.5 * eduWords.length) + 6;

const wordCache = new WeakMap<BoundaryAnchor, { left: KeyedWord[]; right: KeyedWord[] }>();

export function getAnchorWords(anchor: BoundaryAnchor): { left: KeyedWord[]; right: KeyedWord[] } {
  const words = wordCache.get(anchor) ?? {
    left: splitKeyedWords(anchor.left),
    right: splitKeyedWords(anchor.right),
  };
  wordCache.set(anchor, words);
  return words;
}

/** Whether enough words of `eduWords` satisfy `isRetained`. Punctuation counts only in an EDU without words. */
export function isRecognizable(
  eduWords: readonly KeyedWord[],
  isRetained: (index: number) => boolean,
): boolean {
  const wordIndexes = [...eduWords.keys()].filter((index) => !isPunctuationWord(eduWords[index]));
  const indexes = wordIndexes.length > 0 ? wordIndexes : [...eduWords.keys()];
  return indexes.length > 0 && indexes.filter(isRetained).length >= MIN_RETAINED_FRACTION * indexes.length;
}

/** The retained words of an EDU, in the order of `window`, and how many are missing before and after them. */
function matchEdu(eduWords: readonly KeyedWord[], window: readonly BlockWord[]) {
  const pairs = new Map(matchWords(eduWords, window));
  if (!isRecognizable(eduWords, (index) => pairs.has(index))) return undefined;
  const retainedIndexes = [...pairs.keys()];
  return {
    words: [...pairs.values()].map((index) => window[index]),
    missingBefore: retainedIndexes[0],
    missingAfter: eduWords.length - 1 - retainedIndexes[retainedIndexes.length - 1],
  };
}

/** `leftWindow` and `rightWindow` contain the words before and after the approximate boundary. */
export function matchEdus(
  annotation: Annotation,
  document: DocumentWords,
  leftWindow: readonly BlockWord[],
  rightWindow: readonly BlockWord[],
): EduMatch | undefined {
  const { anchor, marking } = annotation;
  const anchorWords = getAnchorWords(anchor);
  const right = matchEdu(anchorWords.right, rightWindow);
  // Reversed, so that the words nearest to the boundary are preferred.
  const left = matchEdu(anchorWords.left.toReversed(), leftWindow.toReversed());
  if (!right || (!left && dependsOnLeftEdu(annotation))) return undefined;

  const [{ blockIndex, wordIndex: firstRetained }] = right.words;
  const words = document.getWords(blockIndex);
  const gapStart = left?.words[0].blockIndex === blockIndex ? left.words[0].wordIndex + 1 : 0;
  const boundary = findBoundary(anchor, words, gapStart, firstRetained, right.missingBefore);
  if (boundary === 0 && (marking?.mark === LINE_MARKS.joined || (blockIndex === 0 && marking?.label))) {
    return undefined;
  }

  const lastRetained = right.words.findLast((word) => word.blockIndex === blockIndex) ?? right.words[0];
  const { end } = words[extendEdu(words, lastRetained.wordIndex, 1, right.missingAfter)];
  const rightRange = { blockIndex, start: words[boundary].start, end };
  if (!left) return { right: rightRange };
  const [leftLast] = left.words;
  const leftWords = document.getWords(leftLast.blockIndex);
  const leftFirst = left.words.findLast((word) => word.blockIndex === leftLast.blockIndex) ?? leftLast;
  const { start } = leftWords[extendEdu(leftWords, leftFirst.wordIndex, -1, left.missingAfter)];
  return { left: { blockIndex: leftLast.blockIndex, start, end: leftLast.end }, right: rightRange };
}

/** Includes up to `count` words that replaced missing ones, within the sentence. Returns the outermost index. */
function extendEdu(words: readonly KeyedWord[], from: number, step: 1 | -1, count: number): number {
  let index = from;
  while (Math.abs(index - from) < count && index + step in words) {
    if (isTerminatorWord(words[Math.min(index, index + step)])) break;
    index += step;
  }
  return index;
}

/**
 * Chooses the boundary among the new words between the EDUs, from `gapStart` to `firstRetained`. One that followed
 * punctuation still does, so a word that is typed at the start of a sentence joins that sentence.
 */
function findBoundary(
  anchor: BoundaryAnchor,
  words: readonly KeyedWord[],
  gapStart: number,
  firstRetained: number,
  missingCount: number,
): number {
  const { left } = getAnchorWords(anchor);
  const trailingMarks = left.slice(left.findLastIndex((word) => !isPunctuationWord(word)) + 1);
  const opensSentence = anchor.opensParagraph || trailingMarks.some(isTerminatorWord);
  const byCount = Math.max(gapStart, firstRetained - missingCount);
  const earliest = opensSentence || trailingMarks.length > 0 ? gapStart : byCount;
  const isDelimiter = opensSentence ? isTerminatorWord : isPunctuationWord;
  let index = firstRetained;
  while (index >= earliest && index > 0 && !isDelimiter(words[index - 1])) index--;
  if (index < earliest) index = byCount;
  // A closing mark stays with the word that it touches.
  const isClosingMark = () =>
    index > 0 && isPunctuationWord(words[index]) && words[index - 1].end === words[index].start;
  while (index < firstRetained && isClosingMark()) index++;
  return includeOpeningMarks(words, gapStart, index);
}

/** Moves `boundary` before new punctuation that opens its word, such as a quotation mark, or that opens the block. */
function includeOpeningMarks(words: readonly KeyedWord[], gapStart: number, boundary: number): number {
  const touchesPrevious = (index: number) => index > 0 && words[index - 1].end === words[index].start;
  let result = boundary;
  for (let index = boundary - 1; index >= gapStart && isPunctuationWord(words[index]); index--) {
    if (index === 0) return 0;
    if (touchesPrevious(index + 1) && result === index + 1) result = index;
  }
  return touchesPrevious(result) ? boundary : result;
}
