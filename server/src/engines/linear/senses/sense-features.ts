import { isSenseLabel, UNRELATED_LABEL } from '../../../discourse/labels';
import {
  defineContextSubject,
  defineSubject,
  type FeatureProperties,
  FeatureSet,
} from '../../../ml/features/feature-set';
import { defineTokenSpanSubjects, PAIR_PROPERTIES, PAIR_SUBJECTS, PAIR_TEMPLATES } from '../pair-features';
import type { RelationPrediction } from '../rst/rst-node';
import { getTokenAt } from '../syntax/token';
import type { ArgumentPair, ConnectiveLink } from './arguments';
import type { Connective } from './connectives';

/** The label masks of the non-explicit sense classifier, by kind of argument pair. */
export function createNonExplicitMasks(labels: readonly string[]) {
  return {
    betweenClauses: labels.map((label) => isSenseLabel(label) || label === UNRELATED_LABEL),
    betweenSentences: labels.map((label) => label !== UNRELATED_LABEL),
    /** Corpora of labelled pairs list only pairs with a sense, and Hypophora. */
    listed: labels.map((label) => isSenseLabel(label) || label === 'Hypophora'),
  };
}

/** The RST relation between the arguments is the strongest single predictor of their sense. */
const RELATION_PROPERTIES: FeatureProperties<RelationPrediction> = {
  label: ({ label }) => label,
  profile: ({ profile }) => profile,
};

type ConnectiveLexeme = Pick<Connective, 'phrase' | 'usualSense'>;

const CONNECTIVE_LEXEME_TEMPLATES = 'connective.phrase*4 connective.usualSense*3';
const CONNECTIVE_LEXEME_PROPERTIES: FeatureProperties<ConnectiveLexeme> = {
  phrase: (connective) => connective.phrase,
  usualSense: (connective) => connective.usualSense,
};

/** The subset of `EXPLICIT_SENSE_FEATURES` that can be trained from a lexicon alone. */
export const CONNECTIVE_LEXEME_FEATURES = new FeatureSet<ConnectiveLexeme>(
  { connective: defineContextSubject(CONNECTIVE_LEXEME_PROPERTIES) },
  CONNECTIVE_LEXEME_TEMPLATES,
);

/**
 * The connective mostly determines the sense, so most templates are conjoined with it. `own` is Arg2 and
 * `other` is Arg1.
 */
export const EXPLICIT_SENSE_FEATURES = new FeatureSet<ConnectiveLink>(
  {
    ...defineTokenSpanSubjects('own', (link: ConnectiveLink) => link.arg2),
    ...defineTokenSpanSubjects('other', (link: ConnectiveLink) => link.arg1),
    pair: defineSubject((link) => link.argumentPair, PAIR_PROPERTIES),
    relation: defineSubject((link) => link.argumentPair.relation, RELATION_PROPERTIES),
    connective: defineSubject((link) => link.connective, CONNECTIVE_LEXEME_PROPERTIES),
    link: defineContextSubject<ConnectiveLink>({
      role: ({ connective }) => connective.anchor.headPhrase.head.deprel,
      tagBefore: ({ connective: { anchor } }) =>
        getTokenAt(anchor.tree.sentence.tokens, anchor.tokens[0].index - 1)?.tag,
      fronted: ({ arg2, argumentPair }) => arg2 === argumentPair.left,
    }),
  },
  `${CONNECTIVE_LEXEME_TEMPLATES} relation.{label,profile} connective.phrase+relation.{label,profile}
   connective.phrase+link.{tagBefore,fronted}*2
   connective.phrase+{link.role,pair.sameSentence,pair.sameSubject,pair.parallelTags}
   connective.phrase+{ownHead,otherHead}.{tense,negated,auxiliary,subject,cluster}
   connective.phrase+own.{firstWord,secondWord,secondTag,modifiers} connective.phrase+ownHead.tense+otherHead.tense
   connective.phrase+link.fronted+own.suffixBeforeLast*3 own.adverbCues*2 connective.phrase+own.adverbCues*2`,
);

export const NON_EXPLICIT_SENSE_FEATURES = new FeatureSet<ArgumentPair>(
  { ...PAIR_SUBJECTS, relation: defineSubject((argumentPair) => argumentPair.relation, RELATION_PROPERTIES) },
  `${PAIR_TEMPLATES} pair.sameSentence+relation.label*3 relation.label*2
   relation.profile*3 pair.sameSentence+relation.profile
   pair.sameSentence+right.firstWord*2.5 pair.sameSentence+left.finalMark*3 left.openingWords
   pair.sameSentence+right.{tokenBefore,startsSentence,endsSentence} pair.sameSentence+left.{tokenAfter,startsSentence,endsSentence}
   right.firstWord+relation.profile*1.5 rightHead.marker+relation.label right.openingCue+right.adverbCues*2
   right.firstWord+rightHead.{tense,hasSubject,cluster}`,
);
