// The transformer's cues take several runs of the encoder, so a hover shows them only if they are ready.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { groups } from 'd3-array';
import type { DocumentAnalysis } from '../../discourse/document-analysis';
import type { Cue, Explanation } from '../../discourse/engine';
import { maskPlaceholders } from '../../text/markup/prose-builder';
import { findEduAt, getEduBoundary, type Snapshot } from '../documents/snapshot';
import { isWriterMode } from './writer-mode';

const NO_EXPLANATION: Explanation = { cues: [], sensePaths: [] };
const LIST_FORMAT = new Intl.ListFormat('en-GB');

interface PendingExplanation {
  readonly boundary: number;
  readonly controller: AbortController;
  readonly result: Promise<Explanation>;
}

/** The explanation of the last hover. The next one aborts it, so that a moving pointer queues no work. */
const lastExplanations = new WeakMap<DocumentAnalysis, PendingExplanation>();

function startExplanation({ analysis, engine, signal }: Snapshot, boundary: number): Promise<Explanation> {
  const last = lastExplanations.get(analysis);
  if (last?.boundary === boundary) return last.result;
  last?.controller.abort();
  const controller = new AbortController();
  const anySignal = AbortSignal.any([signal, controller.signal]);
  const result = engine.explain(analysis.data, boundary, anySignal).catch((error: unknown) => {
    if (!anySignal.aborted) throw error;
    return NO_EXPLANATION;
  });
  lastExplanations.set(analysis, { boundary, controller, result });
  return result;
}

/** Returns an empty explanation if the engine needs more time. It continues, for the next request at `boundary`. */
export function getReadyExplanation(snapshot: Snapshot, boundary: number): Promise<Explanation> {
  return Promise.race([startExplanation(snapshot, boundary), nextTurn(NO_EXPLANATION)]);
}

/** Waits for the cues that the hover at `offset` lacks. Returns null if it lacks none. */
export async function getLateCues(snapshot: Snapshot, offset: number): Promise<string | null> {
  const eduIndex = findEduAt(snapshot, offset);
  if (eduIndex === undefined || isWriterMode(snapshot)) return null;
  const boundary = getEduBoundary(eduIndex);
  const explanation = startExplanation(snapshot, boundary);
  if ((await getReadyExplanation(snapshot, boundary)) !== NO_EXPLANATION) return null;
  return formatCues((await explanation).cues) || null;
}

export function formatCues(cues: readonly Cue[]): string {
  const clauses = groups(cues, ({ subject }) => subject).map(
    ([subject, members]) => `${subject} ${LIST_FORMAT.format(members.map(({ predicate }) => predicate))}`,
  );
  return maskPlaceholders(clauses.join('; '));
}
