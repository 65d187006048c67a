// The tables that `agreement --list` adds.
import { greatest, rollup } from 'd3-array';
import { formatEduSpan } from '../../diagram/model';
import { formatBoundaryExcerpt } from '../../text/boundary-excerpt';
import type { ConfusionMatrix } from '../metrics';
import { createScoreCell, omitEmptyTables, type ResultTable, type TableCell } from '../result-table';
import {
  type ComparedDocument,
  type Disagreement,
  DISAGREEMENT_KINDS,
  type DisagreementSide,
} from './disagreements';
import { AgreementScores, computeCohensKappa } from './scores';
import { DISAGREEMENT_MEASURES } from './tables';
import { AT_SHARED_BOUNDARIES } from './tree-agreement';

const RELATION_MEASURE = `relation ${AT_SHARED_BOUNDARIES}`;
const MAX_QUOTED_WORDS = 12;

export function buildDisagreementTables(
  scores: AgreementScores,
  documents: readonly ComparedDocument[],
  disagreements: readonly Disagreement[],
): ResultTable[] {
  return omitEmptyTables([
    buildDocumentTable(documents),
    buildLabelTable(scores),
    buildListTable(disagreements),
  ]);
}

function buildDocumentTable(documents: readonly ComparedDocument[]): ResultTable {
  const rows = documents.map(({ name, layers, disagreements }) => {
    const scores = new AgreementScores();
    for (const { compare, pair } of layers) compare(pair, scores);
    const getF1 = (measure: string) => {
      const score = scores.itemScores.get(measure);
      return createScoreCell(score && score.goldCount + score.predictedCount > 0 ? score.f1 : undefined);
    };
    const getExactMatch = (measure: string) => createScoreCell(scores.labelMatrices.get(measure)?.accuracy);
    const relationMatrix = scores.labelMatrices.get(RELATION_MEASURE);
    const counts = rollup(
      disagreements,
      ({ length }) => length,
      ({ kind }) => kind,
    );
    return new Map<string, TableCell>([
      ['document', name],
      ['unit F1', getF1('unit boundaries')],
      ['span F1', getF1('Parseval span')],
      ['nuclearity match', getExactMatch(`nuclearity ${AT_SHARED_BOUNDARIES}`)],
      ['relation match', getExactMatch(RELATION_MEASURE)],
      ['relation kappa', createScoreCell(relationMatrix && computeCohensKappa(relationMatrix))],
      ['sense match', getExactMatch('sense level 2')],
      ...DISAGREEMENT_KINDS.map((kind) => [kind, counts.get(kind) ?? 0] as const),
    ]);
  });
  const columns = [...(rows.at(0)?.keys() ?? [])].filter((column) => rows.some((row) => row.get(column)));
  return {
    name: 'documents',
    title: 'Agreement by document',
    caption:
      'Matches are at shared boundaries, and senses at level 2. The whole numbers count disagreements.',
    columns,
    rows: rows.map((row) => columns.map((column) => row.get(column))),
  };
}

function buildLabelTable({ labelMatrices }: AgreementScores): ResultTable {
  return {
    name: 'by-label',
    title: 'Agreement by label',
    columns: ['measure', 'label', 'first', 'second', 'both', 'F1', 'most confused with'],
    rows: [...labelMatrices]
      .filter(([measure]) => DISAGREEMENT_MEASURES.includes(measure))
      .flatMap(([measure, matrix]) =>
        [...matrix.byLabel]
          .sort(([, a], [, b]) => b.goldCount + b.predictedCount - a.goldCount - a.predictedCount)
          .map(([label, { goldCount, predictedCount, correctCount, f1 }]) => [
            measure,
            label,
            goldCount,
            predictedCount,
            correctCount,
            { value: f1 },
            findMostConfusedLabel(matrix, label),
          ]),
      ),
  };
}

function findMostConfusedLabel({ byLabel, counts }: ConfusionMatrix, label: string): string | undefined {
  const countConfusions = (other: string) =>
    (counts.get(label)?.get(other) ?? 0) + (counts.get(other)?.get(label) ?? 0);
  const candidates = [...byLabel.keys()].filter((other) => other !== label && countConfusions(other) > 0);
  return greatest(candidates, countConfusions);
}

function buildListTable(disagreements: readonly Disagreement[]): ResultTable {
  return {
    name: 'list',
    title: 'Disagreements',
    caption:
      'The boundary is at ‖. Units are numbered from 1, and are cut at the boundaries of both annotations. Lines are those of the first.',
    columns: ['document', 'line', 'unit', 'kind', 'first', 'second', 'text'],
    rows: disagreements.map(({ document, boundary, kind, first, second, before, after }) => [
      document,
      first.line,
      boundary === undefined ? undefined : boundary + 1,
      kind,
      formatSide(first),
      formatSide(second),
      formatBoundaryExcerpt(before, after, MAX_QUOTED_WORDS),
    ]),
  };
}

function formatSide(side: DisagreementSide): string {
  const { startsUnit, left, right, continuesNode, nuclearity, relation, senses } = side;
  const links =
    side.signals?.map(({ type, subtype, wording }) =>
      [type, subtype !== type && subtype, wording && `"${wording}"`].filter(Boolean).join(' '),
    ) ??
    side.secondaryEdges?.map(
      (edge) => `${edge.relation} (${formatEduSpan(edge.source)} → ${formatEduSpan(edge.target)})`,
    );
  if (links) return links.join('; ') || 'absent';
  if (senses) {
    const items = senses.map(({ type, wording, sense }) =>
      [type, wording && `"${wording}"`, sense !== type && sense].filter(Boolean).join(' '),
    );
    return items.join('; ') || 'no sense';
  }
  if (startsUnit === false) return 'no boundary';
  const spans =
    left && right && `(${formatEduSpan(left)}, ${formatEduSpan(right)}${continuesNode ? ' continued' : ''})`;
  return [nuclearity, relation ?? 'no relation', spans].filter(Boolean).join(' ');
}
