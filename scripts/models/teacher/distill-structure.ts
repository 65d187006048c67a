import { LexiconIndex } from '../../../server/src/engines/linear/connective-lexicon';
import { DocumentTreeBuilder } from '../../../server/src/engines/linear/rst/document-tree';
import { parseParagraph } from '../../../server/src/engines/linear/rst/paragraph-parser';
import { SEGMENTER_FEATURES } from '../../../server/src/engines/linear/rst/segmenter';
import { BINARY_LABELS } from '../../../server/src/ml/classifier';
import { createClassifier } from '../../../server/src/ml/classifier-factory';
import { type LabelledExample, trainCascade, trainMaxEnt } from '../../../server/src/ml/trainers/examples';
import { isAnnotated } from '../../../server/src/training/parsed-document';
import {
  extractStructureExamples,
  type StructureExamples,
} from '../../../server/src/training/structure-examples';
import { type DocumentExamples, repeatByWeight } from '../trainers/discourse';
import { resolveMaxEntSettings } from '../trainers/initialization';
import { type StructureWeights, trainStructure } from '../trainers/structure';
import type { DistillationContext } from './distillation-data';
import { RELATION_TASK, SEGMENTATION_TASK, SHIFT_REDUCE_TASK } from './tasks';
import { type EmbeddedExamples, TeacherClassifier } from './teacher-classifier';
import { TeacherStructureScorer } from './teacher-structure-scorer';

const hasDerivedStructure = ({ document }: DocumentExamples) => !!document.derived?.includes('structure');

/**
 * Trains segmentation, tree and relation weights on soft labels and rule-derived labels, without gold data.
 */
export async function distillStructure(context: DistillationContext): Promise<StructureWeights> {
  const { documents, lexicon, tableHalvings } = context;
  const documentExamples = documents.map((document) => ({
    document,
    examples: extractStructureExamples(document, lexicon),
  }));
  const scorer = await trainTeacherScorer(context, documentExamples);
  for (const text of context.texts) {
    await scorer.setEmbeddings(await context.embeddingStore.getEmbeddings(text));
    const paragraphs = text.blocks.flatMap(({ sentences }) =>
      text.hasIndependentSentences ? sentences.map((sentence) => [sentence]) : [sentences],
    );
    const trees = paragraphs.map((sentences) => parseParagraph(sentences, scorer).tree);
    if (!text.hasIndependentSentences) new DocumentTreeBuilder().build(trees, scorer);
  }
  // Rule-derived examples cover connectives that are too rare in the unlabelled text.
  const getStageExamples = (stage: keyof StructureExamples) => [
    ...scorer[stage].softLabelExamples,
    ...documentExamples
      .filter(hasDerivedStructure)
      .flatMap(({ examples }): LabelledExample[] => examples[stage]),
  ];
  const [segmenterSettings, treeSettings, relationSettings] = [
    SEGMENTATION_TASK,
    SHIFT_REDUCE_TASK,
    RELATION_TASK,
  ].map(({ studentSettings }) => resolveMaxEntSettings({ tableHalvings }, studentSettings));
  // With this many examples, sharing weights between labels gains no accuracy and slows scoring.
  const ungroupedLabels = { ...scorer.relations.linear.labelSet, groups: [] };
  return {
    units: trainCascade(SEGMENTER_FEATURES, getStageExamples('units'), BINARY_LABELS, segmenterSettings),
    tree: trainMaxEnt(getStageExamples('tree'), BINARY_LABELS, treeSettings),
    relations: trainMaxEnt(getStageExamples('relations'), ungroupedLabels, relationSettings),
  };
}

/**
 * Trains the probes on gold data (or rule-derived data if there is none), plus the source language's data.
 */
async function trainTeacherScorer(
  { lexicon, tableHalvings, embeddingStore, sourceLanguage }: DistillationContext,
  documentExamples: readonly DocumentExamples[],
): Promise<TeacherStructureScorer> {
  const linearWeights = trainStructure(repeatByWeight(documentExamples), lexicon, { tableHalvings });
  const gold = documentExamples.filter(({ document }) => isAnnotated(document, 'structure'));
  const embeddedDocuments: (StructureExamples & Omit<EmbeddedExamples<never>, 'examples'>)[] = [];
  for (const { document, examples } of gold.length > 0
    ? gold
    : documentExamples.filter(hasDerivedStructure)) {
    embeddedDocuments.push({ ...examples, embeddings: await embeddingStore.getEmbeddings(document) });
  }
  for (const { document, examples } of documentExamples) {
    if (!sourceLanguage || !document.transferred) continue;
    // Without gold data, there are no target annotation guidelines to distinguish from the source
    // language's.
    embeddedDocuments.push({
      ...examples,
      embeddings: await sourceLanguage.embeddingStore.getEmbeddings(document),
      isOutOfDomain: gold.length > 0,
    });
  }
  const selectStage = <S extends keyof StructureExamples>(stage: S) =>
    embeddedDocuments.map((embedded) => ({ ...embedded, examples: embedded[stage] }));
  return new TeacherStructureScorer(
    new LexiconIndex(lexicon),
    await TeacherClassifier.train(
      SEGMENTATION_TASK,
      createClassifier(linearWeights.units, SEGMENTER_FEATURES.quick.minFeatureCount),
      selectStage('units'),
    ),
    await TeacherClassifier.train(
      SHIFT_REDUCE_TASK,
      createClassifier(linearWeights.tree),
      selectStage('tree'),
    ),
    await TeacherClassifier.train(
      RELATION_TASK,
      createClassifier(linearWeights.relations),
      selectStage('relations'),
    ),
  );
}
