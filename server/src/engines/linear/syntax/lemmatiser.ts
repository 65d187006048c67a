import { argmax } from '../../../ml/classifier';
import { defineContextSubject, FeatureSet } from '../../../ml/features/feature-set';
import { hashText } from '../../../ml/features/term';
import { LinearModel, type LinearWeights } from '../../../ml/linear-model';

// A lemma is a prefix of the word plus a predicted ending: "kitabı" keeps "kita" and appends "p".

/** A candidate split of a word into the prefix that it shares with its lemma, and the remaining suffix. */
export interface LemmaSplit {
  readonly prefix: string;
  readonly suffix: string;
}

/** The label of an incorrect split. Any other label is the ending to append to the prefix. */
export const NO_SPLIT_LABEL = '*';

export const LEMMA_FEATURES = new FeatureSet<LemmaSplit>(
  {
    kept: defineContextSubject<LemmaSplit>({
      all: ({ prefix }) => hashText(prefix),
      last1: ({ prefix }) => hashText(prefix.slice(-1)),
      last2: ({ prefix }) => hashText(prefix.slice(-2)),
      last3: ({ prefix }) => hashText(prefix.slice(-3)),
      length: ({ prefix }) => Math.min(8, prefix.length),
    }),
    rest: defineContextSubject<LemmaSplit>({
      all: ({ suffix }) => hashText(suffix),
      first1: ({ suffix }) => hashText(suffix.slice(0, 1)),
      first3: ({ suffix }) => hashText(suffix.slice(0, 3)),
      first5: ({ suffix }) => hashText(suffix.slice(0, 5)),
      last3: ({ suffix }) => hashText(suffix.slice(-3)),
      length: ({ suffix }) => suffix.length,
    }),
  },
  'kept.all*2 kept.last3 rest.{all,first3,first5} kept.{all,last3,length}+rest.first1 kept.last1+rest.{all,first3} rest.last3+rest.{length,first1} kept.last2+rest.{first1,all} kept.last2 kept.length',
);

export function listLemmaSplits(word: string): LemmaSplit[] {
  return Array.from({ length: word.length }, (_, i) => ({
    prefix: word.slice(0, i + 1),
    suffix: word.slice(i + 1),
  }));
}

/** Returns a function that lemmatises any lower-case word, including out-of-vocabulary ones. */
export function createLemmatiser(weights: LinearWeights): (word: string) => string {
  const model = new LinearModel(weights);
  const noSplitIndex = weights.labels.indexOf(NO_SPLIT_LABEL);
  const endingMask = weights.labels.map((label) => label !== NO_SPLIT_LABEL);
  return (word) => {
    let best = { lemma: word, margin: -Infinity };
    for (const split of listLemmaSplits(word)) {
      const scores = model.computeScores(LEMMA_FEATURES.extract(split));
      const endingIndex = argmax(scores, endingMask);
      const margin = scores[endingIndex] - scores[noSplitIndex];
      if (margin > best.margin) best = { lemma: split.prefix + weights.labels[endingIndex], margin };
    }
    return best.lemma;
  };
}
