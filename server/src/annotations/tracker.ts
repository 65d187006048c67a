// Follows annotations through the edits of an open document. An edit only shifts offsets; words are compared again
// only in the blocks that changed.
import type { ProseBlock } from '../text/prose-block';
import { findIndexAtOffset, type Range } from '../text/range';
import { mapToSourceRange } from '../text/source-map';
import type { Annotation } from './annotation';
import { DocumentWords } from './document-words';
import { type EduMatch, getAnchorWords, getSearchSize, isRecognizable, matchEdus } from './edu-matching';
import { Realigner } from './realignment';
import { type KeyedWord, matchWords, splitKeyedWords } from './words';

/** Replaces `removedText` at offset `start` of the document's source by `text`. */
export interface SourceEdit {
  readonly start: number;
  readonly removedText: string;
  readonly text: string;
}

/** An insertion of more characters than this is a paste: it is not part of an EDU that it touches. */
const MAX_TYPED_LENGTH = 24;

/** A removal cuts the right EDU if it takes this fraction of its characters, as when the full stop is left behind. */
const MIN_CUT_FRACTION = 0.75;

const getWindowSize = (eduWords: readonly KeyedWord[]) => 3 * eduWords.length + 20;

/** Source offsets of the left EDU's start, the boundary and the right EDU's end. */
interface TrackedRange {
  start: number;
  /** Undefined after an edit replaced the text on both sides of it. */
  boundary: number | undefined;
  end: number;
}

type KnownRange = TrackedRange & { boundary: number };

interface TrackingState {
  range?: TrackedRange;
  /** An edit touched `range` after `result` was computed. */
  isDirty: boolean;
  needsRealignment: boolean;
  /** Its text was still there when it became stale, so inserted text is one more copy. */
  isAmbiguous?: boolean;
  /** The source length of the right EDU when it last matched. `range` also covers text that was typed after it. */
  rightLength?: number;
  /** The removed text that contained the right EDU, and `range` relative to it, for a paste or an undo. */
  cut?: { text: string; range: KnownRange };
  /** The last result, with the texts of the blocks that contained the boundary's offset and the left EDU. */
  result?: { match: EduMatch | undefined; blockIndex: number; blockText: string; leftText?: string };
}

export class AnnotationTracker {
  private readonly states = new Map<Annotation, TrackingState>();
  /** The words of the multi-character insertions since the last version, which may restore an EDU. */
  private insertedKeys = new Set<string>();
  private pendingInsertions: string[] = [];
  /** The source ranges of those insertions, except for text that was only moved. */
  private insertedRanges: Range[] = [];
  private pendingRanges: Range[] = [];
  private lastRemoval: SourceEdit | undefined;
  private version: { document: DocumentWords; realigner: Realigner } | undefined;

  applyEdit(edit: SourceEdit): void {
    if (this.states.size === 0) return;
    const { start, removedText, text } = edit;
    const shiftOffset = (offset: number) =>
      offset <= start ? offset : Math.max(start, offset - removedText.length) + text.length;
    this.pendingRanges = this.pendingRanges.map((range) => ({
      start: shiftOffset(range.start),
      end: shiftOffset(range.end),
    }));
    if (text.length > 1) this.pendingInsertions.push(text);
    const isMove = text === this.lastRemoval?.removedText && start !== this.lastRemoval.start;
    if (text.length > 1 && !isMove) this.pendingRanges.push({ start, end: start + text.length });
    if (removedText) this.lastRemoval = edit;
    for (const state of this.states.values()) {
      recordCut(state, edit);
      if (!restoreCut(state, edit)) shiftState(state, edit);
    }
  }

  /** For when the text changed by unknown edits. */
  reset(): void {
    this.states.clear();
  }

  /** Starts to track an annotation at known EDUs. */
  track(annotation: Annotation, blocks: readonly ProseBlock[], match: EduMatch): void {
    this.states.set(annotation, {
      range: getSourceRange(blocks, match),
      isDirty: true,
      needsRealignment: false,
    });
  }

