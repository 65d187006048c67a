import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CHART_FILE } from '../../training/self-training/report';
import { OverwriteGuard, type OverwritePolicy } from '../files/overwrite-guard';
import { hasRetrainedModel, MANIFEST_FILE, readManifest } from './manifest';
import { assertUsableModelDirectory, REPORT_FILE } from './retrained-model';

/** The other files of a model are named by their checksums, and are replaced together with the manifest. */
const MODEL_FILES = [MANIFEST_FILE, REPORT_FILE];
export const SELF_TRAINED_MODEL_FILES = [...MODEL_FILES, CHART_FILE];

/** Throws an `InputError` unless `policy` allows a model to be written to `directory`. */
export function assertModelWritable(
  directory: string,
  policy: OverwritePolicy,
  fileNames = MODEL_FILES,
): void {
  assertUsableModelDirectory(directory);
  new OverwriteGuard(policy).resolveWritablePaths(fileNames.map((name) => join(directory, name)));
}

/** Whether an earlier self-training run in `language` left `stateDirectory`, and no other model has been written since. */
export function isResumedRun(modelDirectory: string, stateDirectory: string, language: string): boolean {
  if (!existsSync(stateDirectory)) return false;
  if (!hasRetrainedModel(modelDirectory)) return true;
  const manifest = readManifest(modelDirectory);
  return manifest.language === language && manifest.selfLabelled !== undefined;
}
