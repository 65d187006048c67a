import { createConnectiveFixes } from './connective-fixes';
import type { WritingFinding } from './finding';
import type { WritingLexicon } from './lexicon';
import { getPrefixRange, type Transition } from './paragraphs';

/** Reports each connective that also opens the sentence before its own. */
export function findRepeatedConnectives(
  sourceText: string,
  transitions: readonly Transition[],
  lexicon: WritingLexicon,
): WritingFinding[] {
  return transitions
    .filter(({ previous, opener }) => previous.opener?.phrase === opener.phrase)
    .map((transition) => {
      const { phrase, meaning, end } = transition.opener;
      const synonyms = meaning ? lexicon.listReplacements(meaning).filter((other) => other !== phrase) : [];
      return {
        check: 'repeated-connective',
        ...getPrefixRange(transition, end),
        message: `“${phrase}” also opens the previous sentence.`,
        fixes: createConnectiveFixes(sourceText, transition, synonyms, lexicon),
      };
    });
}
