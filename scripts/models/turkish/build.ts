import type { LinearEngineModel } from '../../../server/src/engines/linear/model';
import { turkish } from '../../../server/src/languages/turkish';
import { buildSyntaxModel } from '../build-syntax';
import { fitConfidenceThreshold } from '../confidence-threshold';
import { type CorpusDirectory, toUnannotatedDocument } from '../corpus-directory';
import { createSourceLanguageData, type EnglishSource } from '../labelling/transfer';
import type { DistillationText } from '../teacher/distillation-data';
import { trainWithDistillation } from '../teacher/train-with-distillation';
import type { DiscourseTrainingInput } from '../trainers/discourse';
import { SyntaxTrainer } from '../trainers/syntax';
import { buildTurkishTrainingSet } from './training-set';

/** The amount of each unlabelled source that the teacher labels. */
const CHARACTERS_PER_SOURCE = 500_000;

export async function buildTurkishModel(
  corpusDirectory: CorpusDirectory,
  reportProgress: (step: string) => void,
  english: EnglishSource,
): Promise<LinearEngineModel> {
  const loadTreebanks = (names: string[]) =>
    names.flatMap((name) => corpusDirectory.loadTreebankChunks(`ud/Turkish-${name}`));
  const treebanks = loadTreebanks(['BOUN', 'IMST', 'GB']);
  // These treebanks tag participles as adjectives or nouns, so they are used only as unlabelled text.
  const textOnlyTreebanks = loadTreebanks(['PUD', 'Kenet', 'Penn', 'FrameNet']);
  reportProgress('inducing word clusters');
  const wordClasses = corpusDirectory.buildWordClasses(turkish, [...treebanks, ...textOnlyTreebanks]);
  const trainer = new SyntaxTrainer(treebanks, turkish, wordClasses);
  const passages = [
    ...corpusDirectory.loadNewsArticles('tr'),
    ...corpusDirectory.samplePassages(turkish, CHARACTERS_PER_SOURCE),
  ];
  const unlabelled = [...passages, ...textOnlyTreebanks.map(toUnannotatedDocument)];
  const embeddingStore = corpusDirectory.createEmbeddingStore(turkish);
  const jackknifedDocuments = [...treebanks.map(toUnannotatedDocument), ...unlabelled];
  const syntax = await buildSyntaxModel(
    { trainer, texts: unlabelled, embeddingStore, jackknifedDocuments },
    reportProgress,
  );

  reportProgress('deriving labels from rules and English predictions');
  const { documents, lexicon, reserved } = buildTurkishTrainingSet(
    corpusDirectory,
    syntax,
    { treebanks, textOnlyTreebanks },
    english,
  );
  const trainingInput: DiscourseTrainingInput = { language: turkish, documents, lexicon, tableHalvings: 2 };
  const texts = unlabelled.map((text, index): DistillationText => ({
    ...syntax.parse(text),
    hasIndependentSentences: index >= passages.length,
  }));
  const discourse = await trainWithDistillation(
    trainingInput,
    { texts, embeddingStore, reserved, sourceLanguage: createSourceLanguageData(corpusDirectory, english) },
    reportProgress,
  );
  const model = { language: turkish.code, syntax: syntax.model, discourse };
  return fitConfidenceThreshold(model, turkish, corpusDirectory);
}
