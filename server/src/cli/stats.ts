import { groups, sum } from 'd3-array';
import { InputError } from '../errors/input-error';
import type { PermutationOptions } from '../evaluation/rate-statistics';
import { createCsvFile } from '../evaluation/table-formatting';
import { computeCorpusStatistics, countWords } from '../queries/statistics/corpus-statistics';
import { buildCorpus, type Corpus } from '../storage/corpora/corpus';
import { type CorpusFiles, isOtherLayerFile, readCorpusFiles } from '../storage/corpora/corpus-files';
import { createGroupResolver, type GroupResolver, isDirectoryGrouping } from '../storage/corpora/grouping';
import { readMixedInputs } from '../storage/corpora/mixed-inputs';
import { removeRedundantPairs } from '../storage/corpora/training-corpus';
import { compareDocuments, type GroupedDocument } from '../queries/comparison/comparison-report';
import { reportError } from './support/context';
import type { TableOptions } from './support/options';
import type { PredictionOptions } from './support/query-options';
import { outputTables } from './support/table-output';

export interface StatsOptions extends TableOptions, PredictionOptions {
  readonly by?: string;
  readonly perDocument?: boolean;
  readonly permutations: number;
  readonly seed: number;
  readonly predict?: boolean;
}

const UNGROUPED_NAME = 'all';

export async function runStats(paths: readonly string[], options: StatsOptions): Promise<void> {
  const { by, predict, perDocument, encoding } = options;
  if (!predict && (options.model ?? options.markup) !== undefined) {
    throw new InputError(`${options.model === undefined ? '--markup' : '--model'} needs --predict`);
  }
  const inputs = predict
    ? readMixedInputs(paths, encoding)
    : { ...readCorpusFiles(paths, encoding), textPaths: [] };
  inputs.problems.forEach(reportError);
  const filePaths = [
    ...inputs.files.flatMap((file) => (isOtherLayerFile(file) ? [] : file.path)),
    ...inputs.textPaths,
  ];
  const resolveGroup: GroupResolver =
    by === undefined || filePaths.length === 0 ? () => UNGROUPED_NAME : createGroupResolver(by, filePaths);
  const corpora =
    by !== undefined && isDirectoryGrouping(by)
      ? buildCorpusPerGroup(inputs, resolveGroup)
      : [buildCorpus(inputs)];
  const notes = [
    ...new Set(corpora.flatMap(({ maskedMessages, warnings }) => [...maskedMessages, ...warnings])),
  ];
  const goldDocuments = corpora.flatMap((corpus) =>
    corpus.documents.map((document) => ({ document, path: corpus.getPath(document) })),
  );
  const pairSets = corpora.flatMap((corpus) => corpus.pairSets);
  const sources: Omit<GroupedDocument, 'group'>[] = predict
    ? await (
        await import('./support/text-analysis')
      ).predictDocuments(goldDocuments, inputs.textPaths, options)
    : goldDocuments;
  const documents = sources.map(({ document }) => document);
  const countsPairs = by === undefined && !perDocument && !predict;
  const distinctPairSets = removeRedundantPairs({
    documents: goldDocuments.map(({ document }) => document),
    pairSets,
  });
  const [pairCount, distinctPairCount] = [pairSets, distinctPairSets].map((sets) =>
    sum(sets, ({ rows }) => rows.length),
  );
  if (pairCount > distinctPairCount) {
    notes.push(`Skipped ${pairCount - distinctPairCount} pair(s) whose documents are fully annotated.`);
  }
  if (!countsPairs && distinctPairCount > 0) {
    notes.push(`Skipped ${distinctPairCount} pair(s), which lack the text of their documents.`);
  }
  if (documents.length + (countsPairs ? pairCount : 0) === 0) {
    const message = predict
      ? `no text found in ${paths.join(', ')}`
      : `no annotated file found in ${paths.join(', ')}; --predict takes raw text`;
    throw new InputError([...notes, message].join('\n'));
  }
  if (predict) {
    notes.push(
      "The labels are a model's predictions. Intervals and tests do not allow for its errors, which may differ between groups.",
    );
  }

  if (by === undefined && !perDocument) {
    const wordCount = sum(sources, ({ prose, document }) => countWords(prose ?? document.text));
    const tables = computeCorpusStatistics(
      { documents, pairSets: countsPairs ? distinctPairSets : [] },
      wordCount,
    );
    return outputTables({ tables, notes }, 'stats', options, inputs.inputPaths);
  }
  const grouped = sources.map((source): GroupedDocument => ({
    ...source,
    group: resolveGroup({ path: source.path, name: source.document.name }),
  }));
  const testOptions: PermutationOptions = { permutationCount: options.permutations, seed: options.seed };
  const { tables, documentTable, charts, ...comparison } = compareDocuments(grouped, by, testOptions);
  const extraFiles = [
    createCsvFile(documentTable, 'stats'),
    ...charts.map((chart) => ({ ...chart, name: `stats-${chart.name}` })),
  ];
  const allNotes = [...notes, ...comparison.notes];
  const report = { tables: perDocument ? [documentTable] : tables, notes: allNotes };
  await outputTables(report, 'stats', options, inputs.inputPaths, perDocument ? [] : extraFiles);
}

/** Two directories may annotate the same texts, and must not be merged. */
function buildCorpusPerGroup(inputs: CorpusFiles, resolveGroup: GroupResolver): Corpus[] {
  return groups(inputs.files, ({ path }) => resolveGroup({ path, name: '' })).map(([, files]) =>
    buildCorpus({ ...inputs, files }),
  );
}
