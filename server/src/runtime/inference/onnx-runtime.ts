// The only module of the product that knows ONNX Runtime.
import { createRequire } from 'node:module';
import type * as Runtime from 'onnxruntime-common';
import { InputError } from '../../errors/input-error';

export type FlatTensors = Record<string, Int8Array | Int32Array | Float32Array>;

/** A loaded graph. Its inputs are flat arrays whose first dimension is inferred from their length. */
export type GraphFunction = (inputs: FlatTensors) => Promise<FlatTensors>;

const requirePackage = createRequire(import.meta.url);

/** The universal .vsix has no native runtime, and some platforms have none at all. */
function requireRuntime(): typeof Runtime {
  try {
    return requirePackage('onnxruntime-node') as typeof Runtime;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    return requirePackage('onnxruntime-web') as typeof Runtime;
  }
}

async function createSession(bytes: Uint8Array, threadCount: number): Promise<Runtime.InferenceSession> {
  try {
    return await requireRuntime().InferenceSession.create(bytes, {
      intraOpNumThreads: threadCount,
      // Each session's arena would keep the memory of its largest input.
      enableCpuMemArena: false,
      enableMemPattern: false,
      // Spinning threads would use CPU time while idle.
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    });
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    throw new InputError(`ONNX Runtime failed to load: ${cause}`);
  }
}

export async function loadGraph(bytes: Uint8Array, threadCount: number): Promise<GraphFunction> {
  const session = await createSession(bytes, threadCount);
  const { Tensor } = requireRuntime();
  return async (inputs) => {
    const feeds = session.inputMetadata.map((metadata) => {
      const data = inputs[metadata.name];
      const width = metadata.isTensor ? metadata.shape.at(1) : undefined;
      const shape = typeof width === 'number' ? [data.length / width, width] : [data.length];
      return [metadata.name, new Tensor(data, shape)] as const;
    });
    const outputs = await session.run(Object.fromEntries(feeds));
    return Object.fromEntries(Object.entries(outputs).map(([name, { data }]) => [name, data])) as FlatTensors;
  };
}
