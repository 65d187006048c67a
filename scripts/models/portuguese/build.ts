import type { LinearEngineModel } from '../../../server/src/engines/linear/model';
import { SyntaxAnalyzer } from '../../../server/src/engines/linear/syntax/syntax-analyzer';
import { portuguese } from '../../../server/src/languages/portuguese';
import { buildSyntaxModel } from '../build-syntax';
import { fitConfidenceThreshold } from '../confidence-threshold';
import { type CorpusDirectory, toUnannotatedDocument } from '../corpus-directory';
import { createSourceLanguageData, type EnglishSource } from '../labelling/transfer';
import type { DistillationText } from '../teacher/distillation-data';
import { trainWithDistillation } from '../teacher/train-with-distillation';
import type { DiscourseTrainingInput } from '../trainers/discourse';
import { SyntaxTrainer } from '../trainers/syntax';
import { buildPortugueseTrainingSet, PORTUGUESE_VARIETIES } from './training-set';

/** The amount of each unlabelled source that the teacher labels. */
const CHARACTERS_PER_SOURCE = 800_000;

export async function buildPortugueseModel(
  corpusDirectory: CorpusDirectory,
  reportProgress: (step: string) => void,
  english: EnglishSource,
): Promise<LinearEngineModel> {
  const bosque = corpusDirectory.loadTreebank('ud/Portuguese-Bosque');
  const [porttinari, gsd] = ['Porttinari', 'GSD'].map((name) =>
    corpusDirectory.loadTreebankChunks(`ud/Portuguese-${name}`),
  );
  // GSD has no `VerbForm` features, so it is used only as unlabelled text.
  const treebanks = [...bosque, ...porttinari];
  reportProgress('inducing word clusters');
  const trainer = new SyntaxTrainer(
    treebanks,
    portuguese,
    corpusDirectory.buildWordClasses(portuguese, [...treebanks, ...gsd]),
  );
  const passages = [
    ...PORTUGUESE_VARIETIES.flatMap((variety) => corpusDirectory.loadNewsArticles(variety)),
    ...corpusDirectory.samplePassages(portuguese, CHARACTERS_PER_SOURCE),
  ];
  const [runningTexts, sentenceCollections] = [
    [...bosque.map(toUnannotatedDocument), ...passages],
    [...porttinari, ...gsd].map(toUnannotatedDocument),
  ];
  const embeddingStore = corpusDirectory.createEmbeddingStore(portuguese, 'pt-BR');
  const syntax = await buildSyntaxModel(
    {
      trainer,
      texts: [...gsd.map(toUnannotatedDocument), ...passages],
      embeddingStore,
      jackknifedDocuments: [...runningTexts, ...sentenceCollections],
    },
    reportProgress,
  );
  const syntaxAnalyzer = new SyntaxAnalyzer(portuguese, syntax.model);

  reportProgress('deriving senses from RST trees and English predictions');
  const { documents, lexicon, reserved } = buildPortugueseTrainingSet(
    corpusDirectory,
    syntaxAnalyzer,
    treebanks,
    english,
  );
  const trainingInput: DiscourseTrainingInput = {
    language: portuguese,
    documents,
    lexicon,
    tableHalvings: 1,
  };
  const texts = [
    ...runningTexts.map(syntax.parse),
    ...sentenceCollections.map((text): DistillationText => ({
      ...syntax.parse(text),
      hasIndependentSentences: true,
    })),
  ];
  const discourse = await trainWithDistillation(
    trainingInput,
    { texts, embeddingStore, reserved, sourceLanguage: createSourceLanguageData(corpusDirectory, english) },
    reportProgress,
  );
  const model = { language: portuguese.code, syntax: syntax.model, discourse };
  return fitConfidenceThreshold(model, portuguese, corpusDirectory);
}
