import { diffArrays } from 'diff';
import type { Range } from '../text/range';

/** A word or punctuation mark. `key` is the same whatever its case and the keyboard that typed it. */
export interface KeyedWord extends Range {
  readonly key: string;
}

export function splitKeyedWords(text: string): KeyedWord[] {
  return Array.from(text.matchAll(/[\p{L}\p{N}\p{M}]+|[-‐‑–—―]+|\S/gu), ({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
    key: /^["“”„«»'‘’]/.test(word) ? '"' : /^[-‐‑–—―]/.test(word) ? '-' : word.toLowerCase().normalize(),
  }));
}

export const isPunctuationWord = ({ key }: Pick<KeyedWord, 'key'>): boolean => !/^[\p{L}\p{N}]/u.test(key);
export const isTerminatorWord = ({ key }: Pick<KeyedWord, 'key'>): boolean => /^[.!?…]/.test(key);

/** A diff takes time in the square of the edit distance, so texts that differ by more than this do not match. */
const MAX_EDIT_DISTANCE = 400;

/** Returns the index pairs of a longest common subsequence, which prefers the earliest words of `target`. */
export function matchWords(
  source: readonly Pick<KeyedWord, 'key'>[],
  target: readonly Pick<KeyedWord, 'key'>[],
): [sourceIndex: number, targetIndex: number][] {
  if (source.every(({ key }, index) => key === target.at(index)?.key)) {
    return source.map((_, index) => [index, index]);
  }
  const [sourceKeys, targetKeys] = [source, target].map((words) => words.map(({ key }) => key));
  const pairs: [number, number][] = [];
  let [sourceIndex, targetIndex] = [0, 0];
  for (const change of diffArrays(sourceKeys, targetKeys, { maxEditLength: MAX_EDIT_DISTANCE }) ?? []) {
    const { added, removed, count } = change;
    for (let step = 0; step < count && !added && !removed; step++) {
      pairs.push([sourceIndex + step, targetIndex + step]);
    }
    if (!added) sourceIndex += count;
    if (!removed) targetIndex += count;
  }
  return pairs;
}
