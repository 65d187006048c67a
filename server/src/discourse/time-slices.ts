import { setImmediate as nextTurn } from 'node:timers/promises';
import type { YieldTurn } from './task-scheduler';

/** A long computation that yields wherever it can be suspended. */
export type Steps<T> = Generator<void, T>;

const TIME_SLICE_MS = 5;
/** A request takes several turns of the event loop from arrival to response, and should get them all in one pause. */
const TURNS_PER_PAUSE = 6;
const ITEMS_PER_STEP = 100;

export function runToCompletion<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/**
 * Runs `steps` with a pause for the event loop after each time slice, and rejects once `signal` aborts.
 * A scheduled task passes its `yieldTurn`.
 */
export async function runInTimeSlices<T>(
  steps: Steps<T>,
  signal?: AbortSignal,
  yieldTurn?: YieldTurn,
): Promise<T> {
  for (;;) {
    signal?.throwIfAborted();
    const deadline = performance.now() + TIME_SLICE_MS;
    let step = steps.next();
    while (!step.done && performance.now() < deadline) step = steps.next();
    if (step.done) return step.value;
    for (let turn = 0; turn < TURNS_PER_PAUSE; turn++) await nextTurn();
    await yieldTurn?.();
  }
}

/** Concatenates the results of `getItems` for consecutive chunks of the indices `first` to `last`, inclusive. */
export function* collectInSteps<T>(
  first: number,
  last: number,
  getItems: (from: number, to: number) => T[],
): Steps<T[]> {
  const items: T[] = [];
  for (let from = first; from <= last; from += ITEMS_PER_STEP) {
    items.push(...getItems(from, Math.min(last, from + ITEMS_PER_STEP - 1)));
    yield;
  }
  return items;
}

export function mapInSteps<T, U>(items: readonly T[], mapItem: (item: T) => U): Steps<U[]> {
  return collectInSteps(0, items.length - 1, (from, to) =>
    items.slice(from, to + 1).map((item) => mapItem(item)),
  );
}
