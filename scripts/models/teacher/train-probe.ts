import { createSeededRandom, iterateEpochs, type RandomSource } from '../../../server/src/ml/random';
import { logLoss } from '../../../server/src/ml/trainers/losses';
import { QUANTIZATION_SCALE } from './embedding-store';
import { createMatrix, multiplyMatrices, multiplyTransposedLeft, multiplyTransposedRight } from './matrix';
import type { ProbeWeights } from './probe';
import { EMBEDDING_SIZE } from './xlmr-encoder';

export interface ProbeExample {
  readonly inputs: readonly (Int8Array | undefined)[];
  readonly label: number;
  readonly allowed?: readonly boolean[];
}

export interface ProbeSettings {
  readonly epochs: number;
  readonly learningRate: number;
  readonly dropout: number;
  readonly weightDecay: number;
}

const HIDDEN_SIZE = 128;
const BATCH_SIZE = 256;
const WARM_UP_STEPS = 20;
/** A dropout mask is a slice of one precomputed random buffer, which is much faster than sampling it. */
const MASK_OFFSET_COUNT = 2 ** 16;

/** Trains a network with one hidden layer on frozen embeddings. */
export async function trainProbe(
  examples: readonly ProbeExample[],
  labelCount: number,
  settings: ProbeSettings,
): Promise<ProbeWeights> {
  const trainer = new ProbeTrainer(examples[0].inputs.length * EMBEDDING_SIZE, labelCount, settings);
  const totalStepCount = (settings.epochs * examples.length) / BATCH_SIZE;
  const batch: ProbeExample[] = [];
  let step = 0;
  for (const [example] of iterateEpochs(examples, settings.epochs, createSeededRandom(2))) {
    if (batch.push(example) < BATCH_SIZE) continue;
    const scheduleFactor = Math.min(1, (step + 1) / WARM_UP_STEPS) * (1 - step++ / totalStepCount);
    await trainer.trainBatch(batch.splice(0), scheduleFactor * settings.learningRate);
  }
  return trainer.weights;
}

class ProbeTrainer {
  readonly weights: ProbeWeights;
  private readonly random: RandomSource = createSeededRandom(1);
  private readonly maskBuffer: Float32Array;
  private readonly inputs: Float32Array;
  private readonly optimizers: Record<keyof ProbeWeights, AdamW>;

  constructor(
    private readonly inputSize: number,
    private readonly labelCount: number,
    { dropout, weightDecay }: ProbeSettings,
  ) {
    const initializeLayer = (rowCount: number, columnCount: number) =>
      Float32Array.from(
        { length: rowCount * columnCount },
        () => (2 * this.random() - 1) / Math.sqrt(rowCount),
      );
    const [hidden, output] = [
      initializeLayer(inputSize, HIDDEN_SIZE),
      initializeLayer(HIDDEN_SIZE, labelCount),
    ];
    const [hiddenBias, outputBias] = [new Float32Array(HIDDEN_SIZE), new Float32Array(labelCount)];
    this.weights = { hidden, hiddenBias, output, outputBias };
    this.optimizers = {
      hidden: new AdamW(hidden, weightDecay),
      hiddenBias: new AdamW(hiddenBias, 0),
      output: new AdamW(output, weightDecay),
      outputBias: new AdamW(outputBias, 0),
    };
    this.maskBuffer = Float32Array.from(
      { length: MASK_OFFSET_COUNT + EMBEDDING_SIZE },
      () => +(this.random() >= dropout) / (1 - dropout),
    );
    this.inputs = new Float32Array(BATCH_SIZE * inputSize);
  }