  /** `blocks` must be those of the text after the last edit. Returns undefined for a stale annotation. */
  findEdus(annotation: Annotation, blocks: readonly ProseBlock[]): EduMatch | undefined {
    if (blocks.length === 0 || annotation.isDetached) return undefined;
    const { document, realigner } = this.getVersion(blocks);
    const state = this.states.get(annotation) ?? { isDirty: true, needsRealignment: true };
    this.states.set(annotation, state);

    // An insertion may have restored the left EDU.
    if (this.insertedKeys.size > 0 && !state.result?.match) state.isDirty = true;
    let match = state.range && matchTrackedRange(annotation, state, state.range, document);
    if (match) state.cut = undefined;
    else if (
      state.needsRealignment ||
      (!state.isAmbiguous && this.mayBeRestored(annotation, state, document))
    ) {
      match = realigner.findEdus(annotation);
      if (!match && state.needsRealignment) state.isAmbiguous = realigner.isAmbiguous(annotation);
      if (match && !state.needsRealignment && !this.isInserted(getSourceRange(blocks, match))) {
        match = undefined;
      }
      if (match) this.states.set(annotation, createMatchedState(blocks, match));
    }
    state.needsRealignment = false;
    if (match) {
      annotation.position = {
        paragraphs: blocks,
        paragraphIndex: match.right.blockIndex,
        offset: match.right.start,
      };
    }
    return match;
  }

  private getVersion(blocks: readonly ProseBlock[]) {
    if (this.version?.document.blocks !== blocks) {
      const document = new DocumentWords(blocks);
      this.version = { document, realigner: new Realigner(document) };
      this.insertedKeys = new Set(splitKeyedWords(this.pendingInsertions.join(' ')).map(({ key }) => key));
      this.insertedRanges = this.pendingRanges;
      this.pendingInsertions = [];
      this.pendingRanges = [];
    }
    return this.version;
  }

  private isInserted({ start, end }: Range): boolean {
    return this.insertedRanges.some((range) => range.start < end && start < range.end);
  }

  /** Whether the right EDU is gone from its range, and its words were inserted somewhere. */
  private mayBeRestored({ anchor }: Annotation, { range }: TrackingState, document: DocumentWords): boolean {
    const { insertedKeys } = this;
    const { right } = getAnchorWords(anchor);
    if (
      this.insertedRanges.length === 0 ||
      !isRecognizable(right, (index) => insertedKeys.has(right[index].key))
    ) {
      return false;
    }
    if (range?.boundary === undefined) return true;
    const window = document.readForward(document.findCursor(range.boundary), getWindowSize(right), range.end);
    const retained = new Map(matchWords(right, window));
    return !isRecognizable(right, (index) => retained.has(index));
  }
}

function getSourceRange(blocks: readonly ProseBlock[], { left, right }: EduMatch): KnownRange {
  const { start: boundary, end } = mapToSourceRange(blocks[right.blockIndex], right);
  return { start: left ? mapToSourceRange(blocks[left.blockIndex], left).start : boundary, boundary, end };
}

/** The match is cached, so that the first edit after opening does not compare every annotation's words again. */
function createMatchedState(blocks: readonly ProseBlock[], match: EduMatch): TrackingState {
  const range = getSourceRange(blocks, match);
  const { blockIndex } = match.right;
  const leftText = match.left && blocks[match.left.blockIndex].text;
  const result = { match, blockIndex, blockText: blocks[blockIndex].text, leftText };
  return { range, isDirty: false, needsRealignment: false, rightLength: range.end - range.boundary, result };
}

function recordCut(state: TrackingState, { start, removedText }: SourceEdit): void {
  const { range } = state;
  const text = removedText.trim();
  // The clipboard now contains a copy of the text that was deleted before.
  if (state.cut?.text === text) state.cut = undefined;
  const boundary = range?.boundary;
  if (!range || boundary === undefined || boundary === range.end || state.cut) return;
  const textStart = start + removedText.search(/\S|$/);
  const rightEnd = Math.min(range.end, boundary + MIN_CUT_FRACTION * (state.rightLength ?? Infinity));
  if (boundary < textStart || boundary >= textStart + text.length || start + removedText.length < rightEnd) {
    return;
  }
  // What follows the removed text is not the right EDU, even if it has the same words.
  range.end = Math.min(range.end, start + removedText.length);
  const end = Math.min(range.end - textStart, text.length);
  state.cut = {
    text,
    range: { start: Math.max(0, range.start - textStart), boundary: boundary - textStart, end },
  };
}

