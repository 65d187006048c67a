// The two parsers that Maziero, Hirst and Pardo (2015) adapt, with dependency trees in place of constituency trees.
import { classifyAttachment, PAIR_SUBJECTS, type TokenSpanPair } from '../../engines/linear/pair-features';
import { PHRASE_PROPERTIES } from '../../engines/linear/syntax/phrase';
import { BackOffModel } from '../../ml/back-off-model';
import type { Classifier } from '../../ml/classifier';
import { defineSubject, FeatureSet } from '../../ml/features/feature-set';
import { AdaptedClassifier } from '../../ml/residual-classifier';
import { type IndexedExample, trainDecisionTree } from '../../ml/trainers/cart';

export interface ReferenceModel {
  readonly name: string;
  readonly features: FeatureSet<TokenSpanPair>;
  train(examples: readonly IndexedExample[], labels: readonly string[]): Classifier;
}

const SUBJECTS = {
  ...PAIR_SUBJECTS,
  /** The head phrase of the dependent EDU. The key is hashed into the features. */
  hanging: defineSubject(
    (pair: TokenSpanPair) =>
      (classifyAttachment(pair).text === 'right governs' ? pair.left : pair.right).headPhrase,
    PHRASE_PROPERTIES,
  ),
};

/** Soricut and Marcu (2003). The marker heads a subordinate clause, as in their lexicalised trees. */
export const SPADE_MODEL: ReferenceModel = {
  name: 'SPADE-style',
  features: new FeatureSet<TokenSpanPair>(
    SUBJECTS,
    `pair.attachment+hanging.role pair.attachment+hanging.role+hanging.marker
     pair.attachment+hanging.role+hanging.marker+hanging.governor
     pair.attachment+hanging.marker+hanging.governor+hanging.word`,
  ),
  train: (examples, labels) => new BackOffModel(examples, labels),
};

/** Hernault et al. (2010): lengths and positions, words and tags at the edges, heads, and dominance. */
export const HILDA_MODEL: ReferenceModel = {
  name: 'HILDA-style, decision tree',
  features: new FeatureSet<TokenSpanPair>(
    SUBJECTS,
    `{left,right}.{length,startsSentence,endsSentence} left.sentenceLength pair.lengthRatio
     {left,right}.{firstToken,firstWord,secondWord,thirdWord,lastToken,lastWord}
     {left,right}.{firstTag,secondTag,thirdTag,tagBeforeLast,lastTag}
     left.firstWord+left.secondWord right.firstWord+right.secondWord
     {leftHead,rightHead}.{word,tag,role} pair.attachment hanging.{governor,governorPos,marker}`,
  ),
  train: (examples, labels) =>
    new AdaptedClassifier(undefined, {
      inventory: { labels, sources: labels.map(() => []), isOwn: true },
      learnt: trainDecisionTree(examples, labels.length, String),
    }),
};
