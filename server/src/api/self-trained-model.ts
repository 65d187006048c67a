import { join } from 'node:path';
import { getLanguage } from '../languages';
import { writeFileAtomic } from '../storage/files/atomic-write';
import type { ModelManifest } from '../storage/models/manifest';
import type { ModelRegistry } from '../storage/models/model-registry';
import { saveRetrainedModel } from '../storage/models/retrained-model';
import type { TrainingSpec } from '../training/adaptation/retrain';
import { SelfTrainingDataset } from '../training/self-training/dataset';
import type { PseudoLabelledExample } from '../training/self-training/example-buffer';
import { renderLearningCurve } from '../training/self-training/learning-curve';
import { finalizeSelfTraining } from '../training/self-training/outcome';
import { CHART_FILE, formatSelfTrainingReport } from '../training/self-training/report';
import type { SelfTrainingState } from '../training/self-training/self-trainer';

export interface SelfTrainedModelInput {
  readonly dataset: SelfTrainingDataset;
  readonly state: SelfTrainingState;
  /** The pseudo-labelled examples of each trainable stage. */
  readonly examples: readonly (readonly PseudoLabelledExample[])[];
  readonly created: string;
  readonly notes: readonly string[];
}

export function saveSelfTrainedModel(
  directory: string,
  { dataset, state, examples, created, notes }: SelfTrainedModelInput,
  registry: ModelRegistry,
) {
  const { data, settings } = dataset.spec;
  const outcome = finalizeSelfTraining(dataset, examples);
  const { adaptation, verdict, measures } = outcome;
  const report = formatSelfTrainingReport(dataset, state, outcome, notes);
  const metadata = {
    created,
    settings,
    verdict,
    measures: [...measures],
    selfLabelled: examples.flat().length,
  };
  const manifest = saveRetrainedModel(
    directory,
    metadata,
    { adaptation, data, selfTraining: state, report },
    registry,
  );
  writeFileAtomic(join(directory, CHART_FILE), renderLearningCurve(state));
  return { manifest, report };
}

export function rebuildSelfTrainedModel(
  directory: string,
  { language, created }: ModelManifest,
  spec: TrainingSpec,
  state: SelfTrainingState,
  registry: ModelRegistry,
): void {
  const baseModel = { language: getLanguage(language), bundled: registry.loadBundledModel(language) };
  const dataset = new SelfTrainingDataset(baseModel, spec, 0, state.split);
  const pseudoLabels = state.tracks.flatMap(({ store }) => store);
  const examples = dataset.trainables.map((trainable) => trainable.restoreExamples(pseudoLabels));
  saveSelfTrainedModel(directory, { dataset, state, examples, created, notes: [] }, registry);
}
