import { analyzeCorpusDocument, type DocumentAnalysis } from '../discourse/document-analysis';
import type { Engine, ModelInfo, PairTask } from '../discourse/engine';
import { getCoarseRelation } from '../discourse/labels';
import { getTopLabel, type LabelDistribution } from '../discourse/ranking';
import { runToCompletion, type Steps } from '../discourse/time-slices';
import type { AnnotatedDocument, ExcerptPair, FlatAnalysis, LabelledPair, PairSet } from '../discourse/types';
import { DocumentScores } from './document-scores';
import { computeFingerprint, computePairFingerprint } from './fingerprint';
import { analyzeWithGoldUnits } from './gold-units';
import { ConfusionMatrix } from './metrics';
import {
  describeMismatch,
  describePairError,
  type Mismatch,
  type PredictionError,
} from './prediction-errors';
import {
  applySchemeSpelling,
  mapLabelToClass,
  mapRelationsToClasses,
  needsClassMapping,
} from './relation-mapping';

export class Evaluation {
  readonly documents = new DocumentScores();
  readonly pairs = { relations: new ConfusionMatrix(), senses: new ConfusionMatrix() };
  /** The names of the documents that were skipped because they are in the model's training data. */
  readonly trainedOn = new Set<string>();
  /** Whether the relations of trees, and of spreadsheet rows, were mapped to DISRPT classes. */
  readonly isMappedToClasses = { trees: false, pairs: false };
  /** Whether the model's labels were mapped to a label scheme. */
  hasScheme = false;
  goldUnitDocumentCount = 0;
  /** What the bootstrap resamples. Only `evaluateEngine` fills it. */
  readonly scoresByDocument: DocumentScores[] = [];
  readonly pairsByDocument = {
    relations: new Map<string, ConfusionMatrix>(),
    senses: new Map<string, ConfusionMatrix>(),
  };

  /** `errors`, if given, receives every error, by document and then in text order. */
  constructor(readonly errors?: PredictionError[]) {}

  addDocument(gold: AnnotatedDocument, predicted: FlatAnalysis): void {
    const mismatches: Mismatch[] = [];
    const scores = new DocumentScores(this.errors && ((mismatch) => mismatches.push(mismatch)));
    scores.add(gold, predicted);
    this.documents.add(gold, predicted);
    this.scoresByDocument.push(scores);
    mismatches.sort((a, b) => a.offset - b.offset);
    for (const mismatch of mismatches) this.errors?.push(describeMismatch(gold, mismatch));
  }

  addPair(row: LabelledPair, task: PairSet['task'], gold: string, predicted: string): void {
    const matrix = this.pairsByDocument[task].get(row.document) ?? new ConfusionMatrix();
    this.pairsByDocument[task].set(row.document, matrix);
    matrix.add(gold, predicted);
    this.pairs[task].add(gold, predicted);
    if (gold !== predicted) this.errors?.push(describePairError(row, task, { gold, predicted }));
  }
}

export interface EvaluationOptions {
  /** Documents that have units are analysed with those, instead of the model's own. */
  readonly goldUnits?: boolean;
  readonly listsErrors?: boolean;
}

/** What a trainer provides in place of an `Engine`. */
interface SynchronousAnalyzer<Result extends DocumentAnalysis> {
  readonly modelInfo: ModelInfo;
  analyze(text: string, options: { tokenised?: boolean }): Result;
  classifyPairsInSteps(pairs: readonly ExcerptPair[], task: PairTask): Steps<LabelDistribution[]>;
}

