/** Sent by the server when the state of a self-training run changes. */
export type LearningMethod = 'discourse/learning';

/** Takes an optional `uri` in the workspace folder. The result is the `LearningParams` of its last run, or null. */
export type SavedLearningMethod = 'discourse/savedLearning';

export interface LearningParams {
  readonly isRunning: boolean;
  /** Plain text. */
  readonly status: string;
  /** An `svg` element that contains no user text. Absent until the initial model is trained. */
  readonly chart?: string;
  /** The most recent source errors, as plain text. */
  readonly problems: readonly string[];
}
