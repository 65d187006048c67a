import { catchInputError, InputError } from '../../errors/input-error';
import type { LearningParams } from '../../protocol/learning-messages';
import { readLatestState } from '../../storage/self-training/state-store';
import type { WorkspaceStorage } from '../../storage/workspace-storage';
import { renderLearningCurve } from '../../training/self-training/learning-curve';
import { formatSelfTrainingProgress } from '../../training/self-training/report';

/** Returns the chart of the last self-training run that `storage` holds, or null if there is none. */
export function getSavedLearning(storage: WorkspaceStorage | undefined): LearningParams | null {
  const state = storage && catchInputError(() => readLatestState(storage.selfTrainingDirectory));
  if (!state) return null;
  if (state instanceof InputError) return { isRunning: false, status: state.message, problems: [] };
  const status = `stopped at ${formatSelfTrainingProgress(state)}`;
  return { isRunning: false, status, chart: renderLearningCurve(state), problems: [] };
}
