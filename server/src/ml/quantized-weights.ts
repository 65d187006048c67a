// SIMD within a register: four int8 weights are read as one 32-bit word and biased to unsigned. The odd bytes
// are summed in 16-bit lanes and the whole words are summed too; the difference gives the sums of the even
// bytes.

/** The bias that makes an int8 weight unsigned. */
export const WEIGHT_OFFSET = 128;
/** More features would overflow a 16-bit lane. */
export const MAX_FEATURES_PER_SUM = 256;
/** The weights per 32-bit word. Tables and result buffers are padded by this many entries. */
export const OUTPUTS_PER_PASS = 4;
const MAX_QUANTIZED_WEIGHT = 127;

/** Weights with symmetric int8 quantisation. The keys are stored in model files. */
export interface QuantizedWeights {
  /** The quantisation scale: a weight is `cells[i] * step`. */
  readonly step: number;
  readonly cells: Int8Array;
}

export function quantizeWeights(weights: Float32Array): QuantizedWeights {
  const step =
    weights.reduce((maxMagnitude, weight) => Math.max(maxMagnitude, Math.abs(weight)), 1e-6) /
    MAX_QUANTIZED_WEIGHT;
  return { step, cells: new Int8Array(weights.map((weight) => Math.round(weight / step))) };
}

/** A hashed weight table: a feature's weights, one per output, start at index `feature & mask`. */
export class QuantizedWeightTable {
  private readonly cells: DataView;
  private readonly sums: Int32Array;

  constructor(
    cells: Int8Array,
    private readonly mask: number,
    private readonly outputCount: number,
    private readonly firstOutput = 0,
  ) {
    this.cells = new DataView(cells.buffer, cells.byteOffset, cells.length);
    this.sums = new Int32Array(outputCount + OUTPUTS_PER_PASS);
  }

  /**
   * Returns each output's weight sum over `features[start..end)`, biased by `WEIGHT_OFFSET` per feature, in a
   * buffer that the next call overwrites. The range must not exceed `MAX_FEATURES_PER_SUM`.
   */
  sumWeights(features: Int32Array, start: number, end: number): Int32Array {
    const { cells, mask, outputCount, sums } = this;
    // Local, because the bundler emits module constants as `var`, which makes these loops a third slower.
    const signBits = 0x80808080 | 0;
    const laneMask = 0x00ff00ff;
    let output = this.firstOutput;
    if (outputCount > 12) {
      // Prefetch: cache misses dominate, and a loop this short keeps many more loads in flight. Storing the
      // result prevents dead-code elimination.
      let prefetched = 0;
      for (let i = start; i < end; i++) {
        const cell = features[i] & mask;
        prefetched |= cells.getInt8(cell) | cells.getInt8((cell + outputCount) | 0);
      }
      sums[outputCount] = prefetched;
    }
    // Unrolled to three words per pass, the most that fit in registers.
    for (; output + 8 < outputCount; output += 12) {
      let wordSum0 = 0,
        wordSum1 = 0,
        wordSum2 = 0,
        oddSums0 = 0,
        oddSums1 = 0,
        oddSums2 = 0;
      for (let i = start; i < end; i++) {
        const cell = ((features[i] & mask) + output) | 0;
        const word0 = cells.getInt32(cell, true) ^ signBits;
        const word1 = cells.getInt32((cell + 4) | 0, true) ^ signBits;
        const word2 = cells.getInt32((cell + 8) | 0, true) ^ signBits;
        wordSum0 = (wordSum0 + word0) | 0;
        wordSum1 = (wordSum1 + word1) | 0;
        wordSum2 = (wordSum2 + word2) | 0;
        oddSums0 = (oddSums0 + ((word0 >>> 8) & laneMask)) | 0;
        oddSums1 = (oddSums1 + ((word1 >>> 8) & laneMask)) | 0;
        oddSums2 = (oddSums2 + ((word2 >>> 8) & laneMask)) | 0;
      }
      unpackLanes(wordSum0, oddSums0, sums, output);
      unpackLanes(wordSum1, oddSums1, sums, output + 4);
      unpackLanes(wordSum2, oddSums2, sums, output + 8);
    }
    for (; output < outputCount; output += 4) {
      let wordSum = 0,
        oddSums = 0;
      for (let i = start; i < end; i++) {
        const word = cells.getInt32(((features[i] & mask) + output) | 0, true) ^ signBits;
        wordSum = (wordSum + word) | 0;
        oddSums = (oddSums + ((word >>> 8) & laneMask)) | 0;
      }
      unpackLanes(wordSum, oddSums, sums, output);
    }
    return sums;
  }
}

function unpackLanes(wordSum: number, oddSums: number, sums: Int32Array, offset: number): void {
  const evenSums = (wordSum - (oddSums << 8)) | 0;
  sums[offset] = evenSums & 0xffff;
  sums[offset + 1] = oddSums & 0xffff;
  sums[offset + 2] = evenSums >>> 16;
  sums[offset + 3] = oddSums >>> 16;
}
