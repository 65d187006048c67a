import { parse } from 'node:path';
import { analyzeCorpusDocument } from '../discourse/document-analysis';
import { type Engine, NEVER_ABORTED } from '../discourse/engine';
import { UNLABELLED } from '../discourse/labels';
import { getTopLabel } from '../discourse/ranking';
import { readConllu } from '../formats/conllu';
import { createCorpusLabelSelector, isCorpusLabel } from '../formats/disrpt/corpus-labels';
import { isPdtbFileName, readRels } from '../formats/disrpt/rels-reader';
import {
  createTagUpdate,
  createTagUpdates,
  detectTagSet,
  type TokenTask,
} from '../formats/disrpt/token-tags';
import { FormatError } from '../formats/format-error';
import { type RowUpdate, updateRows } from '../formats/lines';
import { getExplicitConnectives } from '../formats/pdtb/senses';
import { formatRowErrors } from '../storage/corpora/corpus-file';
import { toInputError } from '../storage/files/path-errors';
import { readTextFile } from '../storage/files/read-files';
import { withScheme } from '../storage/models/scheme-registry';
import { type ModelOptions, openModelRegistry, printWarning, writeStdout } from './support/context';
import { resolveScheme, type SchemeOptions } from './support/scheme-option';

export interface PredictOptions extends ModelOptions, SchemeOptions {
  readonly task?: TokenTask;
}

/** Returns the engine for the language of `texts`. */
type EngineResolver = (texts: readonly string[]) => Promise<Engine>;

interface Predictions {
  /** By line. A damaged row stays, since scorers compare files row by row, but its label is removed. */
  readonly updates: readonly (readonly [number, RowUpdate])[];
  readonly rowErrors: readonly FormatError[];
}

export async function runPredict(file: string, options: PredictOptions): Promise<void> {
  const { language, task, encoding } = options;
  const scheme = resolveScheme(options.scheme, file);
  const registry = withScheme(await openModelRegistry(options), scheme);
  const resolveEngine: EngineResolver = (texts) =>
    registry.getEngine(
      language,
      texts.map((text) => ({ start: 0, text })),
    );
  const content = readTextFile(file, { encoding, onWarning: printWarning });
  const { updates, rowErrors } = await predictFile(file, content, resolveEngine, task).catch(
    (error: unknown) => {
      throw toInputError(file, error);
    },
  );
  formatRowErrors(file, rowErrors).forEach(printWarning);
  await writeStdout(updateRows(content, new Map(updates)));
}

async function predictFile(
  file: string,
  content: string,
  resolveEngine: EngineResolver,
  task?: TokenTask,
): Promise<Predictions> {
  const { name, ext } = parse(file);
  const isPdtb = isPdtbFileName(name);
  switch (ext.toLowerCase()) {
    case '.rels':
      return predictPairs(content, resolveEngine, isPdtb);
    case '.tok':
    case '.conllu':
      return predictTags(content, resolveEngine, task ?? (isPdtb ? 'connectives' : 'units'));
    default:
      throw new FormatError('expected a .rels, .tok or .conllu file');
  }
}

async function predictPairs(
  content: string,
  resolveEngine: EngineResolver,
  isPdtb: boolean,
): Promise<Predictions> {
  const rowErrors: FormatError[] = [];
  const { rows, labelIndex, hasTypeColumn } = readRels(content, (error) => rowErrors.push(error));
  const pairs = rows.map(({ pair }) => pair);
  const engine = await resolveEngine(pairs.map(({ left }) => left.sentence));
  const { nonExplicitSenses, relationLabels, scheme } = engine.modelInfo;
  const labels = isPdtb ? nonExplicitSenses : relationLabels.map(({ relation }) => relation);
  if (labels.every((label) => label === UNLABELLED)) {
    throw new FormatError(
      `the model was not trained on ${isPdtb ? 'senses without a connective' : 'relations'}, so it cannot label pairs`,
    );
  }
  // The scorers of the editions up to 2023 expect the corpus's own inventory.
  const inventory = new Set(rows.map(({ label }) => label));
  const hasCorpusLabels = !hasTypeColumn && [...inventory].some((label) => isCorpusLabel(label, scheme));
  // Under a scheme, the class is that of the scheme's relation, as in exported rows.
  const byClass = isPdtb || !(hasCorpusLabels || scheme?.relations);
  const selectLabel =
    byClass && !hasCorpusLabels
      ? getTopLabel
      : createCorpusLabelSelector(hasCorpusLabels ? inventory : new Set(), scheme);
  const task = { task: isPdtb ? 'senses' : 'relations', byClass } as const;
  const distributions = await engine.classifyPairs(pairs, task, NEVER_ABORTED);
  const createLabelUpdate =
    (label: string): RowUpdate =>
    (cells) =>
      cells.with(Math.min(labelIndex, cells.length - 1), label);
  return {
    updates: [
      ...rows.map(({ line }, index) => [line, createLabelUpdate(selectLabel(distributions[index]))] as const),
      ...rowErrors.map(({ line = 0 }) => [line, createLabelUpdate('_')] as const),
    ],
    rowErrors,
  };
}

async function predictTags(
  content: string,
  resolveEngine: EngineResolver,
  task: TokenTask,
): Promise<Predictions> {
  const rowErrors: FormatError[] = [];
  const documents = readConllu(content, (error) => rowErrors.push(error));
  const tagSet = detectTagSet(content);
  const engine = await resolveEngine(documents.map(({ text }) => text));
  const updates: ReturnType<typeof createTagUpdates>[] = [];
  for (const document of documents) {
    const { units, senses } = await analyzeCorpusDocument(engine, document, NEVER_ABORTED);
    updates.push(
      createTagUpdates(
        document.sentences.flat(),
        task,
        task === 'units' ? units : getExplicitConnectives(senses),
        tagSet,
      ),
    );
  }
  const damagedRowUpdates = rowErrors.map(({ line = 0 }) => [line, createTagUpdate('')] as const);
  return { updates: [...updates.flat(), ...damagedRowUpdates], rowErrors };
}
