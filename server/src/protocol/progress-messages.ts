import type { ProgressState } from '../annotations/progress';

/** Takes an empty object, and returns a `StructureResponse` of `AnnotatorProgress[]`. */
export type ProgressMethod = 'discourse/progress';

export interface AnnotatorProgress {
  /** The annotator, and in a workspace of several folders also the folder. */
  readonly title: string;
  readonly summary: string;
  /** These are the annotations that the editor shows. */
  readonly isOwn: boolean;
  readonly documents: readonly {
    readonly name: string;
    readonly uri: string;
    readonly state: ProgressState;
    readonly summary: string;
  }[];
}
