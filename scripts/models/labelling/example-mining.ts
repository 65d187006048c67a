import { pairs, shuffler } from 'd3-array';
import type { AnnotatedDocument } from '../../../server/src/discourse/types';
import type { SyntaxAnalyzer } from '../../../server/src/engines/linear/syntax/syntax-analyzer';
import { createSeededRandom } from '../../../server/src/ml/random';
import { quoteRanges } from '../../../server/src/text/range';
import { type ParsedDocument, parseDocument } from '../../../server/src/training/parsed-document';

const EXAMPLES_PER_CONNECTIVE = 15;
const MAX_ATTEMPTS_PER_CONNECTIVE = 300;
/** In characters. Longer sentences are rarely parsed accurately enough for the rules. */
const MAX_SENTENCE_LENGTH = 200;

/**
 * Finds up to `EXAMPLES_PER_CONNECTIVE` occurrences of each phrase in unlabelled `paragraphs` and labels
 * them with `labelDocument`. Most lexicon entries are too rare in the other training data.
 */
export function mineConnectiveExamples(
  paragraphs: readonly string[],
  { phrases }: { readonly phrases: readonly { readonly phrase: string }[] },
  syntax: SyntaxAnalyzer,
  labelDocument: (document: ParsedDocument) => AnnotatedDocument,
): ParsedDocument[] {
  const toPaddedWords = (text: string) =>
    ` ${syntax.vocabulary.language.toLowerCase(text).replace(/\P{L}+/gu, ' ')} `;
  const paddedPhrases = phrases.map(({ phrase }) => toPaddedWords(phrase));
  const passages = shuffler(createSeededRandom(1))(paragraphs.flatMap(extractSentencePairs))
    // A passage-initial connective has no Arg1, and would be labelled as a non-discourse usage.
    .filter(([first]) => !startsWithAny(toPaddedWords(first), paddedPhrases))
    .map(([first, second]) => ({ text: `${first} ${second}`, words: toPaddedWords(second) }));
  const usedTexts = new Set<string>();
  return phrases.flatMap(({ phrase }) => {
    const paddedPhrase = toPaddedWords(phrase);
    const examples: ParsedDocument[] = [];
    const candidates = passages.filter(
      ({ text, words }) => words.includes(paddedPhrase) && !usedTexts.has(text),
    );
    for (const { text } of candidates.slice(0, MAX_ATTEMPTS_PER_CONNECTIVE)) {
      const document = parseDocument({ name: `uses of ${phrase}`, text }, syntax);
      const gold = labelDocument(document);
      if (
        !gold.senses?.some(({ connective }) =>
          toPaddedWords(quoteRanges(text, connective)).includes(paddedPhrase),
        )
      ) {
        continue;
      }
      usedTexts.add(text);
      if (
        examples.push({ ...document, gold, derived: ['structure', 'senses'] }) === EXAMPLES_PER_CONNECTIVE
      ) {
        break;
      }
    }
    return examples;
  });
}

function startsWithAny(words: string, paddedPhrases: readonly string[]): boolean {
  return paddedPhrases.some((opener) => words.startsWith(opener));
}

function extractSentencePairs(paragraph: string): [string, string][] {
  const isUsable = (sentence: string) =>
    sentence.length <= MAX_SENTENCE_LENGTH && /^\p{Lu}.*[.!?]$/u.test(sentence);
  return pairs(paragraph.split(/(?<=[.!?])\s+(?=\p{Lu})/u)).filter((pair) => pair.every(isUsable));
}
