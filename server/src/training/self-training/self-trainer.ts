import type { TokenSpanPair } from '../../engines/linear/pair-features';
import type { LexicalPattern } from '../../formats/patterns';
import type { SelfTrainingConfig } from './config';
import type { SelfTrainingDataset } from './dataset';
import { createGoldOverlapFilter } from './gold-overlap';
import { type LoopProgress, type LoopState, SelfTrainingLoop } from './loop';
import { PatternMatcher } from './pattern-matcher';
import type { DocumentSplit } from './split';
import { extractUnlabelledInstances } from './unlabelled-instances';

export interface SelfTrainingProgress {
  readonly iteration: number;
  /** The number of unlabelled documents processed. */
  readonly documents: number;
  /** One entry per `SelfTrainingLoop`. */
  readonly tracks: readonly LoopProgress[];
}

/**
 * The checkpoint from which a run resumes: plain data of bounded size. It is serialised to `state.json` and to
 * a model's training documents, so its keys and those of every nested type are part of both file formats.
 */
export interface SelfTrainingState extends SelfTrainingProgress {
  readonly split: DocumentSplit;
  readonly tracks: readonly LoopState[];
}

/** Runs one self-training loop per classifier over batches of unlabelled documents. */
export class SelfTrainer {
  readonly loops: readonly SelfTrainingLoop[];
  private iteration: number;
  private documentCount: number;
  private readonly isAbsentFromGold: (pair: TokenSpanPair) => boolean;

  constructor(
    readonly dataset: SelfTrainingDataset,
    patterns: readonly LexicalPattern[],
    config: SelfTrainingConfig,
    savedState?: SelfTrainingState,
  ) {
    const matcher = new PatternMatcher(patterns, dataset.baseModel.language);
    this.loops = dataset.trainables.map((trainable) => {
      const loopState = savedState?.tracks.find(({ stage }) => stage === trainable.stage);
      return new SelfTrainingLoop(trainable, matcher, config, loopState);
    });
    this.iteration = savedState?.iteration ?? 0;
    this.documentCount = savedState?.documents ?? 0;
    this.isAbsentFromGold = createGoldOverlapFilter(
      dataset.spec.data,
      dataset.extractionContext.analyzer.syntax,
    );
  }

  get state(): SelfTrainingState {
    return {
      iteration: this.iteration,
      documents: this.documentCount,
      split: this.dataset.split,
      tracks: this.loops.map(({ state }) => state),
    };
  }

  /** Returns whether any loop kept the batch. */
  processBatch(documents: readonly string[]): boolean {
    const instances = documents.flatMap((text) =>
      [...extractUnlabelledInstances(text, this.dataset.extractionContext)].filter(({ pair }) =>
        this.isAbsentFromGold(pair),
      ),
    );
    this.iteration++;
    this.documentCount += documents.length;
    let isKept = false;
    for (const loop of this.loops) {
      const stageInstances = instances.filter(({ stage }) => stage === loop.state.stage);
      if (loop.processBatch(stageInstances, this.iteration)) isKept = true;
    }
    return isKept;
  }
}
