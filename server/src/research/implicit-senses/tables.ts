import { groups } from 'd3-array';
import { countFrequencies } from '../../evaluation/frequencies';
import type { ResultTable, TableCell } from '../../evaluation/result-table';
import { estimateMean } from '../../evaluation/significance';
import { type AblationResult, BEST_COMBINATION_ROW, scorePositiveBaseline } from './ablation';
import { type BinaryConfusionMatrix, LOSS_BY_LEARNER } from './binary-classifier';
import { TOP_LEVEL_SENSES, type TopLevelSense } from './instances';
import type { BalancedSplit } from './splits';

/** The results for one class, over all seeds. */
export interface OneVsRestResults {
  readonly senseClass: TopLevelSense;
  /** Any seed's split: all have the same set sizes. */
  readonly split: BalancedSplit;
  readonly implicitOnly: readonly AblationResult[];
  /** Empty if the class has no explicit relations. */
  readonly withExplicit: readonly AblationResult[];
}

export function buildImplicitSenseTables(
  classResults: readonly OneVsRestResults[],
  seedCount: number,
): ResultTable[] {
  return [
    buildSummaryTable(classResults, seedCount),
    {
      name: 'sizes',
      title: 'Tables 4.3 and 4.4: instances',
      caption: 'Half of each set belongs to the class, and half is sampled from the other three classes.',
      columns: ['class', 'implicit training', 'explicit training', 'test'],
      rows: classResults.map(({ senseClass, split: { training, explicit, test } }) => [
        senseClass,
        ...[training, explicit, test].map(({ length }) => length),
      ]),
    },
    ...classResults.map((results) => buildClassTable(results, false)),
    ...classResults
      .filter(({ withExplicit }) => withExplicit.length > 0)
      .map((results) => buildClassTable(results, true)),
  ];
}

function buildSummaryTable(classResults: readonly OneVsRestResults[], seedCount: number): ResultTable {
  const listBestScores = (results: readonly AblationResult[], learner: string) =>
    results
      .filter((result) => result.learner === learner && result.rowName === BEST_COMBINATION_ROW)
      .map(({ matrix }) => matrix.positiveScore.f1);
  const splitDescription =
    seedCount > 1
      ? `Means over ${seedCount} random splits, with 95% confidence intervals.`
      : 'One random split.';
  return {
    name: 'summary',
    title: 'Implicit senses, after Kurfalı (2016): F of the best combination',
    caption: `${splitDescription} The combination is selected by cross-validated accuracy on each split's training set.`,
    columns: ['class', 'learner', 'implicit only', 'with explicit', 'change', 'always yes'],
    rows: classResults.flatMap(({ senseClass, split, implicitOnly, withExplicit }) =>
      Object.keys(LOSS_BY_LEARNER).map((learner) => {
        const [before, after] = [
          listBestScores(implicitOnly, learner),
          listBestScores(withExplicit, learner),
        ];
        const changes = after.map((score, seedIndex) => score - before[seedIndex]);
        const estimates = [before, after, changes].map((scores) =>
          scores.length > 0 ? estimateMean(scores) : undefined,
        );
        return [senseClass, learner, ...estimates, { value: scorePositiveBaseline(split).positiveScore.f1 }];
      }),
    ),
  };
}

function buildClassTable(
  { senseClass, split, implicitOnly, withExplicit }: OneVsRestResults,
  includeExplicit: boolean,
): ResultTable {
  const tableNumber = `5.${1 + TOP_LEVEL_SENSES.indexOf(senseClass) + (includeExplicit ? TOP_LEVEL_SENSES.length : 0)}`;
  const results = includeExplicit ? withExplicit : implicitOnly;
  const rows = groups(results, ({ learner, rowName }) => `${learner} ${rowName}`).map(([, seedResults]) => {
    const [{ learner, rowName }] = seedResults;
    const mostFrequent = countFrequencies(
      seedResults.flatMap(({ selectedGroups }) => selectedGroups ?? []),
    ).at(0);
    const selection = mostFrequent
      ? ` (${mostFrequent[1]} of ${seedResults.length}: ${mostFrequent[0]})`
      : '';
    return [learner, rowName + selection, ...buildScoreCells(seedResults.map(({ matrix }) => matrix))];
  });
  return {
    name: `table-${tableNumber}`,
    title: `Table ${tableNumber}: ${senseClass} vs. the rest${includeExplicit ? ', with explicit relations added' : ''}`,
    columns: ['learner', 'features', 'accuracy', 'precision', 'recall', 'F'],
    rows: [...rows, ['always yes', 'none', ...buildScoreCells([scorePositiveBaseline(split)])]],
  };
}

function buildScoreCells(matrices: readonly BinaryConfusionMatrix[]): TableCell[] {
  return [
    estimateMean(matrices.map(({ accuracy }) => accuracy)),
    ...(['precision', 'recall', 'f1'] as const).map((metric) =>
      estimateMean(matrices.map(({ positiveScore }) => positiveScore[metric])),
    ),
  ];
}
