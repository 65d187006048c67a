import { group, sum } from 'd3-array';
import type { LocatedConstraint } from '../discourse/types';
import { isDisputed } from '../formats/lens/disputes';
import { formatLensEntry } from '../formats/lens/entry';
import { getSuggestions, hasLabels, LINE_MARKS } from '../formats/lens/line';
import { createLineConstraint } from '../formats/lens/reader';
import { collapseWhitespace } from '../formats/lines';
import type { ProseBlock } from '../text/prose-block';
import { type Annotation, isConfirmedAnnotation, type LineMarking } from './annotation';
import { coversDocument } from './completion';
import { DocumentWords } from './document-words';
import {
  type AttachedAnnotation,
  formatAnnotations,
  parseAnnotations,
  type ParsedAnnotations,
} from './lens-file';
import {
  createPositionExcerpt,
  EMPTY_LOCAL_STATE,
  type LocalState,
  mapHistory,
  type MarkingChange,
  type UndoEntry,
} from './local-state';
import { updateQuotes } from './quote-tracking';
import { Realigner } from './realignment';
import { AnnotationTracker } from './tracker';

const MAX_UNDO_ENTRIES = 100;
/** A draft of a book is one entry with a change for each EDU. The newest entry is kept whatever its size. */
const MAX_UNDO_CHANGES = 5000;

/** Returns a key that is equal for markings with the same meaning. */
const formatMarking = (marking?: LineMarking) =>
  marking && formatLensEntry({ ...marking, omitsSpace: false, text: marking.isHeightNested ? 'nested' : '' });

/** The annotations of one document, with their undo history. Every `blocks` argument is the current text. */
export class AnnotationSet {
  readonly tracker = new AnnotationTracker();
  /** If two annotations match one boundary, the later takes precedence. */
  readonly annotations: Annotation[];
  /** The annotation file as it was last loaded or written. */
  file: ParsedAnnotations;
  history: UndoEntry[];
  /** The user marked the document complete. The mark is written only while `isCompleteFor` holds. */
  isComplete: boolean;

  constructor(content = '', state = EMPTY_LOCAL_STATE) {
    this.file = parseAnnotations(content);
    this.isComplete = this.file.isComplete;
    const local = state.annotations.map((annotation) => ({ ...annotation }));
    this.annotations = [...local, ...this.file.annotations.values()];
    this.history = mapHistory(state.history, (key) =>
      typeof key === 'number' ? local.at(key) : this.file.annotations.get(key),
    );
  }

  get hasDraft(): boolean {
    return this.annotations.some(({ marking }) => marking && hasLabels(getSuggestions(marking)));
  }

  get hasFileComments(): boolean {
    const { leadingComments, trailingComments } = this.file.layout;
    return leadingComments.length + trailingComments.length > 0;
  }

  /** Whether the document is marked complete, and every EDU and boundary of `blocks` is still confirmed. */
  isCompleteFor(blocks: readonly ProseBlock[]): boolean {
    return this.isComplete && coversDocument(this.findAttached(blocks, { includeDrafts: true }), blocks);
  }

  /** Returns the annotations that match the text, in text order, and at most one per boundary. */
  findAttached(blocks: readonly ProseBlock[], { includeDrafts = false } = {}): AttachedAnnotation[] {
    const attached = this.annotations
      .flatMap((annotation) => {
        const { marking } = annotation;
        if (!marking || !(includeDrafts || isConfirmedAnnotation(annotation))) return [];
        const match = this.tracker.findEdus(annotation, blocks);
        return match ? { annotation, marking, left: match.left, right: match.right } : [];
      })
      .sort(
        (a, b) =>
          compareBoundaries(a, b) ||
          +isConfirmedAnnotation(a.annotation) - +isConfirmedAnnotation(b.annotation),
      )
      .filter(
        (item, index, all) => index + 1 === all.length || compareBoundaries(item, all[index + 1]) !== 0,
      );
    return attached.map((item, index) =>
      adjustEduEnd(updateQuotes(item, blocks), attached.at(index + 1), blocks),
    );
  }

  getConstraints(blocks: readonly ProseBlock[]): Map<ProseBlock, LocatedConstraint[]> {
    const byBlock = group(this.findAttached(blocks), ({ right }) => blocks[right.blockIndex]);
    return new Map([...byBlock].map(([block, attached]) => [block, attached.map(createConstraint)]));
  }

  /** Returns the corrections whose EDUs are rewritten or gone, or whose boundary has a newer correction. */
  findStale(blocks: readonly ProseBlock[]): Annotation[] {
    const attached = this.findAttached(blocks);
    const attachedAnnotations = new Set(attached.map(({ annotation }) => annotation));
    const byBoundary = new Map(
      attached.map(({ right, marking }) => [`${right.blockIndex} ${right.start}`, marking]),
    );
    const isDuplicate = (annotation: Annotation) => {
      const { right } = this.tracker.findEdus(annotation, blocks) ?? {};
      const attachedMarking = right && byBoundary.get(`${right.blockIndex} ${right.start}`);
      return formatMarking(attachedMarking) === formatMarking(annotation.marking);
    };
    return this.annotations.filter(
      (annotation) =>
        isConfirmedAnnotation(annotation) && !attachedAnnotations.has(annotation) && !isDuplicate(annotation),
    );
  }

