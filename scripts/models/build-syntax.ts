import type { AnnotatedDocument } from '../../server/src/discourse/types';
import { SyntaxAnalyzer, type SyntaxModel } from '../../server/src/engines/linear/syntax/syntax-analyzer';
import { createFolds } from '../../server/src/ml/folds';
import { type ParsedDocument, parseDocument } from '../../server/src/training/parsed-document';
import type { EmbeddingStore } from './teacher/embedding-store';
import { parseWithTeacher } from './teacher/parse-with-teacher';
import type { SyntaxTrainer } from './trainers/syntax';

const FOLD_COUNT = 3;

export interface SyntaxBuildOptions {
  readonly trainer: SyntaxTrainer;
  /** Unlabelled text for the teacher to parse. */
  readonly texts: readonly AnnotatedDocument[];
  readonly embeddingStore: EmbeddingStore;
  /**
   * The documents that the discourse models are trained on. Each is parsed by a model that excludes its
   * fold.
   */
  readonly jackknifedDocuments: readonly AnnotatedDocument[];
}

export interface JackknifedSyntax {
  readonly model: SyntaxModel;
  /** Parses with a model that was not trained on `document`, so that the error rate is as at inference. */
  readonly parse: (document: AnnotatedDocument) => ParsedDocument;
}

export async function buildSyntaxModel(
  { trainer, texts, embeddingStore, jackknifedDocuments }: SyntaxBuildOptions,
  reportProgress: (step: string) => void,
): Promise<JackknifedSyntax> {
  reportProgress('parsing unlabelled text with the teacher');
  const teacherParses = await parseWithTeacher(trainer, texts, embeddingStore);
  const trainExcluding = (documents: readonly AnnotatedDocument[]) => {
    const excludedTexts = new Set(documents.map(({ text }) => text));
    const sentences = [...teacherParses].flatMap(([{ text }, parses]) =>
      excludedTexts.has(text) ? [] : parses,
    );
    return trainer.train(sentences, ({ text }) => excludedTexts.has(text));
  };
  const heldOutAnalyzers = new Map(
    createFolds(jackknifedDocuments, FOLD_COUNT).flatMap(({ heldOut }, foldIndex) => {
      reportProgress(`training syntax, fold ${foldIndex + 1} of ${FOLD_COUNT}`);
      const analyzer = new SyntaxAnalyzer(trainer.language, trainExcluding(heldOut));
      return heldOut.map(({ text }) => [text, analyzer] as const);
    }),
  );
  reportProgress('training syntax on all documents');
  const model = trainExcluding([]);
  const fullAnalyzer = new SyntaxAnalyzer(trainer.language, model);
  return {
    model,
    parse: (document) => parseDocument(document, heldOutAnalyzers.get(document.text) ?? fullAnalyzer),
  };
}
