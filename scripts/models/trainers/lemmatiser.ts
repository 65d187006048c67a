import { groups } from 'd3-array';
import {
  LEMMA_FEATURES,
  listLemmaSplits,
  NO_SPLIT_LABEL,
} from '../../../server/src/engines/linear/syntax/lemmatiser';
import { findMostFrequent } from '../../../server/src/evaluation/frequencies';
import type { TreebankDocument } from '../../../server/src/formats/conllu';
import type { Language } from '../../../server/src/languages/language';
import type { LinearWeights } from '../../../server/src/ml/linear-model';
import {
  collectLabelSet,
  createExample,
  dropRareLabels,
  trainMaxEnt,
} from '../../../server/src/ml/trainers/examples';
import type { MaxEntSettings } from '../../../server/src/ml/trainers/maxent';

const SETTINGS: MaxEntSettings = { epochs: 5, learningRate: 0.3, damping: 0.5, dropout: 0.1, bits: 19 };
/** The minimum number of word types for a lemma suffix to become a label. */
const MIN_SUFFIX_COUNT = 40;
const MAX_WORD_LENGTH = 40;

/** Trains on word types, not tokens, since unseen words resemble rare words more than frequent ones. */
export function trainLemmatiser(documents: readonly TreebankDocument[], language: Language): LinearWeights {
  const examples = groups(listWordsWithLemmas(documents, language), ({ word }) => word).flatMap(
    ([word, occurrences]) => {
      const lemma = findMostFrequent(occurrences.map((occurrence) => occurrence.lemma));
      const splits = listLemmaSplits(word);
      const goldSplit = splits.findLast(({ prefix }) => lemma.startsWith(prefix));
      return splits.map((split) =>
        createExample(
          LEMMA_FEATURES.extract(split),
          split === goldSplit ? lemma.slice(split.prefix.length) : NO_SPLIT_LABEL,
        ),
      );
    },
  );
  const learnableExamples = dropRareLabels(examples, MIN_SUFFIX_COUNT);
  return trainMaxEnt(learnableExamples, collectLabelSet(learnableExamples), SETTINGS);
}

/** Each orthographic word with its lemma, in lower case. Includes suffixes that the treebank splits off. */
function listWordsWithLemmas(documents: readonly TreebankDocument[], language: Language) {
  return documents.flatMap(({ text, sentences }) =>
    sentences.flat().flatMap(({ start, lemma }) => {
      const word = /^\p{L}[\p{L}']*/u.exec(text.slice(start, start + MAX_WORD_LENGTH))?.[0];
      if (!word || lemma === '_' || /[\p{L}']/u.test(text.charAt(start - 1))) return [];
      return { word: language.toLowerCase(word), lemma: language.toLowerCase(lemma) };
    }),
  );
}
