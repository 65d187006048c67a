import type { Range as LspRange } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Annotation } from '../../annotations/annotation';
import type { Range } from '../../text/range';
import { InputError } from '../../errors/input-error';
import type { Settings } from '../settings';
import type { AnalysisInput, AnalysisResult } from './analysis-job';

/** A document with the analysis of its current text. `blocks` and `constraints` are the whole document's, in a preview too. */
export interface Snapshot extends Omit<AnalysisInput, 'text'>, AnalysisResult {
  /** Mutable: it matches `analysis` only until the next `await`. */
  readonly document: TextDocument;
  readonly settings: Settings;
  /** Aborts when the snapshot becomes stale. */
  readonly signal: AbortSignal;
  /** Returns the corrections that no longer match the text. */
  readonly findStale: () => readonly Annotation[];
}

export function toLspRange(document: TextDocument, { start, end }: Range): LspRange {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

export function fromLspRange(document: TextDocument, { start, end }: LspRange): Range {
  return { start: document.offsetAt(start), end: document.offsetAt(end) };
}

/** Returns the index of the EDU that contains `offset` or ends there. */
export function findEduAt({ analysis }: Snapshot, offset: number): number | undefined {
  const eduIndex = analysis.findEduIndex(offset);
  return eduIndex >= 0 && offset <= analysis.getEduRange(eduIndex).end ? eduIndex : undefined;
}

/** An EDU shows the relation at its start. EDU 0 has none there, so it shows the next. */
export function getEduBoundary(eduIndex: number): number {
  return Math.max(1, eduIndex);
}

export function requireEduAt(snapshot: Snapshot, offset: number): number {
  const eduIndex = findEduAt(snapshot, offset);
  if (eduIndex === undefined) throw new InputError('put the cursor in a unit first');
  return eduIndex;
}

export function requireBoundaryAt(snapshot: Snapshot, offset: number): number {
  const eduIndex = requireEduAt(snapshot, offset);
  if (snapshot.analysis.eduCount < 2) throw new InputError('the text has only one unit');
  return getEduBoundary(eduIndex);
}

export function getConfidenceThreshold({ settings, engine }: Snapshot): number {
  return settings.diagnostics.threshold ?? engine.modelInfo.confidenceThreshold;
}
