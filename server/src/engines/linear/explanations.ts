import { groups, mean, sum } from 'd3-array';
import type { Cue, Explanation } from '../../discourse/engine';
import { rankCoarseRelations } from '../../discourse/rst-tree';
import type { Language } from '../../languages/language';
import type { Classifier } from '../../ml/classifier';
import type { DecisionStep } from '../../ml/decision-tree';
import type { FeatureObservation } from '../../ml/features/feature-set';
import { AdaptedClassifier } from '../../ml/residual-classifier';
import type { LinearAnalyzer } from './analyzer';
import { type DocumentParse, LinearDocumentAnalysis } from './document-parse';
import { describeObservation } from './feature-descriptions';
import { getConstrainedLabel } from './rst/constraints';
import type { RelationClassifier } from './rst/relation-classifier';
import { createNucleusPair, RELATION_FEATURES } from './rst/relation-features';
import type { RelationNode } from './rst/rst-node';

const MAX_CUES = 3;
/** Cues with a smaller fraction of the strongest cue's weight are dropped. */
const MIN_WEIGHT_RATIO = 0.08;
const COMPETITOR_COUNT = 5;
const LIST_FORMAT = new Intl.ListFormat('en-GB');

export function explainBoundary(
  { structure: { relations }, senses, language }: LinearAnalyzer,
  parse: DocumentParse,
  boundary: number,
): Explanation {
  // No query below reads the source text.
  const analysis = new LinearDocumentAnalysis('', parse);
  const sensePaths = analysis.getSenses(boundary, boundary).map((located) => {
    const { argumentPair, connective, confirmed } = analysis.getParsedSense(located);
    return confirmed ? undefined : getDecisionPath(...senses.selectClassifier(argumentPair, connective));
  });
  const node = analysis.getParsedRelationNodes(boundary, boundary).at(0)?.node;
  if (!node || getConstrainedLabel(node)) return { cues: [], sensePaths };
  const relationPath = getDecisionPath(relations.model, RELATION_FEATURES.extract(createNucleusPair(node)));
  return {
    cues: relationPath ? [] : explainTopFeatures(node, relations, language),
    relationPath,
    sensePaths,
  };
}

/** Returns undefined unless `classifier` is a decision tree. */
function getDecisionPath(classifier: Classifier, features: Int32Array): DecisionStep[] | undefined {
  return classifier instanceof AdaptedClassifier ? classifier.getDecisionPath(features) : undefined;
}

/**
 * Returns the observations that contribute most to the margin between the node's label and its competitors.
 * A feature's weight is divided among those of its observations that have a description.
 */
function explainTopFeatures(node: RelationNode, classifier: RelationClassifier, language: Language): Cue[] {
  const labelIndex = classifier.labels.indexOf(node.label);
  const competitorIndices = rankCoarseRelations(node)
    .slice(1, 1 + COMPETITOR_COUNT)
    .map(({ bestIndex }) => bestIndex);
  const weightedCues = RELATION_FEATURES.describe(createNucleusPair(node)).flatMap(
    ({ feature, observations }) => {
      const cues = observations.flatMap((observation) => describeObservation(observation, language) ?? []);
      if (cues.length === 0) return [];
      const weights = classifier.model.getFeatureWeights(feature);
      const margin = weights[labelIndex] - (mean(competitorIndices, (index) => weights[index]) ?? 0);
      return cues.map((cue) => ({ cue, weight: margin / cues.length }));
    },
  );
  // Several features observe the same word. Their weights are summed, under a description that gives its position.
  return groups(
    weightedCues,
    ({ cue }) => /“.*”/.exec(cue.predicate)?.[0] ?? `${cue.subject} ${cue.predicate}`,
  )
    .map(([, members]) => ({
      cue: (members.find(({ cue }) => !cue.predicate.startsWith('contains')) ?? members[0]).cue,
      weight: sum(members, ({ weight }) => weight),
    }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .filter(
      ({ weight }, rank, [strongest]) => rank < MAX_CUES && weight > MIN_WEIGHT_RATIO * strongest.weight,
    )
    .map(({ cue }) => cue);
}

/** Describes a decision tree's test on a feature. An observation without a description is named by its template. */
export function describeFeatureTest(observations: readonly FeatureObservation[], language: Language): string {
  const clauses = observations.map((observation) => {
    const { subject, property, value } = observation;
    if (property === 'sameSentence') {
      return `the parts are in ${value ? 'one sentence' : 'different sentences'}`;
    }
    const cue = describeObservation(observation, language);
    if (cue) return `${cue.subject} ${cue.predicate}`;
    return `${subject}.${property} is ${typeof value === 'object' ? `“${value.text}”` : String(value ?? 'absent')}`;
  });
  return LIST_FORMAT.format(clauses);
}
