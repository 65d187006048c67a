import { sum } from 'd3-array';
import { getDisrptClass } from '../../../discourse/labels';
import type { LabelDistribution } from '../../../discourse/ranking';
import type { Classifier } from '../../../ml/classifier';
import { classifyAttachment, type TokenSpanPair } from '../pair-features';
import type { SentenceTree } from '../rst/paragraph-parser';
import { createGoldArgumentPair, linkConnective } from './arguments';
import { EXPLICIT_SENSE_FEATURES, NON_EXPLICIT_SENSE_FEATURES } from './sense-features';
import type { SenseParser } from './sense-parser';

/** Low, because a gold pair is known to be related. */
const MIN_CONNECTIVE_PROBABILITY = 0.05;
/** Relative to 1 for a certain connective. A model trained on rule-derived senses also uses the RST relation. */
const VOTE_WEIGHTS = {
  gold: { nonExplicit: 0.7, relation: 0 },
  derived: { nonExplicit: 0.3, relation: 0.02 },
};
/** Factors on the probability of a sense that matches the pair's direction only by argument order, or not at all. */
const DIRECTION_FACTORS = { orderOnly: 0.25, mismatch: 0.02 };

/**
 * Returns the distribution over DISRPT classes for a gold argument `pair` within `trees`: a weighted vote of the
 * explicit classifier, once for each candidate connective, and of the non-explicit classifier.
 */
export function predictSenseClass(
  parser: SenseParser,
  pair: TokenSpanPair,
  trees: readonly SentenceTree[],
  leftIsSatellite: boolean,
): LabelDistribution {
  const argumentPair = createGoldArgumentPair(pair, parser.relations);
  const weights = parser.model.mostlyDerived ? VOTE_WEIGHTS.derived : VOTE_WEIGHTS.gold;
  const votes = new Map<string, number>();
  const addVotes = (
    { labels }: Classifier,
    probabilities: Float64Array,
    weight: number,
    isArg2First: boolean,
  ) => {
    const scores = labels.map(
      ({ text }, index) => probabilities[index] * getDirectionFactor(text, isArg2First, leftIsSatellite),
    );
    const scale = weight / sum(scores);
    labels.forEach(({ text }, index) => {
      const className = getDisrptClass(text) ?? text;
      votes.set(className, (votes.get(className) ?? 0) + scale * scores[index]);
    });
  };
  const { explicitClassifier, nonExplicitClassifier, nonExplicitMasks } = parser;
  let isArg2First = classifyAttachment(pair).text === 'right governs';
  for (const connective of trees.flatMap((tree) =>
    parser.findConnectives(tree, MIN_CONNECTIVE_PROBABILITY),
  )) {
    const link = linkConnective(connective, argumentPair);
    if (!link) continue;
    const weight = connective.probability * parser.getLinkProbability(link);
    const isConnectiveLeft = link.arg2 === argumentPair.left;
    isArg2First ||= isConnectiveLeft && weight > 0.5;
    const probabilities = explicitClassifier.predictProbabilities(EXPLICIT_SENSE_FEATURES.extract(link));
    addVotes(explicitClassifier, probabilities, weight, isConnectiveLeft);
  }
  const features = NON_EXPLICIT_SENSE_FEATURES.extract(argumentPair);
  const probabilities = nonExplicitClassifier.predictProbabilities(features, nonExplicitMasks.listed);
  addVotes(nonExplicitClassifier, probabilities, weights.nonExplicit, isArg2First);
  for (const { text } of argumentPair.relation?.profile ?? []) {
    if (votes.has(text)) votes.set(text, (votes.get(text) ?? 0) + weights.relation);
  }
  const total = sum(votes.values());
  return { labels: [...votes.keys()], probabilities: Array.from(votes.values(), (vote) => vote / total) };
}

/** DISRPT marks a pair `1>2` in some corpora when Arg2 comes first, and in others when the sense is `Arg1-as-…`. */
function getDirectionFactor(sense: string, isArg2First: boolean, leftIsSatellite: boolean): number {
  if (sense.includes('Arg1-as') === leftIsSatellite) return 1;
  return leftIsSatellite && isArg2First ? DIRECTION_FACTORS.orderOnly : DIRECTION_FACTORS.mismatch;
}
