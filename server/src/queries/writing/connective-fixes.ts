import type { TextFix } from './finding';
import type { WritingLexicon } from './lexicon';
import { getPrefixRange, type Transition } from './paragraphs';

/** Returns a fix for each of `replacements`, then one that removes the connective. `sourceText` is the document's. */
export function createConnectiveFixes(
  sourceText: string,
  transition: Transition,
  replacements: readonly string[],
  lexicon: WritingLexicon,
): TextFix[] {
  const { sentence, opener } = transition;
  const createFix = (title: string, length: number, newText: string) => {
    const range = getPrefixRange(transition, length);
    // Otherwise the range contains markup, which the edit would damage.
    const isPlain = sourceText.slice(range.start, range.end) === sentence.text.slice(0, length);
    return isPlain ? { title, ...range, newText } : [];
  };
  const [firstWord] = /^\p{L}*/u.exec(sentence.text.slice(opener.clauseStart)) ?? [''];
  // Without a first word, the clause starts with a mark, after which a capital may be needed.
  const removal = firstWord
    ? createFix(
        `Remove “${opener.phrase}”`,
        opener.clauseStart + firstWord.length,
        lexicon.capitalize(firstWord),
      )
    : [];
  return replacements
    .flatMap((phrase) =>
      createFix(`Replace with “${phrase}”`, opener.end, opener.hasComma ? phrase : `${phrase},`),
    )
    .concat(removal);
}
