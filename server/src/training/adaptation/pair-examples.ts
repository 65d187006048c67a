import { getDisrptClass } from '../../discourse/labels';
import type { LabelledPair, PairSet } from '../../discourse/types';
import type { LinearAnalyzer } from '../../engines/linear/analyzer';
import { PairClassifier } from '../../engines/linear/pair-classifier';
import { RELATION_FEATURES } from '../../engines/linear/rst/relation-features';
import { createGoldArgumentPair, linkConnective } from '../../engines/linear/senses/arguments';
import {
  EXPLICIT_SENSE_FEATURES,
  NON_EXPLICIT_SENSE_FEATURES,
} from '../../engines/linear/senses/sense-features';
import { createDescribedExample } from '../../ml/trainers/examples';
import { createEmptyExampleSet, type ExampleSet } from './example-set';

/** Pair corpora do not annotate connectives, so connectives and links are predicted with this threshold. */
const MIN_PROBABILITY = 0.5;

/** Returns one example set for each row. */
export function extractPairExamples({ task, rows }: PairSet, analyzer: LinearAnalyzer): ExampleSet[] {
  const classifier = new PairClassifier(analyzer);
  return rows.map((row) => {
    const examples = createEmptyExampleSet(row.document);
    const { stages } = examples;
    if (task === 'relations') {
      const label = `${formatPossibleNuclearities(row)} ${row.label}`;
      stages.relations.push({
        ...createDescribedExample(RELATION_FEATURES, classifier.getNucleusPair(row.pair), label),
        choice: 'betweenUnits',
      });
      return examples;
    }
    const { senses: senseParser } = analyzer;
    const sense = row.ownLabel && getDisrptClass(row.ownLabel) === row.label ? row.ownLabel : row.label;
    const { trees, ...spans } = classifier.getArguments(row.pair);
    const pair = createGoldArgumentPair(spans, senseParser.relations);
    stages.unmarked.push({
      ...createDescribedExample(NON_EXPLICIT_SENSE_FEATURES, pair, sense),
      choice: 'listed',
    });
    for (const connective of trees.flatMap((tree) => senseParser.findConnectives(tree, MIN_PROBABILITY))) {
      const link = linkConnective(connective, pair);
      if (link && senseParser.getLinkProbability(link) > MIN_PROBABILITY) {
        stages.marked.push(createDescribedExample(EXPLICIT_SENSE_FEATURES, link, sense));
      }
    }
    return examples;
  });
}

/** The nuclearities that are consistent with the row, separated by `|`. */
function formatPossibleNuclearities({ nuclearity, pair: { leftIsSatellite } }: LabelledPair): string {
  return nuclearity ?? (leftIsSatellite === undefined ? 'NS|NN|SN' : leftIsSatellite ? 'SN' : 'NS|NN');
}
