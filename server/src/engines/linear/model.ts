import type { AnalysisLayer } from '../../discourse/types';
import type { StructureModel } from './rst/paragraph-parser';
import type { SenseModel } from './senses/sense-parser';
import type { SyntaxModel } from './syntax/syntax-analyzer';

/** The property names are keys of `.model` files. */
export interface DiscourseModel {
  readonly structure: StructureModel;
  readonly senses: SenseModel;
  /** See `ModelInfo.confidenceThreshold`. */
  readonly doubtThreshold: number;
  /** See `ModelInfo.layersWithoutGold`. */
  readonly withoutGold: readonly AnalysisLayer[];
  /** See `ModelInfo.trainingFingerprints`. */
  readonly trainedOn: readonly number[];
}

/** All parameters of the linear engine for one language. */
export interface LinearEngineModel {
  readonly language: string;
  /** A retrained model's name in the model history. */
  readonly name?: string;
  readonly syntax: SyntaxModel;
  readonly discourse: DiscourseModel;
}
