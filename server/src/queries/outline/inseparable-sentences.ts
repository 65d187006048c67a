// Wordings that tie a sentence to the one before it, whatever relation the model predicts between them.
import { findIndexAtOffset } from '../../text/range';

const QUOTATION_PATTERN = /“[^“”]*”|«[^«»]*»|"[^"]*"/g;

/** A sentence that denies the previous one, in English, Portuguese and Turkish: "But this is not true." */
const DENIAL_PATTERNS = [
  /^(?:(?:but|yet|however),? )?(?:this|that|it|they|these|those)\b[^;]{0,40}?(?:(?:\bnot|n['’]t) (?:\w+ )?(?:true|so|the case|correct|right)|\b(?:untrue|false|wrong|mistaken|myths?|misconceptions?|nonsense))\b/i,
  /^(?:(?:mas|porém|no entanto),? )?(?:isso|isto|ess[ea]s?|el[ea]s) [^;]{0,40}?(?:não é (?:verdade|assim|o caso)|fals[oa]|errad[oa]|enganad[oa]|mito)/iu,
  /^(?:(?:ama|ancak|fakat|oysa),? )?(?:bu|bunlar),? [^;]{0,40}?(?:doğru değil|yanlış|efsane|yalan)/iu,
];

/** A sentence that is the condition of the next one. */
const SUPPOSITION_PATTERN =
  /^(?:(?:now,? |let us |let['’]s )?(?:suppose|assume|imagine)|suponha(?:mos)?|imaginemos|diyelim|varsayalım)[ ,]/iu;

/** Returns the indexes of the sentences that must not be shown apart from the sentence before them. */
export function findInseparableSentences(sentences: readonly string[]): number[] {
  const quotations = Array.from(sentences.join('').matchAll(QUOTATION_PATTERN), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
  }));
  let offset = 0;
  return sentences.flatMap((text, index) => {
    // The speaker of a quotation may be named in any of its sentences.
    const quotationIndex = findIndexAtOffset(quotations, offset - 1);
    const startsInQuotation = quotationIndex >= 0 && offset < quotations[quotationIndex].end;
    offset += text.length;
    const isBound =
      index > 0 &&
      (startsInQuotation ||
        SUPPOSITION_PATTERN.test(sentences[index - 1]) ||
        DENIAL_PATTERNS.some((pattern) => pattern.test(text)));
    return isBound ? index : [];
  });
}
