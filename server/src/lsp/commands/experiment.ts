import { join } from 'node:path';
import { MessageType } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { runInWorker } from '../../api/worker-client';
import { isUrl } from '../../crawler/text-source';
import { createTableFiles } from '../../evaluation/table-formatting';
import { writeFileAtomic } from '../../storage/files/atomic-write';
import type { Session } from '../session';
import { resolveTrainingInput } from './retrain';
import { resolveSources } from './self-training';

/** Runs the experiments that apply to the training corpora, writes their tables to the storage, and shows them. */
export async function runExperiment(
  session: Session,
  uri: string | undefined,
  requestSignal: AbortSignal,
): Promise<void> {
  const { storages, ui, models } = session;
  const storage = storages.requireStorage(uri);
  const { sources } = (await session.documents.getSettings(uri)).selfTraining;
  const textPaths = resolveSources(storage, sources).filter((source) => !isUrl(source));
  const job = {
    ...(await resolveTrainingInput(session, storage, uri)),
    text: textPaths,
    patternDirectory: storage.patternsDirectory,
  };
  const findings = await ui.withProgress(
    'Experiment',
    (progress, signal) => runInWorker('experiment', job, models.bundled, progress, signal),
    requestSignal,
  );
  if (!findings) return;
  storage.ensureDirectory();
  const outputDirectory = join(storage.experimentsDirectory, storage.models.createModelName());
  const files = createTableFiles(
    { ...findings, notes: [...findings.problems, ...findings.notes] },
    'experiment',
  );
  for (const { name, content } of files) writeFileAtomic(join(outputDirectory, name), content);
  if (findings.problems.length > 0) {
    ui.showMessage(
      `${findings.problems.length} file(s) could not be read; the notes name them.`,
      MessageType.Warning,
    );
  }
  await ui.showDocument(URI.file(join(outputDirectory, files[0].name)).toString());
}
