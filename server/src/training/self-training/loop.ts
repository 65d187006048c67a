// The keys of these interfaces are stored: see `SelfTrainingState`. All scores are validation F-measures.
import type { Classifier } from '../../ml/classifier';
import {
  detectDrift,
  type DriftSignal,
  EMPTY_ERROR_SAMPLE,
  type ErrorSample,
} from '../../ml/drift-detection';
import type { SelfTrainingConfig } from './config';
import { appendToExampleBuffer, type PseudoLabelledExample } from './example-buffer';
import type { PatternMatcher } from './pattern-matcher';
import type { LabelStage, PseudoLabel } from './pseudo-label';
import { PseudoLabeller } from './pseudo-labeller';
import type { SelfTrainable } from './self-trainable';
import type { UnlabelledInstance } from './unlabelled-instances';

export interface IterationRecord {
  readonly iteration: number;
  /** The score of the candidate classifier, trained with the batch. */
  readonly tried: number;
  /** The score of the classifier in use after the iteration. */
  readonly current: number;
  readonly isKept: boolean;
  readonly signal: DriftSignal;
}

export interface LoopProgress {
  readonly stage: LabelStage;
  /** The score when trained on gold data only. */
  readonly initial: number;
  readonly current: number;
  /** Counts of batches. */
  readonly kept: number;
  readonly discarded: number;
  readonly drifts: number;
  /** The last `MAX_HISTORY_LENGTH` iterations. */
  readonly steps: readonly IterationRecord[];
}

export interface LoopState extends LoopProgress {
  readonly best: number;
  /** The drift detector's reference sample. */
  readonly control: ErrorSample;
  /** The content of the example buffer. */
  readonly store: readonly PseudoLabel[];
}

const MAX_HISTORY_LENGTH = 500;

/** Self-trains one classifier: labels a batch, retrains, and keeps or discards the batch by validation score. */
export class SelfTrainingLoop {
  examples: readonly PseudoLabelledExample[];
  state: LoopState;
  private classifier: Classifier;
  private readonly labeller: PseudoLabeller;

  constructor(
    private readonly trainable: SelfTrainable,
    matcher: PatternMatcher,
    private readonly config: SelfTrainingConfig,
    savedState?: LoopState,
  ) {
    this.labeller = new PseudoLabeller(trainable, matcher, config);
    this.examples = trainable.restoreExamples?.(savedState?.store ?? []) ?? [];
    this.classifier = trainable.train(this.examples);
    const current = trainable.validate(this.classifier, this.examples);
    const initial = this.examples.length > 0 ? trainable.validate(trainable.train([]), []) : current;
    // A different `initial` means that the gold data changed, so the saved best score is not comparable.
    const best =
      savedState?.initial === initial ? Math.min(savedState.best, current + config.tolerance) : current;
    const defaults = { kept: 0, discarded: 0, drifts: 0, steps: [], control: EMPTY_ERROR_SAMPLE };
    const store = this.examples.map(({ label }) => label);
    this.state = { ...defaults, ...savedState, stage: trainable.stage, initial, current, best, store };
  }

  /** Returns whether the batch was kept. */
  processBatch(instances: readonly UnlabelledInstance[], iteration: number): boolean {
    const { trainable, config, state } = this;
    const { examples: newExamples, errorSample } = this.labeller.labelInstances(instances, this.classifier);
    const { signal, past: control } = detectDrift(state.control, errorSample);
    const examples = appendToExampleBuffer(this.examples, newExamples, config);
    const candidate = newExamples.length > 0 ? trainable.train(examples) : undefined;
    const score = candidate ? trainable.validate(candidate, examples) : state.current;
    const isAcceptable =
      config.appliesDriftRule && signal === 'drift'
        ? score > state.current
        : score >= state.best - config.tolerance;
    const isKept = !!candidate && isAcceptable;
    if (isKept) {
      this.examples = examples;
      this.classifier = candidate;
    }
    const current = isKept ? score : state.current;
    this.state = {
      ...state,
      current,
      best: Math.max(state.best, current),
      control,
      kept: state.kept + +isKept,
      discarded: state.discarded + +!isKept,
      drifts: state.drifts + +(signal === 'drift'),
      steps: [...state.steps, { iteration, tried: score, current, isKept, signal }].slice(
        -MAX_HISTORY_LENGTH,
      ),
      store: this.examples.map(({ label }) => label),
    };
    return isKept;
  }
}
