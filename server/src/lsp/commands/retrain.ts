import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { MessageType } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { TrainingJob, TrainingResult } from '../../api/training';
import { runInWorker } from '../../api/worker-client';
import { InputError, NoTrainingDataError } from '../../errors/input-error';
import { formatDocumentCounts, getLanguage } from '../../languages';
import { listTrainingAnnotations } from '../../storage/annotations/training-annotations';
import { hasRetrainedModel } from '../../storage/models/manifest';
import { REPORT_FILE } from '../../storage/models/retrained-model';
import type { WorkspaceStorage } from '../../storage/workspace-storage';
import {
  type ComparisonVerdict,
  formatMetricComparison,
  VERDICT_MESSAGES,
} from '../../training/adaptation/comparison';
import type { Session } from '../session';

type TrainingRequest = Omit<TrainingJob, 'outputDirectory'>;

const trainingStorages = new WeakSet<WorkspaceStorage>();
const MAX_MEASURES_IN_MESSAGE = 2;
const NO_TRAINING_DATA_MESSAGE =
  'no training data: correct some labels, or add a corpus in the setting discourse.training.corpora';

/**
 * Trains on the corrections and corpora of the document's storage, and selects each new model unless it is worse.
 * If the data has several languages, the user chooses among them.
 */
export async function runRetrainCommand(
  session: Session,
  uri: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  const storage = session.storages.requireStorage(uri);
  const activeModels = [...session.models.loadActiveModels(storage)];
  const request = {
    ...(await resolveTrainingInput(session, storage, uri)),
    scheme: session.schemes.loadScheme(storage.root && URI.file(storage.root).toString()),
    activeModelDirectories: new Map(activeModels.map(([language, { directory }]) => [language, directory])),
  };
  const firstRun = await runTraining(session, storage, 'trainUnlessAmbiguous', request, signal);
  if (!firstRun) return;
  const { name, result } = firstRun;
  if ('manifest' in result) {
    reportProblems(session, result.problems);
    activateTrainedModel(session, storage, name, result, [result.language]);
    return;
  }
  const languages = (await pickLanguages(session, result.documentCounts, request.preferredLanguage)) ?? [];
  for (const language of languages) {
    // Passed as `preferredLanguage`, since a fixed `language` would also apply to every document that declares none.
    const run = await runTraining(
      session,
      storage,
      'train',
      { ...request, preferredLanguage: language },
      signal,
    );
    if (!run) return;
    if (language === languages[0]) reportProblems(session, run.result.problems);
    activateTrainedModel(session, storage, run.name, run.result, languages);
  }
}

/** Resolves to undefined if the user cancels. */
async function runTraining<Task extends 'train' | 'trainUnlessAmbiguous'>(
  { ui, models }: Session,
  storage: WorkspaceStorage,
  task: Task,
  request: TrainingRequest,
  requestSignal: AbortSignal,
) {
  if (trainingStorages.has(storage)) throw new InputError('a model is already being trained');
  storage.ensureDirectory();
  const name = storage.models.createModelName();
  const job = { ...request, outputDirectory: storage.models.getModelDirectory(name) };
  trainingStorages.add(storage);
  try {
    const result = await ui.withProgress(
      'Retraining',
      (progress, signal) => runInWorker(task, job, models.bundled, progress, signal),
      requestSignal,
    );
    return result && { name, result };
  } finally {
    trainingStorages.delete(storage);
    if (!hasRetrainedModel(job.outputDirectory)) {
      rmSync(job.outputDirectory, { recursive: true, force: true });
    }
  }
}

function pickLanguages(
  { ui }: Session,
  documentCounts: ReadonlyMap<string, number>,
  documentLanguage: string | undefined,
): Promise<string[] | undefined> {
  const counts = [...documentCounts].sort(
    ([a], [b]) => +(b === documentLanguage) - +(a === documentLanguage),
  );
  const items = counts.map(([language, count]) => ({
    label: getLanguage(language).name,
    description: `${count} document${count === 1 ? '' : 's'}`,
    value: [language],
  }));
  const allLanguagesItem = {
    label: 'All languages',
    description: 'one model each',
    value: counts.map(([code]) => code),
  };
  return ui.showPicker({ title: 'Retrain which language?', items: [...items, allLanguagesItem] });
}