/** Scores an engine through the same calls as the `analyze` and `predict` subcommands. */
export async function evaluateEngine(
  engine: Engine,
  documents: readonly AnnotatedDocument[],
  pairSets: readonly PairSet[],
  signal: AbortSignal,
  { goldUnits, listsErrors }: EvaluationOptions = {},
): Promise<Evaluation> {
  const evaluation = new Evaluation(listsErrors ? [] : undefined);
  const heldOut = selectHeldOut(engine.modelInfo, documents, pairSets, evaluation);
  const { isMappedToClasses } = evaluation;
  const modelRelations = engine.modelInfo.relationLabels.map(({ relation }) => relation);
  // Trees are scored by coarse relation, and spreadsheet rows by their full label.
  isMappedToClasses.trees = needsClassMapping(
    heldOut.documents.flatMap(({ relations = [] }) =>
      relations.map(({ relation }) => getCoarseRelation(relation)),
    ),
    modelRelations.map(getCoarseRelation),
  );
  isMappedToClasses.pairs = needsClassMapping(
    heldOut.pairSets.filter(hasOwnRelations).flatMap(({ rows }) => rows.map(({ label }) => label)),
    modelRelations,
  );
  const { scheme } = engine.modelInfo;
  evaluation.hasScheme = !!scheme;
  for (const document of heldOut.documents) {
    const gold = applySchemeSpelling(document, scheme);
    const usesGoldUnits = !!goldUnits && !!gold.units?.length;
    if (usesGoldUnits) evaluation.goldUnitDocumentCount++;
    const predicted = await (usesGoldUnits ? analyzeWithGoldUnits : analyzeCorpusDocument)(
      engine,
      gold,
      signal,
    );
    if (isMappedToClasses.trees) {
      evaluation.addDocument(
        { ...gold, relations: mapRelationsToClasses(gold.relations ?? [], scheme) },
        { ...predicted, relations: mapRelationsToClasses(predicted.relations, scheme) },
      );
    } else {
      evaluation.addDocument(gold, predicted);
    }
  }
  for (const original of heldOut.pairSets) {
    const pairSet =
      isMappedToClasses.pairs && hasOwnRelations(original) ? mapPairsToClasses(original) : original;
    scorePairs(pairSet, await engine.classifyPairs(listPairs(pairSet), pairSet, signal), evaluation);
  }
  return evaluation;
}

/** Whether the rows have RST relations of the corpus's own inventory. */
export function hasOwnRelations({ task, byClass }: PairSet): boolean {
  return task === 'relations' && !byClass;
}

function mapPairsToClasses({ task, rows }: PairSet): PairSet {
  return { task, byClass: true, rows: rows.map((row) => ({ ...row, label: mapLabelToClass(row.label) })) };
}

/**
 * The synchronous `evaluateEngine`, for a model that was trained on the corpus's inventory. It adds to `evaluation`,
 * and passes each analysis to `onAnalysis`.
 */
export function evaluateModel<Result extends DocumentAnalysis>(
  analyzer: SynchronousAnalyzer<Result>,
  documents: readonly AnnotatedDocument[],
  pairSets: readonly PairSet[],
  evaluation = new Evaluation(),
  onAnalysis?: (result: { gold: AnnotatedDocument; analysis: Result }) => void,
): Evaluation {
  const heldOut = selectHeldOut(analyzer.modelInfo, documents, pairSets, evaluation);
  for (const gold of heldOut.documents) {
    const analysis = analyzer.analyze(gold.text, { tokenised: gold.tokenised });
    evaluation.documents.add(gold, analysis.flatten());
    onAnalysis?.({ gold, analysis });
  }
  for (const pairSet of heldOut.pairSets) {
    scorePairs(
      pairSet,
      runToCompletion(analyzer.classifyPairsInSteps(listPairs(pairSet), pairSet)),
      evaluation,
    );
  }
  return evaluation;
}

/** Drops unannotated documents and training data, and records the names of the latter in `evaluation`. */
function selectHeldOut(
  modelInfo: ModelInfo,
  documents: readonly AnnotatedDocument[],
  pairSets: readonly PairSet[],
  evaluation: Evaluation,
): { documents: AnnotatedDocument[]; pairSets: PairSet[] } {
  const trainingFingerprints = new Set(modelInfo.trainingFingerprints);
  const isHeldOut = (name: string, contentFingerprint: number) => {
    const isTrainingData =
      trainingFingerprints.has(contentFingerprint) || trainingFingerprints.has(computeFingerprint(name));
    if (isTrainingData) evaluation.trainedOn.add(name);
    return !isTrainingData;
  };
  return {
    documents: documents.filter(
      ({ name, text, units, senses, connectives }) =>
        (units ?? senses ?? connectives) && isHeldOut(name, computeFingerprint(text)),
    ),
    pairSets: pairSets.map((pairSet) => ({
      ...pairSet,
      rows: pairSet.rows.filter(({ document, pair }) => isHeldOut(document, computePairFingerprint(pair))),
    })),
  };
}

function listPairs({ rows }: PairSet): ExcerptPair[] {
  return rows.map(({ pair }) => pair);
}

/** Senses are compared by DISRPT class, and all labels without case. */
function scorePairs(
  { task, rows }: PairSet,
  distributions: readonly LabelDistribution[],
  evaluation: Evaluation,
): void {
  rows.forEach((row, index) => {
    const gold = task === 'senses' ? mapLabelToClass(row.label) : row.label;
    const predicted = getTopLabel(distributions[index]);
    evaluation.addPair(row, task, gold, predicted.toLowerCase() === gold.toLowerCase() ? gold : predicted);
  });
}