/** Returns whether the edit inserts the text that was cut, in which case the annotation moves there. */
function restoreCut(state: TrackingState, { start, text }: SourceEdit): boolean {
  if (!state.cut || text.trim() !== state.cut.text) return false;
  const { range } = state.cut;
  const textStart = start + text.search(/\S/);
  state.range = {
    start: textStart + range.start,
    boundary: textStart + range.boundary,
    end: textStart + range.end,
  };
  state.cut = undefined;
  state.isDirty = true;
  state.needsRealignment = false;
  return true;
}

function shiftState(state: TrackingState, { start, removedText, text }: SourceEdit): void {
  const { range } = state;
  const end = start + removedText.length;
  if (!range || start > range.end) return;
  const shift = text.length - (end - start);
  const { boundary } = range;
  const isPaste = text.length > MAX_TYPED_LENGTH;
  if (end < range.start || (end === range.start && isPaste)) {
    range.start += shift;
    range.boundary = boundary === undefined ? undefined : boundary + shift;
    range.end += shift;
    return;
  }
  state.isDirty = true;
  if (start === range.end && isPaste) return;
  const coversBoundary = boundary === undefined || (start <= boundary && boundary < end);
  if (coversBoundary && isPaste) {
    state.range = undefined;
    state.needsRealignment = true;
    return;
  }
  const isRetyping = boundary === range.end && start === boundary;
  range.start = Math.min(range.start, start);
  range.end = Math.max(range.end, end) + shift;
  if (boundary === undefined || boundary < start || isRetyping) return;
  // An insertion at the boundary goes before it, so that the boundary stays on its word.
  if (boundary >= end) range.boundary = boundary + shift;
  else range.boundary = boundary === start || text === '' ? start : undefined;
}

function matchTrackedRange(
  annotation: Annotation,
  state: TrackingState,
  range: TrackedRange,
  document: DocumentWords,
): EduMatch | undefined {
  const { blocks } = document;
  const blockIndex = Math.max(0, findIndexAtOffset(blocks, range.boundary ?? range.end));
  const blockText = blocks[blockIndex].text;
  const { result } = state;
  const getLeftText = (match?: EduMatch) => match?.left && blocks.at(match.left.blockIndex)?.text;
  const cached = result?.match && shiftBlocks(result.match, blockIndex - result.blockIndex);
  const isCurrent =
    !state.isDirty && result?.blockText === blockText && result.leftText === getLeftText(cached);
  const match = isCurrent ? cached : matchInRange(annotation, range, document);
  if (match && !isCurrent) {
    const matched = getSourceRange(blocks, match);
    range.start = Math.min(range.start, matched.start);
    range.boundary ??= matched.boundary;
    state.rightLength = matched.end - range.boundary;
  }
  // A match that lies outside the block is not cached, since the block's text does not determine it.
  state.isDirty = !!match && match.right.blockIndex !== blockIndex;
  state.result = { match, blockIndex, blockText, leftText: getLeftText(match) };
  return match;
}

function shiftBlocks(match: EduMatch, distance: number): EduMatch {
  if (distance === 0) return match;
  const { left, right } = match;
  return {
    left: left && { ...left, blockIndex: left.blockIndex + distance },
    right: { ...right, blockIndex: right.blockIndex + distance },
  };
}

function matchInRange(annotation: Annotation, range: TrackedRange, document: DocumentWords) {
  const { left, right } = getAnchorWords(annotation.anchor);
  const start = document.findCursor(range.start);
  let { boundary } = range;
  if (boundary === undefined) {
    const window = document.readForward(start, getWindowSize(left) + getWindowSize(right), range.end);
    const pair = matchWords([...left, ...right], window).find(([index]) => index >= left.length);
    if (!pair) return undefined;
    boundary = document.getSourceRange(window[pair[1]]).start;
  }
  const cursor = document.findCursor(boundary);
  const rightWindow = document.readForward(cursor, getWindowSize(right), range.end);
  const leftWindow = document
    .readForward(start, getWindowSize(left), boundary)
    .filter((word) => word !== rightWindow[0]);
  // After a cut and paste, the left EDU may precede the boundary without being in the range.
  const readPreceding = () => document.readBackward(cursor, getSearchSize(left));
  return (
    matchEdus(annotation, document, leftWindow, rightWindow) ??
    matchEdus(annotation, document, readPreceding(), rightWindow)
  );
}
