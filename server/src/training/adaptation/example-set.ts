import { CLASSIFIER_STAGES, type ClassifierStage } from '../../engines/linear/adaptation';
import type { ConnectiveLexicon } from '../../engines/linear/connective-lexicon';
import type { createNonExplicitMasks } from '../../engines/linear/senses/sense-features';
import type { LabelledExample } from '../../ml/trainers/examples';
import type { ConnectiveInsertion } from '../implicit-connectives';

export interface TrainingExample extends LabelledExample {
  /** The name of the mask of allowed labels. If undefined, all labels are allowed. */
  readonly choice?: keyof ReturnType<typeof createNonExplicitMasks> | 'betweenUnits';
  /** True for an example from a partial annotation. Those are biased towards the model's errors. */
  readonly isCorrection?: boolean;
}

/** The training examples from one document or argument pair. */
export interface ExampleSet {
  readonly documentName: string;
  readonly stages: Record<ClassifierStage, TrainingExample[]>;
  /** Lazy examples for the unconfirmed predictions. They are not gold; they regularise towards the base model. */
  readonly unconfirmed: Record<ClassifierStage, (() => TrainingExample)[]>;
  readonly connectives: ConnectiveLexicon['phrases'][number][];
  readonly insertions: ConnectiveInsertion[];
}

export function createEmptyExampleSet(documentName: string): ExampleSet {
  const createStageLists = () =>
    Object.fromEntries(CLASSIFIER_STAGES.map((stage) => [stage, []])) as unknown as Record<
      ClassifierStage,
      never[]
    >;
  return {
    documentName,
    stages: createStageLists(),
    unconfirmed: createStageLists(),
    connectives: [],
    insertions: [],
  };
}
