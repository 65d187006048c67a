import type { ParsedDocument } from '../../../server/src/training/parsed-document';
import type { SenseExamples } from '../../../server/src/training/sense-examples';
import type { DiscourseTrainingInput } from '../trainers/discourse';
import type { EmbeddingStore } from './embedding-store';

export interface DistillationText extends ParsedDocument {
  /** The sentences are unrelated, so no inter-sentential decisions are recorded. */
  readonly hasIndependentSentences?: boolean;
}

/** The source language of cross-lingual transfer. */
export interface SourceLanguageData {
  /** Also provides the embeddings of `transferred` documents. */
  readonly embeddingStore: EmbeddingStore;
  readonly senses: readonly { readonly document: ParsedDocument; readonly examples: SenseExamples }[];
}

export interface DistillationData {
  readonly texts: readonly DistillationText[];
  readonly embeddingStore: EmbeddingStore;
  readonly sourceLanguage?: SourceLanguageData;
  /** The calibration set: gold documents that are held out from the teacher. */
  readonly reserved: readonly ParsedDocument[];
}

/** The input to distillation for one language. */
export type DistillationContext = DistillationData & DiscourseTrainingInput;