  /** Whether the file quotes a paragraph that the document lacks. */
  hasObsoleteText(blocks: readonly ProseBlock[]): boolean {
    const texts = new Set(blocks.map(({ text }) => collapseWhitespace(text).toWellFormed()));
    return this.file.paragraphs.some(({ text }) => !texts.has(text));
  }

  /** Applies the changes of one command, as one undo entry. */
  commit(
    markings: ReadonlyMap<Annotation, LineMarking | undefined>,
    author: string,
    { isComplete = this.isComplete } = {},
  ): void {
    const known = new Set(this.annotations);
    const changes: MarkingChange[] = [];
    for (const [annotation, after] of markings) {
      if (formatMarking(after) === formatMarking(annotation.marking)) continue;
      if (!known.has(annotation)) this.annotations.push(annotation);
      changes.push({ annotation, before: annotation.marking, after });
      annotation.marking = after;
    }
    const completion = isComplete !== this.isComplete && { wasComplete: this.isComplete };
    this.isComplete = isComplete;
    if (changes.length === 0 && !completion) return;
    const isTooLong = () =>
      this.history.length >= MAX_UNDO_ENTRIES ||
      sum(this.history, (entry) => entry.changes.length) > MAX_UNDO_CHANGES;
    while (isTooLong()) this.history.shift();
    this.history.push({ author, changes, ...completion });
  }

  /** Reverts the last entry of `author`, or else the last of anyone. An entry that was overwritten is dropped. */
  undo(author: string): 'undone' | 'empty' | 'conflict' {
    const [entry] = this.history.splice(
      this.history.findLastIndex((candidate) => candidate.author === author),
      1,
    ) as [UndoEntry?];
    if (!entry) return 'empty';
    const isIntact = ({ annotation, after }: MarkingChange) =>
      formatMarking(annotation.marking) === formatMarking(after);
    const isEmpty = entry.changes.length === 0 && entry.wasComplete === undefined;
    if (isEmpty || !entry.changes.every(isIntact)) return 'conflict';
    for (const { annotation, before } of entry.changes) annotation.marking = before;
    this.isComplete = entry.wasComplete ?? this.isComplete;
    return 'undone';
  }

  /** Returns the annotation file, which quotes only `blocks`, and the local state with everything else. */
  serialize(blocks: readonly ProseBlock[]): {
    content: string;
    state: LocalState;
    keys: ReadonlyMap<Annotation, string>;
  } {
    const attached = this.findAttached(blocks, { includeDrafts: true });
    const isComplete = this.isComplete && coversDocument(attached, blocks);
    const { content, keys } = formatAnnotations(attached, blocks, this.file.layout, isComplete);
    const stale = new Set(this.findStale(blocks));
    const inHistory = new Set(
      this.history.flatMap(({ changes }) => changes.map(({ annotation }) => annotation)),
    );
    const local = this.annotations.filter(
      (annotation) =>
        !keys.has(annotation) &&
        (stale.has(annotation) ||
          !!annotation.comments ||
          isDisputed(annotation.marking ?? {}) ||
          (!annotation.marking && inHistory.has(annotation))),
    );
    const realigner = new Realigner(new DocumentWords(blocks));
    const annotations = local.map((annotation) => {
      // A withdrawn annotation is looked up so that its excerpt is current.
      const isFound = !!this.tracker.findEdus(annotation, blocks);
      const stored = { ...annotation, position: createPositionExcerpt(annotation.position) };
      if (!stale.has(annotation)) return stored;
      if (isFound) annotation.isDetached = true;
      const isAmbiguous = !!realigner.findEdus(stored) || realigner.countCopies(stored) > 1;
      return { ...stored, isDetached: annotation.isDetached ?? (isAmbiguous || undefined) };
    });
    const indexes = new Map(local.map((annotation, index) => [annotation, index]));
    const history = mapHistory(this.history, (annotation) => keys.get(annotation) ?? indexes.get(annotation));
    return { content, state: { annotations, history }, keys };
  }
}

function compareBoundaries({ right: a }: AttachedAnnotation, { right: b }: AttachedAnnotation): number {
  return a.blockIndex - b.blockIndex || a.start - b.start;
}

/** An EDU marked `=` ends no later than the next annotation, and includes words appended to its sentence. */
function adjustEduEnd(
  item: AttachedAnnotation,
  next: AttachedAnnotation | undefined,
  blocks: readonly ProseBlock[],
): AttachedAnnotation {
  const { annotation, marking, right } = item;
  if (marking.mark !== LINE_MARKS.whole) return item;
  const { text } = blocks[right.blockIndex];
  const nextStart = next?.right.blockIndex === right.blockIndex ? next.right.start : text.length;
  const limit = text.slice(0, nextStart).trimEnd().length;
  const reachesLimit = annotation.anchor.isOpenEnded && !/[.!?…]\S*\s/.test(text.slice(right.end - 1, limit));
  return { ...item, right: { ...right, end: reachesLimit ? limit : Math.min(limit, right.end) } };
}

function createConstraint({ marking, right }: AttachedAnnotation): LocatedConstraint {
  return createLineConstraint({ ...marking, start: right.start, end: right.end });
}
