import type { LabelScheme } from '../discourse/scheme/scheme';
import { catchInputError, InputError } from '../errors/input-error';
import { applySchemeSpelling } from '../evaluation/relation-mapping';
import { getLanguage } from '../languages';
import {
  type CorpusSelection,
  readTrainingCorpus,
  type TrainingCorpus,
} from '../storage/corpora/training-corpus';
import { type ModelManifest, readManifest } from '../storage/models/manifest';
import { AUTO_LANGUAGE, type ModelRegistry } from '../storage/models/model-registry';
import {
  assertUsableModelDirectory,
  readTrainingSpec,
  saveRetrainedModel,
} from '../storage/models/retrained-model';
import type { RetrainingSettings } from '../training/adaptation/options';
import { formatRetrainingReport } from '../training/adaptation/report';
import { type ProgressCallback, retrainModel, type TrainingSpec } from '../training/adaptation/retrain';

export interface TrainingJob extends CorpusSelection {
  readonly outputDirectory: string;
  readonly settings: RetrainingSettings;
  readonly scheme?: LabelScheme;
  /** The directory of the active retrained model, by language code. It is the baseline of the comparison. */
  readonly activeModelDirectories?: ReadonlyMap<string, string>;
}

export interface TrainingResult extends Omit<TrainingCorpus, 'data'> {
  readonly manifest: ModelManifest;
  readonly report: string;
}

/** Reads a corpus, trains on it, and writes the model. */
export function runTrainingJob(
  job: TrainingJob,
  registry: ModelRegistry,
  onProgress: ProgressCallback,
): TrainingResult {
  return trainOnCorpus(loadCorpus(job, onProgress), job, registry, onProgress);
}

/** Like `runTrainingJob`, but if the corpus has several languages and `job` names none, returns only their document counts. */
export function trainUnlessAmbiguous(
  job: TrainingJob,
  registry: ModelRegistry,
  onProgress: ProgressCallback,
): TrainingResult | Pick<TrainingCorpus, 'documentCounts'> {
  const corpus = loadCorpus(job, onProgress);
  const { documentCounts } = corpus;
  const isAmbiguous = job.language === AUTO_LANGUAGE && documentCounts.size > 1;
  return isAmbiguous ? { documentCounts } : trainOnCorpus(corpus, job, registry, onProgress);
}

function loadCorpus(job: TrainingJob, onProgress: ProgressCallback): TrainingCorpus {
  assertUsableModelDirectory(job.outputDirectory);
  onProgress('reading the corpus', 0);
  return readTrainingCorpus(job);
}

function trainOnCorpus(
  { data, ...summary }: TrainingCorpus,
  job: TrainingJob,
  registry: ModelRegistry,
  onProgress: ProgressCallback,
): TrainingResult {
  const { language, problems, notes } = summary;
  const { scheme } = job;
  const documents = data.documents.map((document) => applySchemeSpelling(document, scheme));
  const spec = {
    data: { ...data, documents, scheme },
    settings: job.settings,
    previous: tryReadTrainingSpec(job.activeModelDirectories?.get(language)),
  };
  const metadata = { language, created: new Date().toISOString(), exclusionNotes: [...problems, ...notes] };
  return { ...summary, ...trainAndSaveModel(job.outputDirectory, spec, metadata, registry, onProgress) };
}

/** Retrains a model of another release from the training documents stored with it. */
export async function rebuildOutdatedModel(
  directory: string,
  registry: ModelRegistry,
  onProgress: ProgressCallback,
): Promise<void> {
  const spec = readTrainingSpec(directory);
  if (!spec) {
    throw new InputError(
      `${directory}: the model was made by another release, and its documents are absent; retrain it`,
    );
  }
  const manifest = readManifest(directory);
  if (spec.selfTraining) {
    onProgress('training on the gold and pseudo-labelled examples', 0);
    const { rebuildSelfTrainedModel } = await import('./self-trained-model');
    rebuildSelfTrainedModel(directory, manifest, spec, spec.selfTraining, registry);
  } else trainAndSaveModel(directory, spec, { ...manifest, exclusionNotes: [] }, registry, onProgress);
}

function trainAndSaveModel(
  directory: string,
  spec: TrainingSpec & { previous?: TrainingSpec },
  {
    language,
    created,
    exclusionNotes,
  }: { language: string; created: string; exclusionNotes: readonly string[] },
  registry: ModelRegistry,
  onProgress: ProgressCallback,
) {
  const { data, settings } = spec;
  const request = {
    ...spec,
    language: getLanguage(language),
    bundled: registry.loadBundledModel(language),
  };
  const result = retrainModel(request, onProgress);
  const { adaptation, verdict, measures } = result;
  const report = formatRetrainingReport(request, result, exclusionNotes);
  const metadata = { created, settings, verdict, measures: [...measures] };
  return {
    manifest: saveRetrainedModel(directory, metadata, { adaptation, data, report }, registry),
    report,
  };
}

/** Undefined if the model cannot be retrained, in which case the bundled model is the baseline. */
function tryReadTrainingSpec(directory: string | undefined): TrainingSpec | undefined {
  const spec = directory === undefined ? undefined : catchInputError(() => readTrainingSpec(directory));
  return spec instanceof InputError ? undefined : spec;
}
