import type { MaxEntSettings } from '../../../server/src/ml/trainers/maxent';

/** The table size and initial weights for training one language's model. */
export interface TrainingInitialization<Weights> {
  /** The number of times that the weight tables are halved, for a language with little data. */
  readonly tableHalvings?: number;
  /** Weights pretrained on model-labelled text. Their label sets are kept. */
  readonly initialWeights?: Weights;
}

/** With `initialWeights`, returns fine-tuning settings, to limit forgetting. */
export function resolveMaxEntSettings(
  { tableHalvings = 0, initialWeights }: TrainingInitialization<object>,
  settings: MaxEntSettings,
): MaxEntSettings {
  const fineTuning = { epochs: 2, learningRate: settings.learningRate / 4, dropout: 0.6 * settings.dropout };
  return { ...settings, bits: settings.bits - tableHalvings, ...(initialWeights && fineTuning) };
}
