// What is stored for a document besides its annotation file. It quotes text that the document no longer has, so it
// is never shared.
import type { Annotation, LineMarking, ParagraphPosition } from './annotation';

/** How many characters on each side of a stale annotation are kept, to find its text if that returns. */
const EXCERPT_RADIUS = 500;

/** `Reference` identifies the annotation: the object in memory, and a key on disk. */
export interface MarkingChange<Reference = Annotation> {
  readonly annotation: Reference;
  readonly before?: LineMarking;
  readonly after?: LineMarking;
}

/** The changes that one command made. */
export interface UndoEntry<Reference = Annotation> {
  /** Identifies the editor window. */
  readonly author: string;
  readonly changes: readonly MarkingChange<Reference>[];
  /** Whether the document was marked complete before, if the command changed that. */
  readonly wasComplete?: boolean;
}

export interface LocalState {
  /** Stale annotations, and withdrawn ones that `history` refers to. */
  readonly annotations: readonly Annotation[];
  /** A reference is a line key of the annotation file, or an index of `annotations`. */
  readonly history: readonly UndoEntry<string | number>[];
}

export const EMPTY_LOCAL_STATE: LocalState = { annotations: [], history: [] };

export function createPositionExcerpt({
  paragraphs,
  paragraphIndex,
  offset,
}: ParagraphPosition): ParagraphPosition {
  const { text, opensPassage } = paragraphs[paragraphIndex];
  const start = Math.max(0, offset - EXCERPT_RADIUS);
  const previous =
    start === 0 && paragraphIndex > 0 && !opensPassage ? paragraphs[paragraphIndex - 1] : undefined;
  const next = offset + EXCERPT_RADIUS >= text.length ? paragraphs.at(paragraphIndex + 1) : undefined;
  return {
    paragraphs: [
      ...(previous ? [{ text: previous.text.trimEnd().slice(-EXCERPT_RADIUS) }] : []),
      { text: text.slice(start, offset + EXCERPT_RADIUS) },
      ...(next && !next.opensPassage ? [{ text: next.text.trimStart().slice(0, EXCERPT_RADIUS) }] : []),
    ],
    paragraphIndex: previous ? 1 : 0,
    offset: offset - start,
  };
}

/** Replaces the references of a history, and drops the changes for which `convert` returns undefined. */
export function mapHistory<From, To>(
  history: readonly UndoEntry<From>[],
  convert: (reference: From) => To | undefined,
): UndoEntry<To>[] {
  return history.map(({ changes, ...entry }) => ({
    ...entry,
    changes: changes.flatMap((change) => {
      const annotation = convert(change.annotation);
      return annotation === undefined ? [] : { ...change, annotation };
    }),
  }));
}
