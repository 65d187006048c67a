import type { InferenceContext } from './inference';
import type { Graphs } from './model';
import type { SegmentedEdu } from './paragraph';
import { concatenateTensors } from './tensors';

/** A sequence of EDUs with their vectors in context. A "row" is an index into `sequence`. */
export type EduContext = Graphs['context']['outputs'] & { readonly sequence: readonly SegmentedEdu[] };

export async function encodeEduContext(
  { backend, scheme, yieldTurn }: InferenceContext,
  sequence: readonly SegmentedEdu[],
): Promise<EduContext> {
  await yieldTurn();
  const outputs = await backend.runGraph('context', {
    pooled: concatenateTensors(
      Float32Array,
      sequence.map(({ vector }) => vector),
    ),
    breaks: Int32Array.from(sequence, ({ index }) => +(index === 0)),
    scheme: Int32Array.of(scheme.id),
  });
  return { ...outputs, sequence };
}
