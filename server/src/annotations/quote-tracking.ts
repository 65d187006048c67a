// Keeps the quoted words of signals on the same words when their EDU is edited.
import { isQuoteLink, type Link } from '../formats/lens/links';
import { createQuote, locateQuote } from '../formats/lens/quotes';
import type { ProseBlock } from '../text/prose-block';
import { findIndexAtOffset, findOverlapping } from '../text/range';
import { getAnchorWords } from './edu-matching';
import type { AttachedAnnotation } from './lens-file';
import { matchWords, splitKeyedWords } from './words';

/**
 * A stored quote refers to the text of its anchor. Returns `item` with quotes that refer to the current text, and
 * without those whose words were all deleted.
 */
export function updateQuotes(item: AttachedAnnotation, blocks: readonly ProseBlock[]): AttachedAnnotation {
  const { annotation, marking, right } = item;
  if (!marking.links?.some(isQuoteLink)) return item;
  const { anchor } = annotation;
  const text = blocks[right.blockIndex].text.slice(right.start);
  if (text.startsWith(anchor.right)) return item;

  const anchorWords = getAnchorWords(anchor).right;
  const words = splitKeyedWords(text.slice(0, right.end - right.start));
  const wordIndexes = new Map(matchWords(anchorWords, words));
  const updateLink = (link: Link): Link | [] => {
    const quoted = isQuoteLink(link) && locateQuote(anchor.right, 0, link);
    if (!quoted) return link;
    const retained = findOverlapping(anchorWords, quoted).flatMap((word) => {
      const index = wordIndexes.get(findIndexAtOffset(anchorWords, word.start));
      if (index === undefined) return [];
      // A quote of `letters` omits as many characters of the word as before.
      const start = words[index].start + Math.max(0, quoted.start - word.start);
      const end = words[index].end - Math.max(0, word.end - quoted.end);
      return start < end ? { start, end } : [];
    });
    const [first, last] = [retained.at(0), retained.at(-1)];
    return first && last ? createQuote(link.id, text, 0, { start: first.start, end: last.end }) : [];
  };
  return { ...item, marking: { ...marking, links: marking.links.flatMap(updateLink) } };
}
