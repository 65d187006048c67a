import type { Token } from '../../../server/src/engines/linear/syntax/token';
import { clampToInt8, QUANTIZATION_SCALE, type TokenEmbeddings } from './embedding-store';
import { createMatrix, multiplyMatrices } from './matrix';
import { EMBEDDING_SIZE } from './xlmr-encoder';

/** The input of a probe: a fixed number of slots, each with zero, one or several tokens. */
export type ProbeSlots = readonly (Token | readonly Token[] | undefined)[];

/** The weights of a network with one hidden layer. Each matrix has a row for each of its inputs. */
export interface ProbeWeights {
  readonly hidden: Float32Array;
  readonly hiddenBias: Float32Array;
  readonly output: Float32Array;
  readonly outputBias: Float32Array;
}

/** Scales a sum of embeddings to about the norm of a single embedding. */
const getPoolingScale = (tokenCount: number) => tokenCount ** -0.75;

/** Returns one pooled embedding per slot. */
export function poolSlotEmbeddings(
  slots: ProbeSlots,
  embeddings: TokenEmbeddings,
): (Int8Array | undefined)[] {
  return slots.map((slot) => {
    if (!slot || 'lexeme' in slot) return slot && embeddings.get(slot);
    const sum = new Float32Array(EMBEDDING_SIZE);
    for (const token of slot) embeddings.get(token)?.forEach((value, i) => (sum[i] += value));
    const scale = getPoolingScale(slot.length);
    return new Int8Array(sum.map((value) => clampToInt8(value * scale)));
  });
}

/**
 * Returns a function that computes the label scores for slots in one text. The hidden-layer projection of
 * every token is precomputed per slot, because ONNX Runtime is fast only on large matrices.
 */
export async function createProbeScorer(
  weights: ProbeWeights,
  embeddings: TokenEmbeddings,
): Promise<(slots: ProbeSlots) => Float64Array> {
  const { hiddenBias, output, outputBias } = weights;
  const hiddenSize = hiddenBias.length;
  const rowIndices = new Map<Token, number>();
  const data = new Float32Array(embeddings.size * EMBEDDING_SIZE);
  for (const [token, embedding] of embeddings) {
    data.set(embedding, rowIndices.size * EMBEDDING_SIZE);
    rowIndices.set(token, rowIndices.size);
  }
  const projections: Float32Array[] = [];
  for (let start = 0; start < weights.hidden.length; start += EMBEDDING_SIZE * hiddenSize) {
    const slotWeights = weights.hidden.subarray(start, start + EMBEDDING_SIZE * hiddenSize);
    projections.push(
      await multiplyMatrices(createMatrix(data, rowIndices.size), createMatrix(slotWeights, EMBEDDING_SIZE)),
    );
  }
  const hidden = new Float32Array(hiddenSize);
  return (slots) => {
    hidden.set(hiddenBias);
    slots.forEach((slot = [], index) => {
      const tokens = 'lexeme' in slot ? [slot] : slot;
      const [projection, scale] = [projections[index], getPoolingScale(tokens.length) / QUANTIZATION_SCALE];
      for (const token of tokens) {
        const start = (rowIndices.get(token) ?? NaN) * hiddenSize;
        for (let unit = 0; unit < hiddenSize; unit++) hidden[unit] += scale * projection[start + unit];
      }
    });
    const scores = Float64Array.from(outputBias);
    for (let unit = 0; unit < hiddenSize; unit++) {
      if (hidden[unit] <= 0) continue;
      for (let label = 0; label < scores.length; label++) {
        scores[label] += hidden[unit] * output[unit * scores.length + label];
      }
    }
    return scores;
  };
}
