import type { YieldTurn } from '../../discourse/task-scheduler';
import type { LabelScheme } from './label-scheme';
import type { InferenceBackend, LanguageParameters } from './model';

/** What every stage of one engine call needs. */
export interface InferenceContext {
  readonly backend: InferenceBackend;
  readonly scheme: LabelScheme;
  readonly parameters: LanguageParameters;
  /** Called before each paragraph, window and section that has to be computed. */
  readonly yieldTurn: YieldTurn;
}
