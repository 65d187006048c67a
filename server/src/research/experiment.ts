import type { LinearEngineModel } from '../engines/linear/model';
import type { TableReport } from '../evaluation/result-table';
import type { LexicalPattern } from '../formats/patterns';
import type { Language } from '../languages/language';
import type { ProgressCallback } from '../training/adaptation/retrain';
import type { TrainingData } from '../training/adaptation/training-data';

export interface ExperimentInput {
  readonly language: Language;
  /** Only its syntax model may be used: its discourse weights may have been trained on `data`. */
  readonly bundled: LinearEngineModel | undefined;
  readonly data: TrainingData;
  /** The unlabelled documents, each as a list of paragraphs. */
  readonly texts: readonly (readonly string[])[];
  readonly patterns: readonly LexicalPattern[];
  /** The number of random splits to average over. */
  readonly seeds: number;
}

export interface Experiment {
  /** For error messages, such as "PDTB-style senses". */
  readonly requiredAnnotations: string;
  readonly isApplicable: (data: TrainingData) => boolean;
  /** If there is too little data, the report has no tables and its notes give the reason. */
  readonly run: (input: ExperimentInput, onProgress: ProgressCallback) => TableReport;
}
