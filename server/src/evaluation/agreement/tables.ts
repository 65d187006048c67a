import { rollups, sum } from 'd3-array';
import type { ConfusionMatrix } from '../metrics';
import { createScoreCell, omitEmptyTables, type ResultTable } from '../result-table';
import { type AgreementScores, computeCohensKappa } from './scores';
import { AT_SHARED_BOUNDARIES } from './tree-agreement';

const MAX_DISAGREEMENTS = 10;
/** The measures whose labels and most frequent disagreements are listed. */
export const DISAGREEMENT_MEASURES = [
  `relation ${AT_SHARED_BOUNDARIES}`,
  'relation of pairs',
  'sense level 2',
  'sense level 2 of pairs',
  'DISRPT class of pairs',
];

export function buildAgreementTables({ itemScores, labelMatrices }: AgreementScores): ResultTable[] {
  const duplicatesFineMeasure = (measure: string, { byLabel }: ConfusionMatrix) => {
    const fineMatrix = measure.startsWith('coarse ') && labelMatrices.get(measure.slice('coarse '.length));
    return fineMatrix && [...fineMatrix.byLabel.keys()].every((label) => byLabel.has(label));
  };
  const measures = [...labelMatrices].filter(([measure, matrix]) => !duplicatesFineMeasure(measure, matrix));
  const isSenseMeasure = ([measure]: [string, ConfusionMatrix]) => measure.startsWith('sense');
  return omitEmptyTables([
    {
      name: 'found',
      title: 'Agreement on annotated items',
      caption:
        'F1 = 2 × both / (first + second), where “both” counts exact matches. Parseval uses coarse relations.',
      columns: ['item', 'first', 'second', 'both', 'F1'],
      rows: [...itemScores]
        .filter(([, { goldCount, predictedCount }]) => goldCount + predictedCount > 0)
        .map(([item, score]) => [
          item,
          score.goldCount,
          score.predictedCount,
          score.correctCount,
          { value: score.f1 },
        ]),
    },
    {
      name: 'labels',
      title: 'Agreement on the labels of shared items',
      caption: "Cohen's kappa is undefined if both annotations give every item the same label.",
      columns: ['measure', 'items', 'exact match', 'kappa'],
      rows: [
        ...measures.filter((entry) => !isSenseMeasure(entry)),
        ...measures.filter(isSenseMeasure).sort(([a], [b]) => a.localeCompare(b, 'en')),
      ].map(([measure, matrix]) => [
        measure,
        matrix.count,
        { value: matrix.accuracy },
        createScoreCell(computeCohensKappa(matrix)),
      ]),
    },
    {
      name: 'disagreements',
      title: 'Most frequent disagreements',
      columns: ['measure', 'one says', 'the other says', 'count'],
      rows: measures
        .filter(([measure]) => DISAGREEMENT_MEASURES.includes(measure))
        .flatMap(([measure, matrix]) => listDisagreements(matrix).map((row) => [measure, ...row])),
    },
  ]);
}

/** Returns the most frequent unordered pairs of different labels, each with its count. */
function listDisagreements({ counts }: ConfusionMatrix): (string | number)[][] {
  const cells = [...counts].flatMap(([first, row]) =>
    [...row].flatMap(([second, count]) =>
      first === second ? [] : { labels: [first, second].sort(), count },
    ),
  );
  return rollups(
    cells,
    (mirroredCells) => ({ labels: mirroredCells[0].labels, count: sum(mirroredCells, ({ count }) => count) }),
    ({ labels }) => JSON.stringify(labels),
  )
    .map(([, cell]) => cell)
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_DISAGREEMENTS)
    .map(({ labels, count }) => [...labels, count]);
}
