import { mean, median } from 'd3-array';
import type { ConfusionMatrix } from '../../evaluation/metrics';
import {
  createScoreCell,
  type ResultTable,
  type ScoreEstimate,
  type TableCell,
} from '../../evaluation/result-table';
import { estimateMean } from '../../evaluation/significance';
import { type HeldOutProtocolResult, type InflatedProtocolResult, MAZIERO_FOLD_COUNT } from './protocols';

export interface BaselineResult {
  readonly name: string;
  /** The weighted F-measure on the whole corpus. */
  readonly corpusF1: number;
  /** One per seed. */
  readonly testMatrices: readonly ConfusionMatrix[];
}

export interface RelationExperimentResults {
  readonly baselines: readonly BaselineResult[];
  readonly models: readonly {
    readonly name: string;
    readonly inflated: InflatedProtocolResult;
    /** One per seed. */
    readonly heldOut: readonly HeldOutProtocolResult[];
  }[];
  readonly batchCount: number;
}

const SPLIT_DESCRIPTION =
  'Documents are split 3:1:1 into training, validation and test sets. Scores are test set means over seeds, with 95% confidence intervals.';

const estimateF1 = (matrices: readonly ConfusionMatrix[]) =>
  estimateMean(matrices.map(({ weightedF1 }) => weightedF1));
const estimateAccuracy = (matrices: readonly ConfusionMatrix[]) =>
  estimateMean(matrices.map(({ accuracy }) => accuracy));
const roundMean = (counts: readonly number[]) => Math.round(mean(counts) ?? 0);
const createEmptyCells = (count: number) => new Array<TableCell>(count).fill(undefined);

function blankUnlessSelfTrained(
  { batchCount }: RelationExperimentResults,
  ...cells: TableCell[]
): TableCell[] {
  return batchCount > 0 ? cells : createEmptyCells(cells.length);
}

export function buildProtocolTable(results: RelationExperimentResults): ResultTable {
  return {
    name: 'maziero-2',
    title: 'Table 2: F-measure of intra-sentential relations, by protocol',
    caption:
      `The inflated protocol is the paper's: ${MAZIERO_FOLD_COUNT}-fold cross-validation that also scores the self-labelled instances against their pseudo-labels. Unlike in the paper, batches are selected on one fold. ` +
      `The honest protocol scores gold instances only. ${SPLIT_DESCRIPTION} F is weighted by class frequency. ` +
      'The paper reports 0.26, 0.22, 0.30 → 0.34 and 0.55 → 0.79, on another corpus.',
    columns: [
      'method',
      'cross-validated, initial',
      'inflated, final',
      'self-labelled instances',
      'honest, initial',
      'honest, final',
    ],
    rows: [
      ...results.baselines.map(({ name, corpusF1, testMatrices }) => [
        name,
        { value: corpusF1 },
        ...createEmptyCells(2),
        estimateF1(testMatrices),
        undefined,
      ]),
      ...results.models.map(({ name, inflated, heldOut }) => [
        name,
        { value: inflated.before },
        ...blankUnlessSelfTrained(results, { value: inflated.after }, inflated.pseudoLabelCount),
        estimateF1(heldOut.map(({ before }) => before)),
        ...blankUnlessSelfTrained(results, estimateF1(heldOut.map(({ after }) => after))),
      ]),
    ],
  };
}

export function buildTestAccuracyTable(results: RelationExperimentResults): ResultTable {
  return {
    name: 'maziero-3',
    title: 'Table 3: accuracy on a held-out test set',
    caption:
      `${SPLIT_DESCRIPTION} p is the median over seeds of a paired t-test over documents. ` +
      "The paper's decision tree scores 0.531 → 0.556 for Portuguese and 0.635 → 0.645 for English, on other corpora.",
    columns: [
      'method',
      'initial',
      'final',
      'gain',
      'p',
      'self-labelled instances',
      'batches kept',
      'iterations',
    ],
    rows: [
      ...results.baselines.map(({ name, testMatrices }) => [
        name,
        estimateAccuracy(testMatrices),
        ...createEmptyCells(6),
      ]),
      ...results.models.map(({ name, heldOut }) => [
        name,
        estimateAccuracy(heldOut.map(({ before }) => before)),
        ...blankUnlessSelfTrained(
          results,
          estimateAccuracy(heldOut.map(({ after }) => after)),
          estimateMean(heldOut.map(({ before, after }) => after.accuracy - before.accuracy)),
          createScoreCell(median(heldOut, ({ pValue }) => pValue)),
          roundMean(heldOut.map(({ pseudoLabelCount }) => pseudoLabelCount)),
          roundMean(heldOut.map(({ keptBatchCount }) => keptBatchCount)),
          results.batchCount,
        ),
      ]),
    ],
  };
}

export function buildNuclearityTable(
  modelName: string,
  crossValidatedF1: number,
  testF1: ScoreEstimate,
): ResultTable {
  return {
    name: 'maziero-nuclearity',
    title: 'Intra-sentential nuclearity',
    caption: 'F-measure over NS, SN and NN. The paper reports 0.86, on another corpus.',
    columns: ['method', 'cross-validated', 'on the test part'],
    rows: [[modelName, { value: crossValidatedF1 }, testF1]],
  };
}
