import type { SelfTrainingEvent, SelfTrainingJob } from '../../api/self-training';
import { runInWorker } from '../../api/worker-client';
import { isUrl } from '../../crawler/text-source';
import { InputError } from '../../errors/input-error';
import { getLanguage } from '../../languages';
import type { LearningMethod, LearningParams } from '../../protocol/learning-messages';
import type { ModelManifest } from '../../storage/models/manifest';
import type { WorkspaceStorage } from '../../storage/workspace-storage';
import { formatMetricComparison } from '../../training/adaptation/comparison';
import { SELF_TRAINING_SUMMARIES } from '../../training/self-training/report';
import type { Session } from '../session';
import { resolveTrainingInput, showModelResult } from './retrain';

const LEARNING_METHOD: LearningMethod = 'discourse/learning';
const MAX_REPORTED_PROBLEMS = 10;
const NO_SOURCES_MESSAGE =
  'no unlabelled text: add directories, feeds or web pages in the setting discourse.selfTraining.sources';

const activeRuns = new WeakMap<
  Session,
  { readonly controller: AbortController; readonly completion: Promise<unknown> }
>();

/** Resolves when the run has started. A run that keeps a batch adds one model to the history. */
export async function startSelfTraining(session: Session, uri: string | undefined): Promise<void> {
  const storage = session.storages.requireStorage(uri);
  const { sources, ...options } = (await session.documents.getSettings(uri)).selfTraining;
  const resolvedSources = resolveSources(storage, sources);
  if (resolvedSources.length === 0) throw new InputError(NO_SOURCES_MESSAGE);
  const trainingInput = await resolveTrainingInput(session, storage, uri);
  if (activeRuns.has(session)) throw new InputError('never-ending learning is already running');

  storage.ensureDirectory();
  const name = storage.models.createModelName();
  const job: SelfTrainingJob = {
    ...trainingInput,
    ...options,
    sources: resolvedSources,
    patternDirectory: storage.patternsDirectory,
    outputDirectory: storage.models.getModelDirectory(name),
    stateDirectory: storage.selfTrainingDirectory,
    seed: 1,
    waitForText: true,
    skipUnchangedModel: true,
  };
  const controller = new AbortController();
  const completion = session
    .runAndReportErrors(async () => {
      const model = await runSelfTrainingWithProgress(session, job, controller);
      if (model) showSelfTrainingResult(session, storage, name, model.manifest);
      else session.ui.showMessage('Never-ending learning has stopped. It kept no new batch.');
    })
    .finally(() => activeRuns.delete(session));
  activeRuns.set(session, { controller, completion });
}

/** Resolves when the current batch is finished and the model is written. */
export async function stopSelfTraining(session: Session): Promise<void> {
  const run = activeRuns.get(session);
  if (!run) throw new InputError('never-ending learning is not running');
  run.controller.abort();
  await run.completion;
}

/** Keeps URLs, and resolves paths against the workspace folder. */
export function resolveSources(storage: WorkspaceStorage, configuredSources: readonly string[]): string[] {
  const sources = configuredSources.map((source) => source.trim()).filter(Boolean);
  return sources.map((source) => (isUrl(source) ? source : storage.resolvePath(source)));
}

function runSelfTrainingWithProgress(
  { connection, logger, ui, models }: Session,
  job: SelfTrainingJob,
  controller: AbortController,
) {
  let state: LearningParams = { isRunning: true, status: '', problems: [] };
  const updateState = (change: Partial<LearningParams>) => {
    state = { ...state, ...change };
    void connection.sendNotification(LEARNING_METHOD, state);
  };
  return ui.withProgress('Never-ending learning', async (progress, progressSignal) => {
    progressSignal.addEventListener('abort', () => controller.abort());
    const handleEvent = (event: SelfTrainingEvent) => {
      if ('problem' in event) {
        logger.warn(event.problem);
        updateState({ problems: [...state.problems, event.problem].slice(-MAX_REPORTED_PROBLEMS) });
      } else {
        progress(event.status, 0);
        updateState(event);
      }
    };
    try {
      return (await runInWorker('selfTrain', job, models.bundled, progress, controller.signal, handleEvent))
        ?.model;
    } finally {
      updateState({ isRunning: false, status: 'stopped' });
    }
  });
}

/** The model was not compared with the active one, so it is not selected automatically. */
function showSelfTrainingResult(
  session: Session,
  storage: WorkspaceStorage,
  name: string,
  { language, verdict, measures }: ModelManifest,
): void {
  const { models } = session;
  const scores = measures.map(formatMetricComparison).join(', ');
  const message = `A self-trained ${getLanguage(language).name} model is in the history. ${SELF_TRAINING_SUMMARIES[verdict]}${scores && ` (${scores})`}`;
  const actions = { 'Use It': () => models.selectModel(storage, language, name) };
  showModelResult(session, storage.models.getModelDirectory(name), message, verdict, actions);
}
