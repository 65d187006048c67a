import { type FloatTensor, OnnxGraphBuilder } from './onnx-graph';

export type MatrixProduct = (a: FloatTensor, b: FloatTensor) => Promise<Float32Array>;

export function createMatrix(data: Float32Array, rowCount: number): FloatTensor {
  return { data, dims: [rowCount, data.length / rowCount] };
}

function createProduct(attributes: Record<string, 1>): MatrixProduct {
  const graph = new OnnxGraphBuilder();
  const outputName = graph.addNode('Gemm', [graph.addInput(), graph.addInput()], attributes);
  let compiled: Promise<MatrixProduct> | undefined;
  return async (a, b) => (await (compiled ??= graph.compile(outputName)))(a, b);
}

export const multiplyMatrices = createProduct({});
/** Computes aᵀb. */
export const multiplyTransposedLeft = createProduct({ transA: 1 });
/** Computes abᵀ. */
export const multiplyTransposedRight = createProduct({ transB: 1 });
