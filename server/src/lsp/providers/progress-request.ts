import type { CancellationToken } from 'vscode-languageserver';
import { runInTimeSlices } from '../../discourse/time-slices';
import type { AnnotatorProgress, ProgressMethod } from '../../protocol/progress-messages';
import type { StructureResponse } from '../../protocol/structure-messages';
import { toAbortSignal } from '../cancellation';
import type { Session } from '../session';

const PROGRESS_METHOD: ProgressMethod = 'discourse/progress';

export function registerProgressHandler({ connection, documents, storages }: Session): void {
  connection.onRequest<unknown, never>(
    PROGRESS_METHOD,
    async (_: unknown, token: CancellationToken): Promise<StructureResponse<AnnotatorProgress[]>> => {
      await documents.loadUserSettings();
      if (!storages.isTrusted) return { reason: 'Annotations need a trusted workspace.' };
      if (!storages.canAnnotate) return { reason: 'The setting discourse.annotator is not a valid name.' };
      const { getProjectProgress } = await import('./progress');
      return {
        version: undefined,
        content: await runInTimeSlices(getProjectProgress(storages), toAbortSignal(token)),
      };
    },
  );
}
