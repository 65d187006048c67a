import { type ModelInfo, NEVER_ABORTED } from '../discourse/engine';
import { getCoarseRelation } from '../discourse/labels';
import type { PairSet } from '../discourse/types';
import { evaluateEngine, type Evaluation, hasOwnRelations } from '../evaluation/evaluate';
import { mapLabelToClass } from '../evaluation/relation-mapping';
import { describeUnconfirmedLines } from '../formats/lens/incomplete-lines';
import { formatEvaluationReport } from '../evaluation/report';
import { summarizeEvaluation } from '../evaluation/summary';
import { readCorpus } from '../storage/corpora/corpus';
import { InputError } from '../errors/input-error';
import { withScheme } from '../storage/models/scheme-registry';
import {
  reportError,
  type ModelOptions,
  openModelRegistry,
  writeStdout,
  printWarning,
} from './support/context';
import { resolveScheme, type SchemeOptions } from './support/scheme-option';

export interface EvaluateOptions extends ModelOptions, SchemeOptions {
  readonly format: 'markdown' | 'json';
  readonly goldUnits?: boolean;
  readonly errors?: boolean;
  /** The number of resamples. */
  readonly bootstrap: number;
  readonly seed: number;
}

export async function runEvaluate(paths: readonly string[], options: EvaluateOptions): Promise<void> {
  const { language, encoding, goldUnits, errors: listsErrors, bootstrap: resampleCount, seed } = options;
  const registry = withScheme(await openModelRegistry(options), resolveScheme(options.scheme, paths[0]));
  const { documents, pairSets, problems, maskedMessages, warnings } = readCorpus(paths, { encoding });
  problems.forEach(reportError);
  warnings.forEach(printWarning);
  for (const message of maskedMessages) console.error(message);
  const sentences = pairSets.flatMap(({ rows }) => rows.map(({ pair }) => pair.left.sentence));
  const languageSample = [...documents.map(({ text }) => text), ...sentences].map((text) => ({
    start: 0,
    text,
  }));
  const engine = await registry.getEngine(language, languageSample);
  const evaluation = await evaluateEngine(engine, documents, pairSets, NEVER_ABORTED, {
    goldUnits,
    listsErrors,
  });
  const { trainedOn, pairs } = evaluation;
  if (trainedOn.size > 0) {
    console.error(`Left out ${trainedOn.size} document(s) that the model was trained on.`);
  }
  const unknownRelations = findUnknownRelations(engine.modelInfo, evaluation, pairSets);
  if (unknownRelations.length > 0) {
    console.error(
      `The model lacks these relations, so they count as errors: ${unknownRelations.join(', ')}.`,
    );
  }
  if (evaluation.documents.documentCount + pairs.relations.count + pairs.senses.count === 0) {
    throw new InputError(`there is no annotated document to score${describeUnconfirmedLines(documents)}`);
  }
  const rawCount = evaluation.documents.documentCount - evaluation.goldUnitDocumentCount;
  if (goldUnits && rawCount > 0) {
    printWarning(`--gold-units: ${rawCount} document(s) have no units, so the model segments them`);
  }
  const summary = summarizeEvaluation(evaluation, engine.modelInfo, { resampleCount, seed });
  await writeStdout(
    options.format === 'json' ? `${JSON.stringify(summary)}\n` : formatEvaluationReport(summary),
  );
}

/** Returns the gold relations that the model cannot predict, at the level at which each was compared. */
function findUnknownRelations(
  { relationLabels }: ModelInfo,
  { documents, isMappedToClasses }: Evaluation,
  pairSets: readonly PairSet[],
): string[] {
  const filterUnknown = (labels: readonly string[], getKey: (label: string) => string) => {
    const knownKeys = new Set(relationLabels.map(({ relation }) => getKey(relation).toLowerCase()));
    return labels.filter((label) => !knownKeys.has(getKey(label).toLowerCase()));
  };
  const treeLabels = [...documents.relations.byLabel.keys()];
  const pairLabels = pairSets.filter(hasOwnRelations).flatMap(({ rows }) => rows.map(({ label }) => label));
  return [
    ...new Set([
      ...filterUnknown(treeLabels, isMappedToClasses.trees ? mapLabelToClass : getCoarseRelation),
      ...filterUnknown(pairLabels, isMappedToClasses.pairs ? mapLabelToClass : (label) => label),
    ]),
  ];
}
