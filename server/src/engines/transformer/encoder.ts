import type { InferenceContext } from './inference';
import { VECTOR_WIDTH } from './model';
import type { ResultCache } from './result-cache';
import { concatenateTensors, getRows } from './tensors';

const [START_ID, END_ID] = [0, 2];
/** In subwords, without the start and end markers. */
const WINDOW_LENGTH = 254;
const WINDOW_OVERLAP = Math.floor(WINDOW_LENGTH / 8);

/** Parallel arrays with one element for each subword. */
export interface EncoderInput {
  readonly ids: readonly number[];
  /** 1 where a paragraph starts. By default that is the first subword. */
  readonly breaks?: readonly number[];
  /** Marks the two spans of a pair. By default all 0. */
  readonly roles?: readonly number[];
}

/** Returns one vector for each subword. A long input is encoded in overlapping windows, each cached on its own. */
export async function encodeSubwords(
  { backend, yieldTurn }: InferenceContext,
  { ids, breaks = ids.map((_, index) => +(index === 0)), roles = ids.map(() => 0) }: EncoderInput,
  cache?: ResultCache<Int8Array>,
): Promise<Int8Array> {
  const parts: Int8Array[] = [];
  for (let position = 0; position < ids.length;) {
    const start = Math.max(0, position - WINDOW_OVERLAP);
    const end = Math.min(ids.length, start + WINDOW_LENGTH);
    const keptEnd = end === ids.length ? end : end - WINDOW_OVERLAP;
    const inputs = {
      ids: Int32Array.of(START_ID, ...ids.slice(start, end), END_ID),
      breaks: Int32Array.of(0, ...breaks.slice(start, end), 0),
      roles: Int32Array.of(0, ...roles.slice(start, end), 0),
    };
    // Before the lookup, since a task that runs meanwhile may encode this window.
    await yieldTurn();
    const encode = async () => (await backend.runGraph('encoder', inputs)).vectors;
    const vectors = await (cache?.getOrCompute(`${start} ${inputs.ids.join()}`, encode) ?? encode());
    parts.push(getRows(vectors, VECTOR_WIDTH, 1 + position - start, 1 + keptEnd - start));
    position = keptEnd;
  }
  return parts.length === 1 ? parts[0] : concatenateTensors(Int8Array, parts);
}
