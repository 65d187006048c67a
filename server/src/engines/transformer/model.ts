// The contract with the exported model of `scripts/encoder`, and with the runtime that executes it.
import type { Calibration } from '../../ml/calibration';

export const VECTOR_WIDTH = 384;
/** The number of EDUs around an anchor that the `arguments` graph scores. */
export const ARGUMENT_WINDOW = 32;
/** Which corpus's labels a head predicts. */
export const SCHEMES = { gum: 0, cstNews: 1, pdtb: 2 } as const;

type Spans = Record<'firsts' | 'boundaries' | 'ends', Int32Array>;

/** Each ONNX graph's tensors, flattened in row-major order. Outputs are probabilities unless they are vectors or scores. */
export interface Graphs {
  encoder: {
    inputs: Record<'ids' | 'roles' | 'breaks', Int32Array>;
    outputs: { vectors: Int8Array };
  };
  tokens: {
    inputs: { vectors: Int8Array; scheme: Int32Array };
    outputs: Record<'eduStarts' | 'sentenceStarts' | 'connectiveTags' | 'explicitSenses', Float32Array>;
  };
  pooling: {
    inputs: { vectors: Int8Array; starts: Int32Array; ends: Int32Array };
    outputs: { pooled: Float32Array };
  };
  context: {
    inputs: { pooled: Float32Array; breaks: Int32Array; scheme: Int32Array };
    outputs: Record<'edus' | 'nonExplicitSenses', Float32Array>;
  };
  /** Also reads the `projections` of the last `context` call, which are large and so stay in the backend. */
  splits: {
    inputs: Spans;
    outputs: { scores: Float32Array };
  };
  relations: {
    inputs: Spans & { edus: Float32Array; scheme: Int32Array };
    outputs: { relations: Float32Array };
  };
  arguments: {
    inputs: { edus: Float32Array; anchors: Int32Array; connectives: Int8Array };
    outputs: { roles: Float32Array };
  };
  pair: {
    inputs: { vectors: Int8Array } & Record<'counts' | 'distance' | 'task', Int32Array>;
    outputs: { labels: Float32Array };
  };
}

export type GraphName = keyof Graphs;

/** The subwords of one whitespace-delimited word. The first of `pieces` starts with `▁`. */
export interface Subwords {
  readonly ids: readonly number[];
  readonly pieces: readonly string[];
}

/** Runs the tokenizer and the graphs off the caller's thread, one call at a time. */
export interface InferenceBackend {
  tokenize(words: readonly string[]): Promise<Subwords[]>;
  runGraph<Name extends GraphName>(
    name: Name,
    inputs: Graphs[Name]['inputs'],
  ): Promise<Graphs[Name]['outputs']>;
  /** Returns the vectors that any process has stored for a paragraph with the subwords `ids`. */
  readVectors(ids: readonly number[]): Promise<Int8Array | undefined>;
  writeVectors(ids: readonly number[], vectors: Int8Array): Promise<void>;
}

/** `labels.json`: the columns of each head. A pair is a scheme and a label. */
export interface HeadLabels {
  readonly relations: readonly (readonly [number, string])[];
  readonly explicit_senses: readonly string[];
  readonly nonexplicit: readonly string[];
  readonly pairs: readonly (readonly [number, string])[];
  readonly pair_classes: readonly string[];
}

/** What is fitted or looked up for one language after training. */
export interface LanguageParameters {
  readonly relationCalibration: Calibration;
  readonly senseCalibration: Calibration;
  readonly confidenceThreshold: number;
  /** For each sense, the connective that is inserted most often between clauses and between sentences. */
  readonly implicitConnectives: Readonly<Partial<Record<string, { clauses?: string; sentences?: string }>>>;
}

export interface TransformerModel {
  readonly backend: InferenceBackend;
  readonly labels: HeadLabels;
  /** The id of the subword that hides a word from the encoder. */
  readonly maskId: number;
  readonly parameters: LanguageParameters;
  readonly trainingFingerprints: readonly number[];
}
