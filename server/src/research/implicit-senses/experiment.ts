// The experiments of Kurfalı (2016), chapters 4 and 5: one-vs-rest classification of implicit relations.
import { range, sum } from 'd3-array';
import { SyntaxAnalyzer } from '../../engines/linear/syntax/syntax-analyzer';
import { Vocabulary } from '../../engines/linear/syntax/vocabulary';
import type { TableReport } from '../../evaluation/result-table';
import type { ProgressCallback } from '../../training/adaptation/retrain';
import { createShallowSyntaxTrainer } from '../../training/adaptation/shallow-syntax';
import { induceWordClasses } from '../../training/word-classes';
import type { Experiment, ExperimentInput } from '../experiment';
import { runAblation } from './ablation';
import { createGroupedFeatureExtractor, FEATURE_GROUPS, type FeatureGroup } from './features';
import { extractSenseInstances, getSenseRows, type SenseInstance, TOP_LEVEL_SENSES } from './instances';
import { describeSkippedLabels } from './notes';
import { countMinorityClass, createBalancedSplit } from './splits';
import { buildImplicitSenseTables, type OneVsRestResults } from './tables';

/** Of the positive and of the negative class, which leaves three of each in the test set. */
const MIN_INSTANCES = 10;
const MIN_RELIABLE_TEST_SIZE = 30;
/** The fraction of the reported progress that precedes training. */
const PREPARATION_FRACTION = 0.1;

export const IMPLICIT_SENSE_EXPERIMENT: Experiment = {
  requiredAnnotations: 'PDTB-style senses',
  isApplicable: (data) =>
    data.documents.some(({ senses }) => senses?.length) || getSenseRows(data).length > 0,
  run: runImplicitSenseExperiment,
};

function runImplicitSenseExperiment(input: ExperimentInput, onProgress: ProgressCallback): TableReport {
  const { language, bundled, data, seeds: seedCount } = input;
  const notes = describeSkippedLabels(data);
  onProgress('parsing the arguments', 0);
  const syntaxModel = bundled?.syntax ?? createShallowSyntaxTrainer(data, language)(() => true);
  const instances = extractSenseInstances(data, new SyntaxAnalyzer(language, syntaxModel));
  const featureGroups = selectAvailableFeatureGroups(input, instances, notes);
  onProgress('inducing word clusters', PREPARATION_FRACTION / 2);
  const extractFeatures = createGroupedFeatureExtractor(induceClusterVocabulary(input, notes));
  const featurizedInstances = instances.map((instance) => ({
    ...instance,
    features: extractFeatures(instance),
  }));

  const results = TOP_LEVEL_SENSES.flatMap((senseClass, classIndex): OneVsRestResults | [] => {
    const [implicitInstances, explicitInstances] = [false, true].map((isExplicit) =>
      featurizedInstances
        .filter((instance) => instance.isExplicit === isExplicit)
        .map(({ features, classes }) => ({ features, isPositive: classes.has(senseClass) })),
    );
    if (countMinorityClass(implicitInstances) < MIN_INSTANCES) {
      const positiveCount = sum(implicitInstances, ({ isPositive }) => +isPositive);
      notes.push(
        `Skipped ${senseClass}: it has ${positiveCount} implicit relation(s) and the other classes have ` +
          `${implicitInstances.length - positiveCount}, but each count must be at least ${MIN_INSTANCES}.`,
      );
      return [];
    }
    const runs = range(seedCount).map((seedIndex) => {
      const completedClasses = classIndex + seedIndex / seedCount;
      onProgress(
        `${senseClass}, seed ${seedIndex + 1} of ${seedCount}`,
        PREPARATION_FRACTION + ((1 - PREPARATION_FRACTION) * completedClasses) / TOP_LEVEL_SENSES.length,
      );
      const split = createBalancedSplit(implicitInstances, explicitInstances, seedIndex + 1);
      const withExplicit = split.explicit.length > 0 ? runAblation(split, featureGroups, true) : [];
      return { split, implicitOnly: runAblation(split, featureGroups, false), withExplicit };
    });
    const [{ split }] = runs;
    if (split.explicit.length === 0) notes.push(`${senseClass} has no explicit relations to add.`);
    if (split.test.length < MIN_RELIABLE_TEST_SIZE) {
      notes.push(
        `${senseClass} is tested on only ${split.test.length} relations, so its scores are unreliable.`,
      );
    }
    return {
      senseClass,
      split,
      implicitOnly: runs.flatMap(({ implicitOnly }) => implicitOnly),
      withExplicit: runs.flatMap(({ withExplicit }) => withExplicit),
    };
  });
  return { tables: results.length > 0 ? buildImplicitSenseTables(results, seedCount) : [], notes };
}

/** Appends the reason for each omitted group to `notes`. */
function selectAvailableFeatureGroups(
  { bundled, language }: ExperimentInput,
  instances: readonly SenseInstance[],
  notes: string[],
): FeatureGroup[] {
  const unavailableGroups: FeatureGroup[] = [];
  if (new Set(instances.map(({ genre }) => genre)).size < 2) {
    unavailableGroups.push('genre');
    notes.push('Skipped the genre feature: the corpus has fewer than two genres.');
  }
  if (!bundled) {
    unavailableGroups.push('polarity', 'tense');
    notes.push(`Skipped the polarity and tense features: there is no tagger for ${language.name}.`);
  }
  return FEATURE_GROUPS.filter((group) => !unavailableGroups.includes(group));
}

/** Appends the source and size of the clusters to `notes`. */
function induceClusterVocabulary({ language, data, texts }: ExperimentInput, notes: string[]): Vocabulary {
  const listCorpusTexts = () => [
    ...data.documents.map(({ text }) => text),
    ...new Set(getSenseRows(data).flatMap(({ pair }) => [pair.left.sentence, pair.right.sentence])),
  ];
  const wordClasses = induceWordClasses(texts.length > 0 ? texts.flat() : listCorpusTexts(), language);
  const source = texts.length > 0 ? 'the unlabelled text' : 'the corpus, because there is no unlabelled text';
  notes.push(`The clusters contain ${wordClasses.words.length} word(s) and were induced from ${source}.`);
  return new Vocabulary(language, wordClasses);
}
