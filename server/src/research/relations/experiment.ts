// Tables 2 and 3 of Maziero, Hirst and Pardo (2015), and their nuclearity classifier.
import { range } from 'd3-array';
import { parseRstLabel } from '../../discourse/labels';
import { findMostFrequent } from '../../evaluation/frequencies';
import { ConfusionMatrix } from '../../evaluation/metrics';
import type { ResultTable, TableReport } from '../../evaluation/result-table';
import { estimateMean } from '../../evaluation/significance';
import type { ProgressCallback } from '../../training/adaptation/retrain';
import { listDocumentNames } from '../../training/adaptation/training-data';
import { DEFAULT_BATCH_SIZE } from '../../training/self-training/config';
import { resolvePatternLabels } from '../../training/self-training/pattern-labels';
import { PatternMatcher } from '../../training/self-training/pattern-matcher';
import {
  createPartitionFilter,
  createStratifiedSplit,
  type DocumentSplit,
} from '../../training/self-training/split';
import type { Experiment, ExperimentInput } from '../experiment';
import { extractRelationInstances, type RelationInstance, selectRstAnnotations } from './instances';
import { HILDA_MODEL, SPADE_MODEL } from './models';
import { EvaluationProtocols, toMultinuclearLabel } from './protocols';
import {
  type BaselineResult,
  buildNuclearityTable,
  buildProtocolTable,
  buildTestAccuracyTable,
} from './tables';

export const RELATION_EXPERIMENT: Experiment = {
  requiredAnnotations: 'RST relations',
  isApplicable: (data) => listDocumentNames(selectRstAnnotations(data)).length > 0,
  run: runRelationExperiment,
};

const MIN_DOCUMENTS = 5;
const MIN_INSTANCES = 30;
/** The paper's longest run with a test set. */
const MAX_BATCHES = 200;
const MODELS = [SPADE_MODEL, HILDA_MODEL];

/** Returns a function that predicts an instance's relation. */
type BaselineTrainer = (trainingSet: readonly RelationInstance[]) => (instance: RelationInstance) => string;

function runRelationExperiment(input: ExperimentInput, onProgress: ProgressCallback): TableReport {
  const { language, patterns, seeds: seedCount } = input;
  onProgress('analysing the texts', 0);
  const texts = input.texts.slice(0, MAX_BATCHES * DEFAULT_BATCH_SIZE);
  const { goldInstances, unlabelledPairsByText } = extractRelationInstances({ ...input, texts });
  const documentNames = [...new Set(goldInstances.map(({ documentName }) => documentName))];
  if (documentNames.length < MIN_DOCUMENTS || goldInstances.length < MIN_INSTANCES) {
    const note =
      `the relation experiment needs at least ${MIN_INSTANCES} intra-sentential pairs of adjacent units from ` +
      `${MIN_DOCUMENTS} documents, got ${goldInstances.length} from ${documentNames.length}`;
    return { tables: [], notes: [note] };
  }
  const batches = range(0, texts.length, DEFAULT_BATCH_SIZE).map((start) =>
    unlabelledPairsByText.slice(start, start + DEFAULT_BATCH_SIZE).flat(),
  );
  const matcher = new PatternMatcher(
    patterns.map((pattern) => ({ ...pattern, nuclearities: ['NN'] })),
    language,
  );
  const splits = range(1, seedCount + 1).map((seed) => createStratifiedSplit(documentNames, () => 0, seed));

  const baselines = [
    evaluateBaseline('Most frequent label', trainMajorityBaseline, goldInstances, splits),
    evaluateBaseline('Patterns alone', createPatternBaselineTrainer(matcher), goldInstances, splits),
  ];
  const models = MODELS.map((model, modelIndex) => {
    const protocols = new EvaluationProtocols(model, goldInstances, batches, matcher);
    const reportStep = (step: string, completedCount: number) =>
      onProgress(`${model.name}, ${step}`, (modelIndex + completedCount / (seedCount + 1)) / MODELS.length);
    const heldOut = splits.map((split, seedIndex) => {
      reportStep(`seed ${seedIndex + 1}`, seedIndex);
      return protocols.runHeldOutProtocol(split);
    });
    reportStep('inflated protocol', seedCount);
    return { name: model.name, heldOut, inflated: protocols.runInflatedProtocol() };
  });
  const results = { baselines, models, batchCount: batches.length };
  const classCount = new Set(goldInstances.map(({ relation }) => relation)).size;
  return {
    tables: [
      buildProtocolTable(results),
      buildTestAccuracyTable(results),
      ...evaluateNuclearity(goldInstances, splits, matcher),
    ],
    notes: [
      `The relation tables have ${goldInstances.length} pairs of adjacent units from ${documentNames.length} documents, in ${classCount} classes.`,
      ...(texts.length === 0 ? ['There is no unlabelled text (--text), so self-training was skipped.'] : []),
      ...(patterns.length === 0 ? [`There are no patterns for ${language.name}.`] : []),
    ],
  };
}

const trainMajorityBaseline: BaselineTrainer = (trainingSet) => {
  const majorityRelation = findMostFrequent(trainingSet.map(({ relation }) => relation));
  return () => majorityRelation;
};

function createPatternBaselineTrainer(matcher: PatternMatcher): BaselineTrainer {
  return (trainingSet) => {
    const labels = [...new Set(trainingSet.map(({ relation }) => toMultinuclearLabel(relation)))];
    return ({ pair }) => {
      const pattern = matcher.findMatch(pair)?.pattern;
      const label = pattern && resolvePatternLabels(pattern, 'relations', labels).at(0);
      return parseRstLabel(label ?? '').relation;
    };
  };
}

function evaluateBaseline(
  name: string,
  train: BaselineTrainer,
  instances: readonly RelationInstance[],
  splits: readonly DocumentSplit[],
): BaselineResult {
  const evaluate = (trainingSet: readonly RelationInstance[], testSet: readonly RelationInstance[]) => {
    const predict = train(trainingSet);
    const matrix = new ConfusionMatrix();
    for (const instance of testSet) matrix.add(instance.relation, predict(instance));
    return matrix;
  };
  const testMatrices = splits.map((split) => {
    const isTestDocument = createPartitionFilter(split, 'test');
    return evaluate(
      instances.filter(({ documentName }) => !isTestDocument(documentName)),
      instances.filter(({ documentName }) => isTestDocument(documentName)),
    );
  });
  return { name, corpusF1: evaluate(instances, instances).weightedF1, testMatrices };
}

/** Returns no table if an instance has no nuclearity, as in some corpora of pairs. */
function evaluateNuclearity(
  instances: readonly RelationInstance[],
  splits: readonly DocumentSplit[],
  matcher: PatternMatcher,
): ResultTable[] {
  if (instances.some(({ nuclearity }) => !nuclearity)) return [];
  const relabelled = instances.map((instance) => ({ ...instance, relation: String(instance.nuclearity) }));
  const protocols = new EvaluationProtocols(HILDA_MODEL, relabelled, [], matcher);
  const testScores = splits.map((split) => protocols.runHeldOutProtocol(split).before.weightedF1);
  return [
    buildNuclearityTable(HILDA_MODEL.name, protocols.runInflatedProtocol().before, estimateMean(testScores)),
  ];
}
