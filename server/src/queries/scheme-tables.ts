// How a model's labels are shown under a scheme.
import { groups } from 'd3-array';
import { foldLabelCase, formatRstLabel, getCoarseRelation, truncateSense } from '../discourse/labels';
import { findSimilarName } from '../discourse/scheme/label-check';
import { type LabelMapping, mapRelation, mapSense } from '../discourse/scheme/label-mapping';
import { type LabelScheme, parseSourceLabel, type SchemeLabel } from '../discourse/scheme/scheme';
import { listModelSenses, type ModelLabels } from '../discourse/scheme/scheme-building';
import type { RstLabel } from '../discourse/types';
import { omitEmptyTables, type ResultTable, type TableReport } from '../evaluation/result-table';

/** Returns a table for each layer that the scheme has, and a note for each `from` entry that no model has. */
export function describeMapping(
  scheme: LabelScheme,
  shownModels: readonly ModelLabels[],
  allModels: readonly ModelLabels[],
): TableReport {
  const { relations, senses } = scheme;
  const createTable = (name: string, title: string, rows: string[][]): ResultTable => ({
    name,
    title,
    columns: ["model's label", 'shown as', 'rule'],
    rows: rows.sort(([a], [b]) => a.slice(a.indexOf(' ') + 1).localeCompare(b.slice(b.indexOf(' ') + 1))),
  });
  const createRow = (source: string, { targets, rule }: LabelMapping<string>) => [
    source,
    targets.join(', '),
    rule ?? 'unmapped',
  ];
  const relationRows = (relations ? listModelRelations(shownModels) : []).map((label) => {
    const { targets, rule } = mapRelation(relations ?? [], label);
    return createRow(formatRstLabel(label), { targets: targets.map(formatRstLabel), rule });
  });
  const senseRows = senses
    ? listModelSenses(shownModels).map((sense) => createRow(sense, mapSense(senses, sense)))
    : [];
  const relationNames = listModelRelations(allModels).map(({ relation }) => relation);
  return {
    tables: omitEmptyTables([
      createTable('relations', 'Relations', relationRows),
      createTable('senses', 'Senses', senseRows),
    ]),
    notes: [
      ...findUnknownSources(relations, [...relationNames, ...relationNames.map(getCoarseRelation)]),
      ...findUnknownSources(
        senses,
        listModelSenses(allModels).flatMap((sense) => [3, 2, 1].map((level) => truncateSense(sense, level))),
      ),
    ],
  };
}

function listModelRelations(models: readonly ModelLabels[]): RstLabel[] {
  return groups(
    models.flatMap(({ relationLabels }) => relationLabels),
    formatRstLabel,
  ).map(([, [label]]) => label);
}

function findUnknownSources(labels: readonly SchemeLabel[] = [], modelNames: readonly string[]): string[] {
  const keys = new Set(modelNames.map(foldLabelCase));
  return labels.flatMap(({ name, from = [] }) =>
    from.flatMap((source) => {
      const sourceName = parseSourceLabel(source).name;
      if (keys.has(sourceName)) return [];
      const similar = findSimilarName(modelNames, sourceName);
      return `"${name}" is mapped from "${source}", which no bundled model has${similar ? ` (did you mean "${similar}"?)` : ''}.`;
    }),
  );
}
