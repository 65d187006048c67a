import { InputError, NoTrainingDataError } from '../../errors/input-error';
import { findMostFrequent } from '../../evaluation/frequencies';
import { formatDocumentCounts, getLanguage, LANGUAGES } from '../../languages';
import { getLanguageName, normalizeLanguageTag } from '../../languages/generic';
import { identifyLanguage } from '../../languages/identify';
import { listDocumentNames, type TrainingData } from '../../training/adaptation/training-data';
import { AUTO_LANGUAGE } from '../models/model-registry';
import { readCorpus } from './corpus';
import { resolveNameCollisions } from './name-collisions';

/** In characters. Shorter texts are identified together. */
const MIN_IDENTIFIABLE_LENGTH = 300;

export interface CorpusSelection {
  readonly paths: readonly string[];
  /** A language code, or `AUTO_LANGUAGE`. */
  readonly language: string;
  /** The language to select, if the corpus has several and this is one of them. */
  readonly preferredLanguage?: string;
  /** For files that declare no encoding. By default it is detected. */
  readonly encoding?: string;
}

export interface TrainingCorpus {
  readonly language: string;
  readonly data: TrainingData;
  /** The number of documents in each language of the corpus, largest first. */
  readonly documentCounts: ReadonlyMap<string, number>;
  /** The number of documents that were excluded because their text is replaced by underscores. */
  readonly maskedCount: number;
  /** The number of `notes` about conflicting annotation files or undecodable bytes. */
  readonly warningCount: number;
  /** The files that could not be read. */
  readonly problems: readonly string[];
  /** What else was excluded, and why. */
  readonly notes: readonly string[];
}

/** A document or pair set, with the language that its file declares. */
interface LanguageSample {
  readonly texts: readonly string[];
  readonly declaredLanguage?: string;
}

/** Reads the part of a corpus that is in one language. */
export function readTrainingCorpus({
  paths,
  language: setting,
  preferredLanguage,
  encoding,
}: CorpusSelection): TrainingCorpus {
  const corpus = readCorpus(paths, { encoding });
  const { problems, maskedMessages, warnings } = corpus;
  const annotatedDocuments = corpus.documents.filter(({ confirmations, units, senses, connectives }) =>
    confirmations ? confirmations.length > 0 : (units ?? senses ?? connectives),
  );
  const distinct = resolveNameCollisions(
    { documents: annotatedDocuments, pairSets: corpus.pairSets },
    corpus.getPath,
  );
  const { documents } = distinct;
  const pairSets = removeRedundantPairs(distinct);
  const samples = [
    ...documents.map(({ text, language }) => ({ texts: [text], declaredLanguage: language })),
    ...pairSets.map(({ rows }) => ({ texts: rows.map(({ pair }) => pair.left.sentence) })),
  ];
  if (samples.length === 0) {
    throw new NoTrainingDataError(
      [...problems, ...maskedMessages, 'there is nothing annotated to learn from'].join('\n'),
    );
  }

  const requestedLanguage = setting === AUTO_LANGUAGE ? undefined : parseLanguageCode(setting);
  const codes = assignLanguages(samples, requestedLanguage);
  const selectData = (code: string): TrainingData => ({
    documents: documents.filter((_, index) => codes[index] === code),
    pairSets: pairSets.filter((_, index) => codes[documents.length + index] === code),
  });
  const counts = [...new Set(codes)]
    .map((code) => [code, listDocumentNames(selectData(code)).length] as const)
    .sort((a, b) => b[1] - a[1]);
  const language = requestedLanguage ?? codes.find((code) => code === preferredLanguage) ?? counts[0][0];
  if (!codes.includes(language)) {
    throw new NoTrainingDataError(
      `there is nothing annotated in ${getLanguage(language).name} to learn from, only ${formatDocumentCounts(counts)}`,
    );
  }
  const languageNotes = counts
    .filter(([code]) => code !== language)
    .map((count) => `excluded ${formatDocumentCounts([count])}, which needs a separate model`);
  return {
    language,
    data: selectData(language),
    documentCounts: new Map(counts),
    maskedCount: maskedMessages.length,
    warningCount: warnings.length,
    problems,
    notes: [...maskedMessages, ...warnings, ...languageNotes],
  };
}

/** A language code for each sample. One that declares none gets `requestedLanguage`, or else is identified. */
function assignLanguages(
  samples: readonly LanguageSample[],
  requestedLanguage: string | undefined,
): string[] {
  const isIdentifiable = (texts: readonly string[]) => texts.join().length >= MIN_IDENTIFIABLE_LENGTH;
  const codes = samples.map(
    ({ texts, declaredLanguage }) =>
      (declaredLanguage ? normalizeLanguageTag(declaredLanguage) : undefined) ??
      requestedLanguage ??
      (isIdentifiable(texts) ? identifyTextLanguage(texts) : undefined),
  );
  const knownCodes = codes.filter((code) => code !== undefined);
  const shortTexts = samples.flatMap(({ texts }, index) => (codes[index] ? [] : texts));
  const shortTextLanguage =
    knownCodes.length === 0 || isIdentifiable(shortTexts)
      ? identifyTextLanguage(shortTexts)
      : findMostFrequent(knownCodes);
  return codes.map((code) => code ?? shortTextLanguage);
}

/** Removes the pairs of fully annotated documents, which duplicate those annotations in another label set. */
export function removeRedundantPairs({ documents, pairSets }: TrainingData): TrainingData['pairSets'] {
  const listAnnotatedNames = (layer: 'relations' | 'senses') =>
    new Set(documents.flatMap((gold) => (gold[layer]?.length ? gold.name : [])));
  const annotated = { relations: listAnnotatedNames('relations'), senses: listAnnotatedNames('senses') };
  return pairSets
    .map((set) => ({ ...set, rows: set.rows.filter(({ document }) => !annotated[set.task].has(document)) }))
    .filter(({ rows }) => rows.length > 0);
}

export function identifyTextLanguage(texts: readonly string[]): string {
  const blocks = texts.map((text) => ({ start: 0, text }));
  return identifyLanguage(blocks, [...LANGUAGES.keys()]);
}

function parseLanguageCode(setting: string): string {
  const code = normalizeLanguageTag(setting);
  if (!code || !getLanguageName(code)) {
    throw new InputError(`invalid language "${setting}": expected a code such as en or de`);
  }
  return code;
}