  async trainBatch(batch: readonly ProbeExample[], learningRate: number): Promise<void> {
    const { weights, optimizers, labelCount } = this;
    const inputs = createMatrix(this.fillInputs(batch), BATCH_SIZE);
    const hidden = this.activate(
      await multiplyMatrices(inputs, createMatrix(weights.hidden, this.inputSize)),
    );
    const output = createMatrix(weights.output, HIDDEN_SIZE);
    const gradient = await multiplyMatrices(createMatrix(hidden, BATCH_SIZE), output);
    const exampleGradient = new Float64Array(labelCount);
    batch.forEach(({ label, allowed }, row) => {
      const scores = exampleGradient.map((_, i) => gradient[row * labelCount + i] + weights.outputBias[i]);
      logLoss(scores, exampleGradient, [label], allowed);
      gradient.set(exampleGradient, row * labelCount);
    });
    const hiddenGradient = await multiplyTransposedRight(createMatrix(gradient, BATCH_SIZE), output);
    for (let i = 0; i < hidden.length; i++) if (hidden[i] === 0) hiddenGradient[i] = 0;
    optimizers.output.step(
      await multiplyTransposedLeft(createMatrix(hidden, BATCH_SIZE), createMatrix(gradient, BATCH_SIZE)),
      learningRate,
    );
    optimizers.outputBias.step(sumColumns(gradient, labelCount), learningRate);
    optimizers.hidden.step(
      await multiplyTransposedLeft(inputs, createMatrix(hiddenGradient, BATCH_SIZE)),
      learningRate,
    );
    optimizers.hiddenBias.step(sumColumns(hiddenGradient, HIDDEN_SIZE), learningRate);
  }

  private fillInputs(batch: readonly ProbeExample[]): Float32Array {
    const { inputs } = this;
    inputs.fill(0);
    batch
      .flatMap((example) => example.inputs)
      .forEach((vector, slotIndex) => {
        if (!vector) return;
        const mask = this.sampleMask();
        const scale = 1 / QUANTIZATION_SCALE;
        for (let i = 0, start = slotIndex * vector.length; i < vector.length; i++) {
          inputs[start + i] = vector[i] * mask[i] * scale;
        }
      });
    return inputs;
  }

  private activate(hidden: Float32Array): Float32Array {
    const { hiddenBias } = this.weights;
    for (let start = 0; start < hidden.length; start += HIDDEN_SIZE) {
      const mask = this.sampleMask();
      for (let i = 0; i < HIDDEN_SIZE; i++) {
        hidden[start + i] = Math.max(0, hidden[start + i] + hiddenBias[i]) * mask[i];
      }
    }
    return hidden;
  }

  private sampleMask(): Float32Array {
    return this.maskBuffer.subarray(Math.floor(this.random() * MASK_OFFSET_COUNT));
  }
}

function sumColumns(data: Float32Array, columnCount: number): Float32Array {
  const sums = new Float32Array(columnCount);
  for (let i = 0; i < data.length; i++) sums[i % columnCount] += data[i];
  return sums;
}

/** The optimiser state of one weight array. */
class AdamW {
  private readonly firstMoments: Float32Array;
  private readonly secondMoments: Float32Array;
  private stepCount = 0;

  constructor(
    private readonly weights: Float32Array,
    private readonly weightDecay: number,
  ) {
    this.firstMoments = new Float32Array(weights.length);
    this.secondMoments = new Float32Array(weights.length);
  }

  step(gradient: Float32Array, learningRate: number): void {
    const { weights, firstMoments, secondMoments } = this;
    const biasCorrectedRate =
      (learningRate * Math.sqrt(1 - 0.99 ** ++this.stepCount)) / (1 - 0.9 ** this.stepCount);
    const decayFactor = 1 - learningRate * this.weightDecay;
    for (let i = 0; i < weights.length; i++) {
      const firstMoment = (firstMoments[i] = 0.9 * firstMoments[i] + 0.1 * gradient[i]);
      const secondMoment = (secondMoments[i] = 0.99 * secondMoments[i] + 0.01 * gradient[i] * gradient[i]);
      weights[i] =
        decayFactor * weights[i] - (biasCorrectedRate * firstMoment) / (Math.sqrt(secondMoment) + 1e-8);
    }
  }
}
