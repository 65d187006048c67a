// A backend whose outputs are a pseudo-random function of its inputs, to test decoding without a model.
import { TransformerEngine } from '../../server/src/engines/transformer/engine';
import {
  ARGUMENT_WINDOW,
  type GraphName,
  type Graphs,
  type HeadLabels,
  type InferenceBackend,
  VECTOR_WIDTH,
} from '../../server/src/engines/transformer/model';
import { IDENTITY_CALIBRATION } from '../../server/src/ml/calibration';
import { hashText } from '../../server/src/ml/features/term';

export const HEAD_LABELS: HeadLabels = {
  relations: [
    [0, 'NN:joint-list'],
    [0, 'NN:same-unit'],
    [0, 'NS:causal-cause'],
    [0, 'NS:causal-result'],
    [0, 'SN:context-background'],
    [0, 'SN:organization-heading'],
    [1, 'NS:elaboration'],
    [1, 'NN:list'],
  ],
  explicit_senses: ['Comparison.Contrast', 'Contingency.Cause.Reason', 'Hypophora'],
  nonexplicit: ['none', 'EntRel', 'Expansion.Conjunction'],
  pairs: [
    [0, 'causal-cause'],
    [0, 'joint-list'],
    [1, 'list'],
    [2, 'comparison.contrast'],
  ],
  pair_classes: ['causal', 'conjunction', 'conjunction', 'contrast'],
};

/** In the open interval from 0 to 1. */
function hashToFraction(...values: unknown[]): number {
  return ((Math.imul(hashText(values.join()), 0x9e3779b1) >>> 12) + 1) / (2 ** 20 + 2);
}

/** One normalised row for each seed. */
function createDistributions(seeds: readonly unknown[], weights: readonly number[]): Float32Array {
  return Float32Array.from(
    seeds.flatMap((seed) => {
      const row = weights.map((weight, column) => weight * hashToFraction(column, seed) ** 2);
      const total = row.reduce((a, b) => a + b);
      return row.map((value) => value / total);
    }),
  );
}

const uniform = (labels: readonly unknown[]) => labels.map(() => 1);

/** Only the first column of a vector carries a value. */
function readColumn(matrix: Int8Array | Float32Array): number[] {
  return Array.from({ length: matrix.length / VECTOR_WIDTH }, (_, row) => matrix[row * VECTOR_WIDTH]);
}

function writeColumn<T extends Int8Array | Float32Array>(
  type: new (length: number) => T,
  values: readonly number[],
): T {
  const matrix = new type(values.length * VECTOR_WIDTH);
  values.forEach((value, row) => (matrix[row * VECTOR_WIDTH] = value));
  return matrix;
}

const listSpanSeeds = (values: readonly number[], { firsts, boundaries, ends }: Graphs['splits']['inputs']) =>
  Array.from(boundaries, (boundary, index) =>
    hashToFraction(values[firsts[index]], values[boundary], values[ends[index] - 1]),
  );

/** `projections` stands for the tensor that a backend retains from the last `context` call. */
const GRAPHS: {
  [Name in GraphName]: (
    inputs: Graphs[Name]['inputs'],
    retained: { projections: number[] },
  ) => Graphs[Name]['outputs'];
} = {
  encoder: ({ ids }) => ({
    vectors: writeColumn(
      Int8Array,
      Array.from(ids, (id, index) => 127 * hashToFraction(id, ids[index + 1])),
    ),
  }),
  tokens({ vectors }) {
    const values = readColumn(vectors);
    return {
      eduStarts: Float32Array.from(values, (value) => hashToFraction('edu', value) ** 3),
      sentenceStarts: Float32Array.from(values, (value) => hashToFraction('sentence', value)),
      connectiveTags: createDistributions(values, [20, 1, 1, 0.5, 0.5]),
      explicitSenses: createDistributions(values, uniform(HEAD_LABELS.explicit_senses)),
    };
  },
  pooling({ vectors, starts, ends }) {
    const values = readColumn(vectors);
    return {
      pooled: writeColumn(
        Float32Array,
        Array.from(starts, (start, index) => hashToFraction(values.slice(start, ends[index]))),
      ),
    };
  },
  context({ pooled }, retained) {
    const values = readColumn(pooled).map((value, row, all) =>
      hashToFraction(all[row - 1], value, all[row + 1]),
    );
    const edus = writeColumn(Float32Array, values);
    retained.projections = readColumn(edus);
    return { edus, nonExplicitSenses: createDistributions(values, [3, 1, 1]) };
  },
  splits: (inputs, { projections }) => ({ scores: Float32Array.from(listSpanSeeds(projections, inputs)) }),
  relations: (inputs) => ({
    relations: createDistributions(
      listSpanSeeds(readColumn(inputs.edus), inputs),
      uniform(HEAD_LABELS.relations),
    ),
  }),
  arguments({ edus, anchors }) {
    const values = readColumn(edus);
    const seeds = [...anchors].flatMap((anchor) =>
      Array.from({ length: ARGUMENT_WINDOW }, (_, offset) => [offset, values[anchor]]),
    );
    return { roles: createDistributions(seeds, [4, 1, 1]) };
  },
  pair: ({ vectors }) => ({ labels: createDistributions([readColumn(vectors)], uniform(HEAD_LABELS.pairs)) }),
};

export class FakeInferenceBackend implements InferenceBackend {
  /** The graph and inputs of each call. */
  readonly calls: { name: GraphName; inputs: object }[] = [];
  private readonly retained = { projections: [] };

  /** Backends that share `storedVectors` are like processes that share the disk cache. */
  constructor(private readonly storedVectors?: Map<string, Int8Array>) {}

  /** Splits at punctuation, and into pieces of at most four letters. */
  tokenize(words: readonly string[]) {
    return Promise.resolve(
      words.map((word) => {
        const pieces = Array.from(word.matchAll(/\p{L}{1,4}|./gsu), ({ 0: piece, index }) =>
          index === 0 ? `▁${piece}` : piece,
        );
        return { pieces, ids: pieces.map((piece) => 4 + (hashText(piece) & 0xffff)) };
      }),
    );
  }

  runGraph<Name extends GraphName>(name: Name, inputs: Graphs[Name]['inputs']) {
    this.calls.push({ name, inputs });
    return Promise.resolve(GRAPHS[name](inputs, this.retained));
  }

  readVectors(ids: readonly number[]) {
    return Promise.resolve(this.storedVectors?.get(ids.join()));
  }

  writeVectors(ids: readonly number[], vectors: Int8Array) {
    this.storedVectors?.set(ids.join(), vectors);
    return Promise.resolve();
  }
}

export const LANGUAGE_PARAMETERS = {
  relationCalibration: IDENTITY_CALIBRATION,
  senseCalibration: IDENTITY_CALIBRATION,
  confidenceThreshold: 0.3,
  implicitConnectives: { 'Expansion.Conjunction': { sentences: 'also' } },
};

export function createFakeTransformer(
  code = 'en',
  backend: InferenceBackend = new FakeInferenceBackend(),
): TransformerEngine {
  return new TransformerEngine(
    { backend, labels: HEAD_LABELS, maskId: 1, parameters: LANGUAGE_PARAMETERS, trainingFingerprints: [] },
    { code, name: code },
  );
}
