import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type CompiledGraph, OnnxGraphBuilder } from './onnx-graph';

/** The hidden size of XLM-R base. */
export const EMBEDDING_SIZE = 768;
/**
 * The first 8 of 12 layers. The last layers specialise in masked-word prediction and encode less structure.
 */
const LAYER_COUNT = 8;
const HEAD_COUNT = 12;
const FIRST_POSITION = 2;
const [BOS_ID, EOS_ID] = [0, 2];
const QUANTIZATION_BLOCK_SIZE = 128;

type TensorLookup = (name: string) => Float32Array;

/** Computes contextual subword embeddings with XLM-R base. */
export class XlmrEncoder {
  private constructor(
    private readonly runLayers: CompiledGraph,
    private readonly wordEmbeddings: Float32Array,
    private readonly positionEmbeddings: Float32Array,
    private readonly tokenTypeEmbedding: Float32Array,
  ) {}

  static async load(directory: string): Promise<XlmrEncoder> {
    const getTensor = readTensors(join(directory, 'model.safetensors'));
    const getEmbeddingTable = (name: string) => getTensor(`embeddings.${name}_embeddings.weight`);
    const runLayers = await new EncoderGraphBuilder(getTensor).compile();
    return new XlmrEncoder(
      runLayers,
      getEmbeddingTable('word'),
      getEmbeddingTable('position'),
      getEmbeddingTable('token_type'),
    );
  }

  /** Returns the embeddings in row-major order. `subwordIds` must have at most 510 elements. */
  async encode(subwordIds: readonly number[]): Promise<Float32Array> {
    const inputIds = [BOS_ID, ...subwordIds, EOS_ID];
    const data = new Float32Array(inputIds.length * EMBEDDING_SIZE);
    inputIds.forEach((subwordId, index) => {
      const position = FIRST_POSITION + index;
      for (let i = 0; i < EMBEDDING_SIZE; i++) {
        data[index * EMBEDDING_SIZE + i] =
          this.wordEmbeddings[subwordId * EMBEDDING_SIZE + i] +
          this.positionEmbeddings[position * EMBEDDING_SIZE + i] +
          this.tokenTypeEmbedding[i];
      }
    });
    return (await this.runLayers({ data, dims: [1, inputIds.length, EMBEDDING_SIZE] })).subarray(
      EMBEDDING_SIZE,
      -EMBEDDING_SIZE,
    );
  }
}

/** Safetensors layout: the header length (uint64), the JSON header, then the tensor data. */
function readTensors(path: string): TensorLookup {
  const file = readFileSync(path);
  const dataStart = 8 + Number(file.readBigUInt64LE());
  const header = JSON.parse(file.toString('utf8', 8, dataStart)) as Record<
    string,
    { data_offsets: number[] }
  >;
  return (name) => {
    const [from, to] = header[`roberta.${name}`].data_offsets;
    return new Float32Array(file.buffer.slice(dataStart + from, dataStart + to));
  };
}

/** Builds the transformer layers with int8 weights, which doubles their speed. */
class EncoderGraphBuilder {
  private readonly graph = new OnnxGraphBuilder();

  constructor(private readonly getTensor: TensorLookup) {}

  compile(): Promise<CompiledGraph> {
    const { graph } = this;
    let hiddenState = this.addLayerNorm(graph.addInput(), 'embeddings');
    const addResidual = (sublayerOutput: string, name: string) =>
      this.addLayerNorm(graph.addNode('Add', [hiddenState, sublayerOutput]), name);
    for (let index = 0; index < LAYER_COUNT; index++) {
      const layer = `encoder.layer.${index}`;
      const projections = ['query', 'key', 'value'].map((suffix) =>
        this.addDense(hiddenState, `${layer}.attention.self.${suffix}`),
      );
      const attended = graph.addNode('com.microsoft:MultiHeadAttention', projections, {
        num_heads: HEAD_COUNT,
      });
      hiddenState = addResidual(
        this.addDense(attended, `${layer}.attention.output.dense`),
        `${layer}.attention.output`,
      );
      const intermediate = graph.addNode('com.microsoft:Gelu', [
        this.addDense(hiddenState, `${layer}.intermediate.dense`),
      ]);
      hiddenState = addResidual(
        this.addBlockwiseDense(intermediate, `${layer}.output.dense`),
        `${layer}.output`,
      );
    }
    return graph.compile(hiddenState);
  }

  private addLayerNorm(input: string, name: string): string {
    const constants = ['weight', 'bias'].map((suffix) =>
      this.graph.addConstant(this.getTensor(`${name}.LayerNorm.${suffix}`)),
    );
    return this.graph.addNode('LayerNormalization', [input, ...constants]);
  }

  private addDense(input: string, name: string): string {
    const { graph } = this;
    const { weights, bias, inputSize, outputSize } = this.readDenseLayer(name);
    const { values, scales } = quantizeToInt8(weights, inputSize);
    const transposed = values.map(
      (_, i) => values[(i % outputSize) * inputSize + Math.floor(i / outputSize)],
    );
    const matrix = graph.addConstant(transposed, [inputSize, outputSize]);
    return graph.addNode('com.microsoft:DynamicQuantizeMatMul', [
      input,
      matrix,
      graph.addConstant(scales),
      '',
      bias,
    ]);
  }

  /** Slower than `addDense`, but robust to activation outliers, because each block has its own scale. */
  private addBlockwiseDense(input: string, name: string): string {
    const { graph } = this;
    const { weights, bias, inputSize, outputSize } = this.readDenseLayer(name);
    const { values, scales } = quantizeToInt8(weights, QUANTIZATION_BLOCK_SIZE);
    const unsigned = new Uint8Array(values.buffer).map((value) => value ^ 0x80);
    const matrix = graph.addConstant(unsigned, [
      outputSize,
      inputSize / QUANTIZATION_BLOCK_SIZE,
      QUANTIZATION_BLOCK_SIZE,
    ]);
    const shape = {
      K: inputSize,
      N: outputSize,
      bits: 8,
      block_size: QUANTIZATION_BLOCK_SIZE,
      accuracy_level: 4,
    };
    return graph.addNode(
      'com.microsoft:MatMulNBits',
      [input, matrix, graph.addConstant(scales), '', '', bias],
      shape,
    );
  }

  private readDenseLayer(name: string) {
    const [weights, bias] = [this.getTensor(`${name}.weight`), this.getTensor(`${name}.bias`)];
    const outputSize = bias.length;
    return {
      weights,
      bias: this.graph.addConstant(bias),
      inputSize: weights.length / outputSize,
      outputSize,
    };
  }
}

/** Symmetric int8 quantisation, with one scale per `blockSize` weights. */
function quantizeToInt8(
  weights: Float32Array,
  blockSize: number,
): { values: Int8Array; scales: Float32Array } {
  const scales = new Float32Array(weights.length / blockSize).map(
    (_, i) => Math.max(...weights.subarray(i * blockSize, (i + 1) * blockSize).map(Math.abs)) / 127,
  );
  const values = new Int8Array(weights.length).map((_, i) =>
    Math.round(weights[i] / scales[Math.floor(i / blockSize)]),
  );
  return { values, scales };
}
