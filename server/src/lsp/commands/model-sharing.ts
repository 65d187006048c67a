import { join, relative } from 'node:path';
import { URI } from 'vscode-uri';
import { catchInputError, InputError } from '../../errors/input-error';
import { getLanguage } from '../../languages';
import { writeFileAtomic } from '../../storage/files/atomic-write';
import { setShared } from '../../storage/git/sharing';
import { readManifest } from '../../storage/models/manifest';
import {
  deleteModel,
  listModelFiles,
  OutdatedModelError,
  readAdaptation,
  writeModel,
} from '../../storage/models/retrained-model';
import type { WorkspaceStorage } from '../../storage/workspace-storage';
import { listPlainTextTerms, redactAdaptation } from '../../training/adaptation/redaction';
import type { Session } from '../session';
import { describeModel } from './choose-model';

const MAX_TERMS_IN_MESSAGE = 12;
const TERMS_FILE = 'shared-terms.txt';

/**
 * Copies a local model without its documents, report or words, and makes git see the copy. A copy
 * cannot gain private content when the original is rebuilt or overwritten.
 */
export async function shareModel(session: Session, uri: string | undefined): Promise<void> {
  const { ui, models } = session;
  const storage = session.storages.requireStorage(uri);
  if (storage.root === undefined) throw new InputError('sharing a model needs a workspace folder');
  const name = await pickLocalModel(session, storage);
  if (name === undefined) return;

  const sourceDirectory = storage.models.getModelDirectory(name);
  const manifest = readManifest(sourceDirectory);
  const { language } = manifest;
  const original = catchInputError(() => readAdaptation(sourceDirectory, models.bundled));
  if (original instanceof OutdatedModelError) {
    throw new InputError(`${original.message}; select it with Choose Model to rebuild it, then share it`);
  }
  if (original instanceof InputError) throw original;
  const adaptation = redactAdaptation(original);
  const terms = listPlainTextTerms(adaptation, models.bundled.loadBundledModel(language));
  storage.ensureDirectory();
  if (terms.length > 0 && !(await confirmTerms(session, terms, join(sourceDirectory, TERMS_FILE)))) return;

  const outputDirectory = storage.models.getSharedDirectory(language);
  setShared(storage, listModelFiles(outputDirectory), false);
  writeModel(outputDirectory, manifest, { adaptation }, models.bundled);
  setShared(storage, listModelFiles(outputDirectory), true);
  ui.showMessage(
    `Commit ${relative(storage.root, outputDirectory)}, and clones will use it for ${getLanguage(language).name}. ` +
      `It is a copy of the model ${name} without the training documents or the report.`,
  );
}

export async function unshareModel(session: Session, uri: string | undefined): Promise<void> {
  const { ui, models } = session;
  const storage = session.storages.requireStorage(uri);
  const items = storage.models.listSharedModels().map(({ name: language, manifest, problem }) => ({
    label: `${getLanguage(language).name} · shared`,
    ...(manifest ? describeModel(manifest, false) : { detail: problem }),
    value: language,
  }));
  if (items.length === 0) throw new InputError('this workspace has no shared model');
  const language = await ui.showPicker({ title: 'Stop Sharing Model', items });
  if (language === undefined) return;

  const directory = storage.models.getSharedDirectory(language);
  setShared(storage, listModelFiles(directory), false);
  deleteModel(directory);
  models.invalidate(storage);
  ui.showMessage(
    `Deleted the shared copy of the ${getLanguage(language).name} model; local models are unchanged. ` +
      'Commit the deletion to remove it from other clones. Earlier commits still contain it.',
  );
}

function pickLocalModel({ ui }: Session, storage: WorkspaceStorage): Promise<string | undefined> {
  const sharedLanguages = new Set(storage.models.listSharedModels().map(({ name }) => name));
  const items = storage.models.listLocalModels().flatMap(({ name, manifest }) => {
    if (!manifest) return [];
    const { language } = manifest;
    const { description, detail } = describeModel(manifest, storage.models.readSelection(language) === name);
    return {
      label: `${getLanguage(language).name} · ${name}`,
      description: sharedLanguages.has(language) ? `${description}, replaces the shared model` : description,
      detail,
      value: name,
    };
  });
  if (items.length === 0) {
    throw new InputError('there is no retrained model to share; run Retrain Model first');
  }
  return ui.showPicker({ title: 'Share Model', items });
}

/** Resolves to true if the user agrees to publish `terms`. A long list is written to `termsPath` on request. */
async function confirmTerms(session: Session, terms: readonly string[], termsPath: string): Promise<boolean> {
  const { ui } = session;
  const quotedTerms = terms.slice(0, MAX_TERMS_IN_MESSAGE).map((term) => `“${term}”`);
  const omittedCount = terms.length - quotedTerms.length;
  const list = [...quotedTerms, ...(omittedCount > 0 ? [`and ${omittedCount} more`] : [])].join(', ');
  let isConfirmed = false;
  const showAll = async () => {
    writeFileAtomic(termsPath, `${terms.join('\n')}\n`);
    await ui.showDocument(URI.file(termsPath).toString());
    isConfirmed = await confirmTerms(session, terms, termsPath);
  };
  await ui.showMessageWithActions(
    `The shared model will contain these labels and connectives from your data: ${list}.`,
    {
      Share: () => (isConfirmed = true),
      ...(omittedCount > 0 && { 'Show All': showAll }),
      Cancel: () => undefined,
    },
  );
  return isConfirmed;
}
