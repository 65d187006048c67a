// The entry point of the inference thread. ONNX Runtime crashes if several threads load it, so a process has one.
import type { Subwords } from '../../engines/transformer/model';
import { readVerifiedFile, type VerifiedFile } from '../../storage/models/transformer-files';
import { VectorCache, type VectorCacheOptions } from '../../storage/models/vector-cache';
import { registerTasks } from '../worker-thread';
import { type FlatTensors, type GraphFunction, loadGraph } from './onnx-runtime';
import { type UnigramModel, UnigramTokenizer } from './unigram-tokenizer';

/** By path. */
const graphs = new Map<string, Promise<GraphFunction>>();
/** The `context` graph's last `projections`, an input of the `splits` graph. */
let retainedOutputs: FlatTensors = {};
let tokenizer: UnigramTokenizer | undefined;

function loadTokenizer(file: VerifiedFile): UnigramTokenizer {
  // The file's normaliser is unused: the engine normalises the text itself, since it needs the offsets.
  const { model } = JSON.parse(readVerifiedFile(file).toString()) as { model: UnigramModel };
  return new UnigramTokenizer(model);
}

const INFERENCE_TASKS = {
  tokenize(file: VerifiedFile, words: readonly string[]): Subwords[] {
    const loaded = (tokenizer ??= loadTokenizer(file));
    return words.map((word) => loaded.tokenize(word));
  },
  /** Clears `busyFlag` at the end. */
  async runGraph(
    file: VerifiedFile,
    threadCount: number,
    inputs: FlatTensors,
    busyFlag: Int32Array,
  ): Promise<FlatTensors> {
    try {
      const graph = graphs.get(file.path) ?? loadGraph(readVerifiedFile(file), threadCount);
      graphs.set(file.path, graph);
      const runSession = await graph;
      const outputs = await runSession({ ...retainedOutputs, ...inputs });
      if (!('projections' in outputs)) return outputs;
      const { projections, ...otherOutputs } = outputs;
      retainedOutputs = { projections };
      return otherOutputs;
    } finally {
      Atomics.store(busyFlag, 0, 0);
      Atomics.notify(busyFlag, 0);
    }
  },
  readVectors: (options: VectorCacheOptions, key: string) => new VectorCache(options).read(key),
  writeVectors: (options: VectorCacheOptions, key: string, vectors: Int8Array) =>
    new VectorCache(options).write(key, vectors),
};

export type InferenceTasks = typeof INFERENCE_TASKS;

registerTasks(INFERENCE_TASKS);
