import { createTokens, type Sentence, type Token } from '../../../server/src/engines/linear/syntax/token';
import type { Vocabulary } from '../../../server/src/engines/linear/syntax/vocabulary';
import type { TreebankDocument, TreebankWord } from '../../../server/src/formats/conllu';
import { getCoveringRange, shiftRange } from '../../../server/src/text/range';
import { tokenize } from '../../../server/src/text/tokenizer';

/** A sentence with its treebank annotation. The arrays are parallel to `tokens`. */
export interface GoldSentence {
  readonly tokens: Sentence;
  readonly tags: readonly string[];
  /** The index of each token's head, or -1 for the root. */
  readonly heads: readonly number[];
  readonly deprels: readonly string[];
}

/** A sentence whose tags and heads were predicted by the teacher model. */
export type ModelParsedSentence = Omit<GoldSentence, 'deprels'> & Partial<GoldSentence>;

/** Concatenates the two sets, with each gold sentence included twice. */
export function combineWithGold(
  gold: readonly GoldSentence[],
  modelParsed: readonly ModelParsedSentence[],
): ModelParsedSentence[] {
  return [...gold, ...gold, ...modelParsed];
}

/** Projects the treebank annotation onto the runtime tokenizer's tokens. Skips sentences with a head cycle. */
export function extractGoldSentences(
  { text, sentences }: TreebankDocument,
  vocabulary: Vocabulary,
): GoldSentence[] {
  const acyclic = sentences.filter((words) =>
    words.every((word) => getWordDepth(word, words) < words.length),
  );
  return acyclic.map((words) => {
    const { start, end } = getCoveringRange(words);
    const ranges = tokenize(text.slice(start, end), vocabulary.language).map((range) =>
      shiftRange(range, start),
    );
    return alignToTokens(words, createTokens(text, ranges, vocabulary), vocabulary);
  });
}

/** A token may merge several treebank words, or be one part of a word. */
function alignToTokens(
  words: readonly TreebankWord[],
  tokens: Sentence,
  { language }: Vocabulary,
): GoldSentence {
  const overlaps = (token: Token, word: TreebankWord) => token.start < word.end && word.start < token.end;
  const firstTokenIndices = words.map((word) => tokens.findIndex((token) => overlaps(token, word)));
  const annotations = tokens.map((token, tokenIndex) => {
    const tokenWords = words.filter((_, wordIndex) => firstTokenIndices[wordIndex] === tokenIndex);
    if (tokenWords.length === 0) {
      const splitWordIndex = words.findIndex((word) => overlaps(token, word));
      const head = firstTokenIndices[splitWordIndex];
      return token.lexeme.isPunctuation
        ? { tag: 'PUNCT', head, deprel: 'punct' }
        : { tag: formatTag([words[splitWordIndex]], token), head, deprel: 'flat' };
    }
    const [headWord] = tokenWords.toSorted((a, b) => getWordDepth(a, words) - getWordDepth(b, words));
    return {
      tag: formatTag([headWord, ...tokenWords.filter((word) => word !== headWord)], token),
      head: headWord.head < 0 ? -1 : firstTokenIndices[headWord.head],
      deprel: simplifyDeprel(headWord.deprel),
    };
  });
  return {
    tokens,
    tags: annotations.map(({ tag }) => tag),
    heads: annotations.map(({ head }) => head),
    deprels: annotations.map(({ deprel }) => deprel),
  };

  function formatTag(tokenWords: readonly TreebankWord[], { lexeme }: Token): string {
    const [{ upos, xpos }] = tokenWords;
    const features = tokenWords.map((word) => word.features).join('|');
    return `${upos} ${language.getInflection({ form: lexeme.word.text, upos, xpos, features })}`.trim();
  }
}

/** The number of ancestors of a word, or `words.length` if its heads form a cycle. */
function getWordDepth({ head }: TreebankWord, words: readonly TreebankWord[]): number {
  let depth = 0;
  for (let ancestor = head; ancestor >= 0 && depth < words.length; ancestor = words[ancestor].head) depth++;
  return depth;
}

/** Removes the subtype, except for `:relcl` and `:pass`. */
function simplifyDeprel(deprel: string): string {
  return deprel.endsWith(':relcl') || deprel.endsWith(':pass') ? deprel : deprel.split(':')[0];
}
