import { PHRASE_PROPERTIES } from '../../engines/linear/syntax/phrase';
import type { Token } from '../../engines/linear/syntax/token';
import type { Vocabulary } from '../../engines/linear/syntax/vocabulary';
import { NEGATIVE_POLARITY } from '../../languages/language';
import {
  bucketizeCount,
  defineContextSubject,
  defineSubject,
  type FeatureProperties,
  FeatureSet,
} from '../../ml/features/feature-set';
import { createTerm, mixHash, type Term } from '../../ml/features/term';
import type { ParsedArgument, SenseInstance } from './instances';

/** The features of Kurfalı (2016), section 4.2. Single-valued ones are scaled up to offset the many pair features. */
const TEMPLATES = {
  'cluster pairs': 'pair.clusterPairs',
  genre: 'pair.genre*2',
  length: '{left,right,pair}.length*2',
  polarity: '{leftHead,rightHead}.negated*2 leftHead.negated+rightHead.negated*2',
  tense: '{left,right}.tense*2 pair.sameTense*2',
  'word pairs': 'pair.wordPairs',
};

export type FeatureGroup = keyof typeof TEMPLATES;
export const FEATURE_GROUPS = Object.keys(TEMPLATES) as FeatureGroup[];

/** The feature hashes of each group, without the bias. */
export type GroupedFeatures = Readonly<Record<FeatureGroup, Int32Array>>;

/** Its square must not exceed the feature capacity of a `FeatureSet`. */
const MAX_ARGUMENT_WORDS = 30;

/** `clusterVocabulary` has the word clusters that were induced for the experiment. */
export function createGroupedFeatureExtractor(
  clusterVocabulary: Vocabulary,
): (instance: SenseInstance) => GroupedFeatures {
  function getTense({ headPhrase }: ParsedArgument): Term {
    const { tag } = headPhrase.auxiliary ?? headPhrase.head;
    // Negation is a separate feature, and a linking suffix would reveal the connective.
    const inflection = tag.text
      .split(' ')
      .slice(1)
      .find((component) => component !== NEGATIVE_POLARITY && component !== tag.linkingSuffix?.text);
    if (!tag.isVerb || !inflection) return createTerm('none');
    return createTerm(clusterVocabulary.language.describeInflection(inflection) ?? inflection);
  }
  const argumentProperties: FeatureProperties<ParsedArgument> = {
    length: ({ words }) => bucketizeCount(words.length),
    tense: getTense,
  };
  const subjects = {
    left: defineSubject(({ left }: SenseInstance) => left, argumentProperties),
    right: defineSubject(({ right }: SenseInstance) => right, argumentProperties),
    leftHead: defineSubject(({ left }: SenseInstance) => left.headPhrase, PHRASE_PROPERTIES),
    rightHead: defineSubject(({ right }: SenseInstance) => right.headPhrase, PHRASE_PROPERTIES),
    pair: defineContextSubject<SenseInstance>({
      wordPairs: (instance) => computeCrossProduct(instance, ({ lexeme }) => lexeme.stem),
      clusterPairs: (instance) =>
        computeCrossProduct(instance, ({ lexeme }) => clusterVocabulary.getLexeme(lexeme.word.text).cluster),
      genre: ({ genre = '' }) => createTerm(genre),
      length: ({ left, right }) => bucketizeCount(left.words.length + right.words.length),
      sameTense: ({ left, right }) => getTense(left).hash === getTense(right).hash,
    }),
  };
  const featureSets = FEATURE_GROUPS.map(
    (group) => [group, new FeatureSet(subjects, TEMPLATES[group])] as const,
  );
  return (instance) =>
    Object.fromEntries(
      featureSets.map(([group, featureSet]) => [group, featureSet.extract(instance).slice(1)]),
    ) as GroupedFeatures;
}

/** A long argument is truncated to the words nearest to the other argument. */
function computeCrossProduct({ left, right }: SenseInstance, getTerm: (word: Token) => Term): Term[] {
  const getDistinctTerms = (words: readonly Token[]) =>
    [...new Map(words.map(getTerm).map((term) => [term.hash, term])).values()].slice(0, MAX_ARGUMENT_WORDS);
  const rightTerms = getDistinctTerms(right.words);
  return getDistinctTerms(left.words.toReversed()).flatMap((leftTerm) =>
    rightTerms.map((rightTerm) => ({
      text: `${leftTerm.text} ${rightTerm.text}`,
      hash: mixHash(mixHash(0, leftTerm.hash), rightTerm.hash),
    })),
  );
}
