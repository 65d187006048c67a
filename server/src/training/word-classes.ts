import { packWordClass, type WordClasses } from '../engines/linear/syntax/vocabulary';
import type { Language } from '../languages/language';
import { hashText } from '../ml/features/term';
import { clusterWords } from '../ml/word-clusters';
import { normalizeTokens } from '../text/normalization';
import { tokenize } from '../text/tokenizer';

const CLUSTER_COUNT = 320;
const MIN_WORD_COUNT = 4;

interface WordStatistics {
  readonly word: string;
  count: number;
  /** Occurrences after a lower-case token, where a capital does not indicate a sentence start. */
  midSentenceCount: number;
  /** The capitalised ones among those occurrences. */
  capitalisedCount: number;
  /** The frequency rank, or -1 if `count` is below `MIN_WORD_COUNT`. */
  rank: number;
}

/** Learns each frequent word's cluster and capitalisation class from unlabelled text. */
export function induceWordClasses(paragraphs: Iterable<string>, language: Language): WordClasses {
  const statisticsByWord = new Map<string, WordStatistics>();
  const tokenSequence: WordStatistics[] = [];
  for (const paragraph of paragraphs) {
    let followsLowerCase = false;
    for (const form of normalizeTokens(paragraph, tokenize(paragraph, language), false)) {
      const word = language.toLowerCase(form);
      const statistics = statisticsByWord.get(word) ?? {
        word,
        count: 0,
        midSentenceCount: 0,
        capitalisedCount: 0,
        rank: -1,
      };
      if (statistics.count++ === 0) statisticsByWord.set(word, statistics);
      if (followsLowerCase) {
        statistics.midSentenceCount++;
        if (word !== form) statistics.capitalisedCount++;
      }
      followsLowerCase = /^\p{Ll}/u.test(form);
      tokenSequence.push(statistics);
    }
  }
  const frequentWords = [...statisticsByWord.values()]
    .filter(({ count }) => count >= MIN_WORD_COUNT)
    .sort((a, b) => b.count - a.count);
  frequentWords.forEach((statistics, rank) => (statistics.rank = rank));
  const ranks = Int32Array.from(tokenSequence, ({ rank }) => rank);
  const clusters = clusterWords(ranks, frequentWords.length, CLUSTER_COUNT);
  frequentWords.sort((a, b) => hashText(a.word) - hashText(b.word));
  return {
    words: Int32Array.from(frequentWords, ({ word }) => hashText(word)),
    classes: Uint16Array.from(frequentWords, (statistics) =>
      packWordClass(clusters[statistics.rank], classifyCapitalisation(statistics)),
    ),
  };
}

/** Returns 1 for a word that is rarely capitalised, 2 for mixed or unknown, and 3 for usually capitalised. */
function classifyCapitalisation({ capitalisedCount, midSentenceCount }: WordStatistics): number {
  const fraction = midSentenceCount ? capitalisedCount / midSentenceCount : 0.5;
  return fraction < 0.05 ? 1 : fraction < 0.7 ? 2 : 3;
}