function reportProblems({ ui }: Session, problems: readonly string[]): void {
  if (problems.length === 0) return;
  const remainder = problems.length > 1 ? ` The report names ${problems.length - 1} more.` : '';
  ui.showMessage(`Training skipped ${problems[0]}.${remainder}`, MessageType.Warning);
}

/** Returns the training paths and settings that apply to `uri`. */
export async function resolveTrainingInput(
  { documents, storages }: Session,
  storage: WorkspaceStorage,
  uri: string | undefined,
) {
  const { corpora: corpusPaths, language, ...settings } = (await documents.getSettings(uri)).training;
  const paths = [
    ...listTrainingAnnotations(storage, storages.getOwnAnnotations(storage)),
    ...[storage.corporaDirectory].filter(existsSync),
    ...corpusPaths.map((path) => storage.resolvePath(path)),
  ];
  if (paths.length === 0) throw new NoTrainingDataError(NO_TRAINING_DATA_MESSAGE);
  return { paths, language, preferredLanguage: await documents.getLanguageCode(uri), settings };
}

/** Selects the model `name` unless it is worse, and reports what it was trained on and what was excluded. */
function activateTrainedModel(
  session: Session,
  storage: WorkspaceStorage,
  name: string,
  result: TrainingResult,
  trainedLanguages: readonly string[],
): void {
  const { models } = session;
  const { language, verdict, measures } = result.manifest;
  const replacesSharedModel = models.loadActiveModels(storage).get(language)?.isShared;
  const previousSelection = storage.models.readSelection(language);
  session.logger.info(`Trained model ${name} for ${language}; comparison: ${verdict}`);
  const isWorse = verdict === 'worse';
  if (!isWorse) models.selectModel(storage, language, name);
  const scores =
    verdict === 'unknown' ? [] : measures.slice(0, MAX_MEASURES_IN_MESSAGE).map(formatMetricComparison);
  const sentences = [
    ...describeTrainingData(result, trainedLanguages),
    VERDICT_MESSAGES[verdict],
    isWorse ? 'The old one stays in use.' : 'It is now in use.',
    ...(scores.length > 0 ? [`Scores: ${scores.join(', ')}.`] : []),
    ...(replacesSharedModel
      ? ['It was not compared with the shared model, whose documents are private.']
      : []),
  ];
  const actions = {
    [isWorse ? 'Use It Anyway' : 'Go Back']: () =>
      models.selectModel(storage, language, isWorse ? name : previousSelection),
  };
  showModelResult(session, storage.models.getModelDirectory(name), sentences.join(' '), verdict, actions);
}

function describeTrainingData(
  { language, documentCounts, maskedCount, warningCount }: TrainingResult,
  trainedLanguages: readonly string[],
): string[] {
  const included = [...documentCounts].filter(([code]) => code === language);
  const excluded = [...documentCounts].filter(([code]) => !trainedLanguages.includes(code));
  return [
    `Trained on ${formatDocumentCounts(included)}.`,
    ...(excluded.length > 0 ? [`Excluded ${formatDocumentCounts(excluded)}.`] : []),
    ...(maskedCount > 0 ? [`Excluded ${maskedCount} whose text is replaced by underscores.`] : []),
    ...(warningCount > 0 ? [`The report has ${warningCount} warning(s) about the data.`] : []),
  ];
}

/** Reports a new model. After "Show Report", `modelActions` are shown again. */
export function showModelResult(
  session: Session,
  modelDirectory: string,
  message: string,
  verdict: ComparisonVerdict,
  modelActions: Record<string, () => unknown>,
): void {
  const { ui } = session;
  const showWithActions = (actions: typeof modelActions) =>
    ui.showMessageWithActions(message, actions, verdict === 'worse' ? MessageType.Warning : MessageType.Info);
  const reportUri = URI.file(join(modelDirectory, REPORT_FILE)).toString();
  const showReport = () => ui.showDocument(reportUri).then(() => showWithActions(modelActions));
  void session.runAndReportErrors(() => showWithActions({ 'Show Report': showReport, ...modelActions }));
}
