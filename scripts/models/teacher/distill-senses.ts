import type {
  LinearStructureScorer,
  SentenceTree,
} from '../../../server/src/engines/linear/rst/paragraph-parser';
import {
  type ArgumentPair,
  type ConnectiveLink,
  createGoldArgumentPair,
  linkConnective,
  listArgumentPairs,
} from '../../../server/src/engines/linear/senses/arguments';
import { SenseParser } from '../../../server/src/engines/linear/senses/sense-parser';
import { trainMaxEnt } from '../../../server/src/ml/trainers/examples';
import { isAnnotated, parseDocumentStructure } from '../../../server/src/training/parsed-document';
import { extractSenseExamples, type SenseExamples } from '../../../server/src/training/sense-examples';
import { repeatByWeight } from '../trainers/discourse';
import { resolveMaxEntSettings } from '../trainers/initialization';
import { type SenseWeights, trainSenses } from '../trainers/senses';
import type { DistillationContext } from './distillation-data';
import { EXPLICIT_SENSE_TASK, NON_EXPLICIT_SENSE_TASK } from './tasks';
import { type EmbeddedExamples, TeacherClassifier } from './teacher-classifier';

interface SenseTeachers {
  /** Identifies connectives and their arguments. */
  readonly parser: SenseParser;
  readonly explicitTeacher: TeacherClassifier<ConnectiveLink>;
  readonly nonExplicitTeacher: TeacherClassifier<ArgumentPair>;
}

/**
 * Trains sense weights on the teacher's soft labels only. `scorer` must not be trained on the gold data, or
 * its relation features would leak the gold senses.
 */
export async function distillSenses(
  context: DistillationContext,
  scorer: LinearStructureScorer,
): Promise<SenseWeights> {
  const teachers = await trainSenseTeachers(context, scorer);
  const { explicitTeacher, nonExplicitTeacher } = teachers;
  for (const text of context.texts) {
    const embeddings = await context.embeddingStore.getEmbeddings(text);
    for (const teacher of [explicitTeacher, nonExplicitTeacher]) await teacher.setEmbeddings(embeddings);
    const sentences = parseDocumentStructure(text, scorer).paragraphs.flatMap(({ parse }) => parse.sentences);
    sentences.forEach((sentence, index) =>
      recordSenseDecisions(
        teachers,
        sentence,
        text.hasIndependentSentences ? undefined : sentences[index - 1],
      ),
    );
  }
  const { tableHalvings } = context;
  return {
    marked: trainMaxEnt(
      explicitTeacher.softLabelExamples,
      explicitTeacher.linear.labelSet,
      EXPLICIT_SENSE_TASK.studentSettings,
    ),
    unmarked: trainMaxEnt(
      nonExplicitTeacher.softLabelExamples,
      nonExplicitTeacher.linear.labelSet,
      resolveMaxEntSettings({ tableHalvings }, NON_EXPLICIT_SENSE_TASK.studentSettings),
    ),
  };
}

async function trainSenseTeachers(
  { documents, lexicon, tableHalvings, embeddingStore, sourceLanguage }: DistillationContext,
  scorer: LinearStructureScorer,
): Promise<SenseTeachers> {
  const documentExamples = documents.map((document) => ({
    document,
    examples: extractSenseExamples(parseDocumentStructure(document, scorer), lexicon, scorer.relations),
  }));
  const parser = new SenseParser(
    trainSenses(repeatByWeight(documentExamples), lexicon, { tableHalvings }),
    scorer.relations,
  );
  const embeddedDocuments: (SenseExamples & Omit<EmbeddedExamples<never>, 'examples'>)[] = [];
  for (const { document, examples } of documentExamples.filter(({ document }) =>
    isAnnotated(document, 'senses'),
  )) {
    embeddedDocuments.push({ ...examples, embeddings: await embeddingStore.getEmbeddings(document) });
  }
  if (sourceLanguage) {
    for (const { document, examples } of sourceLanguage.senses) {
      embeddedDocuments.push({
        ...examples,
        embeddings: await sourceLanguage.embeddingStore.getEmbeddings(document),
      });
    }
  }
  const explicitExamples = embeddedDocuments.map((embedded) => ({ ...embedded, examples: embedded.marked }));
  const nonExplicitExamples = embeddedDocuments.map((embedded) => ({
    ...embedded,
    examples: embedded.unmarked.map((example) => ({
      ...example,
      allowed: parser.nonExplicitMasks[example.choice],
    })),
  }));
  return {
    parser,
    explicitTeacher: await TeacherClassifier.train(
      EXPLICIT_SENSE_TASK,
      parser.explicitClassifier,
      explicitExamples,
    ),
    nonExplicitTeacher: await TeacherClassifier.train(
      NON_EXPLICIT_SENSE_TASK,
      parser.nonExplicitClassifier,
      nonExplicitExamples,
    ),
  };
}

/**
 * Records soft labels for each pair that the parser classifies. A pair with a sense is also recorded as a
 * gold argument pair.
 */
function recordSenseDecisions(
  { parser, explicitTeacher, nonExplicitTeacher }: SenseTeachers,
  current: SentenceTree,
  previous: SentenceTree | undefined,
): void {
  const { betweenClauses, betweenSentences, listed } = parser.nonExplicitMasks;
  const predictions = parser.parse(current, previous);
  for (const { argumentPair, connective, sense } of predictions) {
    const link = connective && linkConnective(connective, argumentPair);
    if (link) explicitTeacher.predictAndRecord(link);
    if (sense) {
      nonExplicitTeacher.predictAndRecord(createGoldArgumentPair(argumentPair, parser.relations), listed);
    }
  }
  const explicitEduIndices = predictions.flatMap(({ argumentPair, connective }) =>
    connective && argumentPair.relation ? argumentPair.eduIndex : [],
  );
  for (const argumentPair of listArgumentPairs(current, previous, parser.relations)) {
    if (explicitEduIndices.includes(argumentPair.eduIndex)) continue;
    nonExplicitTeacher.predictAndRecord(
      argumentPair,
      argumentPair.left.sentence === argumentPair.right.sentence ? betweenClauses : betweenSentences,
    );
  }
}
