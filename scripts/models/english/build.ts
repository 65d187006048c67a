import { groups } from 'd3-array';
import { LinearAnalyzer } from '../../../server/src/engines/linear/analyzer';
import type { LinearEngineModel } from '../../../server/src/engines/linear/model';
import { english } from '../../../server/src/languages/english';
import type { ParsedDocument } from '../../../server/src/training/parsed-document';
import { buildSyntaxModel } from '../build-syntax';
import { type CorpusDirectory, toUnannotatedDocument } from '../corpus-directory';
import { mineConnectiveExamples } from '../labelling/example-mining';
import type { DistillationData } from '../teacher/distillation-data';
import { trainWithDistillation } from '../teacher/train-with-distillation';
import { type DiscourseTrainingInput, trainDiscourse } from '../trainers/discourse';
import { SyntaxTrainer } from '../trainers/syntax';
import { labelEnglishByRule, loadEnglishConnectives, RARE_CONNECTIVES } from './connectives';

/** The amount of each unlabelled source that the teacher labels. */
const CHARACTERS_PER_SOURCE = 4_000_000;
const CALIBRATION_DOCUMENTS_PER_GENRE = 2;

export async function buildEnglishModel(
  corpusDirectory: CorpusDirectory,
  reportProgress: (step: string) => void,
): Promise<LinearEngineModel> {
  const gum = corpusDirectory.loadGumTrainingSet();
  const ewt = corpusDirectory.loadTreebank('ud/English-EWT');
  const treebanks = [
    ...corpusDirectory
      .loadTreebank('gum/dep')
      .filter(({ name }) => gum.some((document) => document.name === name)),
    ...ewt,
  ];
  reportProgress('inducing word clusters');
  const trainer = new SyntaxTrainer(treebanks, english, corpusDirectory.buildWordClasses(english, treebanks));
  const passages = [
    ...corpusDirectory.loadNewsArticles('en'),
    ...corpusDirectory.samplePassages(english, CHARACTERS_PER_SOURCE),
  ];
  const texts = [...ewt.map(toUnannotatedDocument), ...passages];
  const embeddingStore = corpusDirectory.createEmbeddingStore(english);
  const syntax = await buildSyntaxModel(
    { trainer, texts: passages, embeddingStore, jackknifedDocuments: [...gum, ...texts] },
    reportProgress,
  );
  const { lexicon } = loadEnglishConnectives(corpusDirectory);
  const documents = gum.map(syntax.parse);
  // Stratified by genre, because the easier genres are over-represented in GUM.
  const reserved = groups(documents, ({ gold }) => gold.name.split('_')[1]).flatMap(([, genreDocuments]) =>
    genreDocuments.slice(0, CALIBRATION_DOCUMENTS_PER_GENRE),
  );
  const createModel = (discourse: LinearEngineModel['discourse']) => ({
    language: english.code,
    syntax: syntax.model,
    discourse,
  });
  const trainingInput: DiscourseTrainingInput = { language: english, documents, lexicon };

  reportProgress('mining examples of rare connectives');
  const goldOnlyAnalyzer = new LinearAnalyzer(
    english,
    createModel(trainDiscourse(trainingInput, () => undefined)),
  );
  const minedDocuments = mineConnectiveExamples(
    corpusDirectory.loadParagraphs(english, ewt),
    { phrases: RARE_CONNECTIVES },
    goldOnlyAnalyzer.syntax,
    ({ gold }) => labelEnglishByRule(gold, goldOnlyAnalyzer),
  ).map((document): ParsedDocument => ({ ...document, skewed: true }));
  const distillationData: DistillationData = { texts: texts.map(syntax.parse), embeddingStore, reserved };
  return createModel(
    await trainWithDistillation(
      { ...trainingInput, documents: [...documents, ...minedDocuments] },
      distillationData,
      reportProgress,
    ),
  );
}
