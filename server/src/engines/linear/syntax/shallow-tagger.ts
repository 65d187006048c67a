import { hashText } from '../../../ml/features/term';
import { parseTag, type Sentence } from './token';
import type { Lexeme } from './vocabulary';

/** A word, or its hash in a model that was redacted for sharing. */
export type FunctionWord = string | number;

export function hashFunctionWord(word: FunctionWord): number {
  return typeof word === 'string' ? hashText(word) : word;
}

/**
 * Returns a rule-based tagger for a language without a treebank. Each function word is its own tag; other
 * words are tagged by capitalisation and final letter.
 */
export function createShallowTagger(functionWords: readonly FunctionWord[]): (sentence: Sentence) => void {
  const functionWordHashes = new Set(functionWords.map(hashFunctionWord));
  const getTagLabel = (
    { word, shape, isPunctuation, isLowerCase }: Lexeme,
    isSentenceInitial: boolean,
  ): string => {
    if (isPunctuation) return functionWordHashes.has(word.hash) ? `PUNCT ${word.text}` : 'PUNCT';
    if (functionWordHashes.has(word.hash)) return `X ${word.text}`;
    if (shape.text.startsWith('0')) return 'NUM';
    return isLowerCase || isSentenceInitial ? `ADJ ${word.text.slice(-1)}` : 'PROPN';
  };
  return (sentence) =>
    sentence.forEach((token, index) => {
      token.index = index;
      token.tag = parseTag(getTagLabel(token.lexeme, index === 0));
    });
}
