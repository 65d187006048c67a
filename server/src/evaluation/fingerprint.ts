import type { ExcerptPair } from '../discourse/types';
import { getCopyKey } from '../formats/merge';
import { hashText } from '../ml/features/term';
import { quoteRanges } from '../text/range';

/**
 * Hashes a document's text, with the same result for raw and tokenised copies. Also applied to document
 * names, since pair corpora do not contain the full text.
 */
export function computeFingerprint(text: string): number {
  return hashText(getCopyKey(text));
}

export function computePairFingerprint({ left, right }: ExcerptPair): number {
  return hashText([left, right].map(({ sentence, ranges }) => quoteRanges(sentence, ranges)).join('\n'));
}
