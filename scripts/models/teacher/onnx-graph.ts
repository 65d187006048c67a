import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { onnx } from 'onnx-proto';
import type * as Runtime from 'onnxruntime-common';

type TensorData = Float32Array | Int8Array | Uint8Array;
export interface FloatTensor {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}
export type CompiledGraph = (...inputs: FloatTensor[]) => Promise<Float32Array>;

const { FLOAT, INT8, UINT8 } = onnx.TensorProto.DataType;
const OPERATOR_SETS = [
  { domain: '', version: 17 },
  { domain: 'com.microsoft', version: 1 },
];

/**
 * Builds an ONNX Runtime graph, which multiplies matrices about 50 times faster than JavaScript loops.
 * Values are referenced by name.
 */
export class OnnxGraphBuilder {
  private readonly input: onnx.IValueInfoProto[] = [];
  private readonly initializer: onnx.ITensorProto[] = [];
  private readonly node: onnx.INodeProto[] = [];

  addInput(): string {
    const name = `parameter${this.input.length}`;
    this.input.push(createFloatValueInfo(name));
    return name;
  }

  addConstant(data: TensorData, dims = [data.length]): string {
    const name = `constant${this.initializer.length}`;
    const dataType = data instanceof Float32Array ? FLOAT : data instanceof Int8Array ? INT8 : UINT8;
    this.initializer.push({ name, dims, dataType, rawData: new Uint8Array(data.buffer) });
    return name;
  }

  /** `operator` is a standard ONNX operator, or a contrib operator prefixed with `com.microsoft:`. */
  addNode(operator: string, input: string[], attributes: Record<string, number> = {}): string {
    const name = `value${this.node.length}`;
    const [opType, domain] = operator.split(':').reverse();
    const attribute = Object.entries(attributes).map(([name, i]) => ({
      name,
      i,
      type: onnx.AttributeProto.AttributeType.INT,
    }));
    this.node.push({ opType, domain, input, attribute, output: [name] });
    return name;
  }

  async compile(outputName: string): Promise<CompiledGraph> {
    // esbuild cannot bundle its native library.
    const { InferenceSession, Tensor } = createRequire(import.meta.url)('onnxruntime-node') as typeof Runtime;
    const { input, initializer, node } = this;
    const graph = { name: outputName, input, initializer, node, output: [createFloatValueInfo(outputName)] };
    const model = onnx.ModelProto.encode({ irVersion: 8, opsetImport: OPERATOR_SETS, graph }).finish();
    const session = await InferenceSession.create(model, { intraOpNumThreads: availableParallelism() });
    return async (...inputs) => {
      const feeds = inputs.map(
        ({ data, dims }, i) => [session.inputNames[i], new Tensor(data, dims)] as const,
      );
      return (await session.run(Object.fromEntries(feeds)))[outputName].data as Float32Array;
    };
  }
}

function createFloatValueInfo(name: string): onnx.IValueInfoProto {
  return { name, type: { tensorType: { elemType: FLOAT } } };
}
