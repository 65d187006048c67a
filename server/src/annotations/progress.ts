// The progress of an annotation project. The property names are also the keys of `status --format json`.

/** `edited`: the file is marked complete, but the document has changed since and is no longer wholly confirmed. */
export type ProgressState =
  'complete' | 'edited' | 'in progress' | 'not started' | 'no document' | 'unreadable';

/** What one annotation file confirms. */
export interface AnnotationProgress {
  readonly state: ProgressState;
  /** The confirmed starts of units. */
  readonly units: number;
  readonly relations: number;
  readonly senses: number;
  /** The lines with a draft label or a dispute. */
  readonly drafts: number;
  /** The corrections that no longer match the text. */
  readonly stale: number;
  /** Why the file is `unreadable`. */
  readonly problem?: string;
}

export interface DocumentProgress extends AnnotationProgress {
  /** Relative to the workspace folder, with forward slashes. */
  readonly document: string;
  /** Null for annotations without a name. */
  readonly annotator: string | null;
}

export const UNNAMED_ANNOTATOR = '(no name)';

/** Returns a text such as "2 of 30 complete". A deleted document is not counted. */
export function summarizeProgress(rows: readonly DocumentProgress[]): string {
  const states = rows.map(({ state }) => state).filter((state) => state !== 'no document');
  return `${states.filter((state) => state === 'complete').length} of ${states.length} complete`;
}
