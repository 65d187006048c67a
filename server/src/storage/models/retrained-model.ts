// A retrained model's directory. `model.json` names the other files by their checksums and is written after them,
// so after an interrupted write the directory holds either the old model or the new one.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { type Adaptation, applyAdaptation } from '../../engines/linear/adaptation';
import type { LinearEngineModel } from '../../engines/linear/model';
import { InputError } from '../../errors/input-error';
import { FormatError } from '../../formats/format-error';
import type { TrainingSpec } from '../../training/adaptation/retrain';
import type { TrainingData } from '../../training/adaptation/training-data';
import type { SelfTrainingState } from '../../training/self-training/self-trainer';
import { writeFileAtomic } from '../files/atomic-write';
import { withPathContext } from '../files/path-errors';
import { ignoreInGit } from '../git/gitignore';
import { STORAGE_DIRECTORY_NAME } from '../workspace-storage';
import { DIRECTORY_FORMAT_VERSION, MANIFEST_FILE, type ModelManifest, readManifest } from './manifest';
import {
  computeChecksum,
  CORRUPT_MODEL_MESSAGE,
  deserializeWeights,
  MODEL_FORMAT_VERSION,
  serializeWeights,
} from './model-files';
import type { ModelRegistry } from './model-registry';

export const REPORT_FILE = 'report.md';

const PART_EXTENSIONS = { weights: '.bin', documents: '.json.gz' };
type Part = keyof typeof PART_EXTENSIONS;
const getPartFileName = (part: Part, checksum: string) =>
  `${part}-${checksum.slice(0, 12)}${PART_EXTENSIONS[part]}`;
const PART_FILE_NAME = /^(?:weights|documents)-[0-9a-f]{12}\.(?:bin|json\.gz)$/;

/** The weights are for another release, and must be retrained from the stored documents. */
export class OutdatedModelError extends InputError {}

function getBaseModelId(language: string, registry: ModelRegistry): string {
  return `${MODEL_FORMAT_VERSION} ${registry.loadBundledModel(language)?.checksum ?? 'none'}`;
}

/** Throws if writing a model to `directory` would replace a file that belongs to no model. */
export function assertUsableModelDirectory(directory: string): void {
  if (!existsSync(directory)) return;
  if (!withPathContext(directory, () => statSync(directory)).isDirectory()) {
    throw new InputError(`${directory}: expected a directory, got a file`);
  }
  const files = withPathContext(directory, () => readdirSync(directory));
  const conflictingFile = files.some((file) => PART_FILE_NAME.test(file))
    ? undefined
    : files.find((file) => [MANIFEST_FILE, REPORT_FILE].includes(file));
  if (conflictingFile) {
    throw new InputError(
      `${join(directory, conflictingFile)}: the model would replace this unrelated file; choose another directory`,
    );
  }
}

type ModelMetadata = Pick<ModelManifest, 'created' | 'settings' | 'verdict' | 'measures' | 'selfLabelled'>;

export function saveRetrainedModel(
  directory: string,
  metadata: ModelMetadata,
  content: { adaptation: Adaptation; data: TrainingData; selfTraining?: SelfTrainingState; report: string },
  registry: ModelRegistry,
): ModelManifest {
  const { adaptation, data, selfTraining, report } = content;
  // The documents may be licensed or private, and the report quotes them in error messages.
  // `train --out` may write to a storage directory that has no .gitignore yet, and everything there is local by default.
  const isInStorage = resolve(directory).split(sep).includes(STORAGE_DIRECTORY_NAME);
  ignoreInGit(directory, isInStorage ? ['*'] : ['documents-*', `/${REPORT_FILE}`]);
  const documents = JSON.stringify({ ...data, selfTraining });
  const manifest = writeModel(directory, metadata, { adaptation, documents }, registry);
  writeFileAtomic(join(directory, REPORT_FILE), report);
  return manifest;
}

/** Writes the weights, the `documents` JSON if given, and the manifest. Replaces the model in `directory`. */
export function writeModel(
  directory: string,
  { created, settings, verdict, measures, selfLabelled }: ModelMetadata,
  { adaptation, documents }: { adaptation: Adaptation; documents?: string },
  registry: ModelRegistry,
): ModelManifest {
  const writtenFiles: string[] = [];
  const writePart = (part: Part, content: Uint8Array | string) => {
    const compressed = gzipSync(content);
    const checksum = computeChecksum(compressed);
    writeFileAtomic(join(directory, getPartFileName(part, checksum)), compressed);
    writtenFiles.push(getPartFileName(part, checksum));
    return checksum;
  };
  const manifest: ModelManifest = {
    format: DIRECTORY_FORMAT_VERSION,
    language: adaptation.language,
    created,
    settings,
    verdict,
    measures,
    selfLabelled,
    builtOn: getBaseModelId(adaptation.language, registry),
    weights: writePart('weights', serializeWeights(adaptation)),
    documents: documents && writePart('documents', documents),
  };
  writeFileAtomic(join(directory, MANIFEST_FILE), `${JSON.stringify(manifest, undefined, 2)}\n`);
  deleteParts(directory, writtenFiles);
  return manifest;
}

/** The paths of the files that `writeModel` wrote to `directory`. */
export function listModelFiles(directory: string): string[] {
  const files = existsSync(directory) ? withPathContext(directory, () => readdirSync(directory)) : [];
  return files
    .filter((file) => file === MANIFEST_FILE || PART_FILE_NAME.test(file))
    .map((file) => join(directory, file));
}

/** Deletes what `writeModel` wrote, and `directory` if that leaves it empty. */
export function deleteModel(directory: string): void {
  withPathContext(directory, () => {
    rmSync(join(directory, MANIFEST_FILE), { force: true });
    deleteParts(directory, []);
    if (readdirSync(directory).length === 0) rmSync(directory, { recursive: true });
  });
}

function deleteParts(directory: string, keptFiles: readonly string[]): void {
  for (const file of readdirSync(directory)) {
    if (PART_FILE_NAME.test(file) && !keptFiles.includes(file)) rmSync(join(directory, file));
  }
}

function readPart(directory: string, part: Part, expectedChecksum: string): Buffer {
  const path = join(directory, getPartFileName(part, expectedChecksum));
  return withPathContext(path, () => {
    const bytes = readFileSync(path);
    if (computeChecksum(bytes) !== expectedChecksum) throw new FormatError(CORRUPT_MODEL_MESSAGE);
    return gunzipSync(bytes);
  });
}

export function readAdaptation(directory: string, registry: ModelRegistry): Adaptation {
  const { builtOn, language, weights } = readManifest(directory);
  if (builtOn !== getBaseModelId(language, registry)) {
    throw new OutdatedModelError(`${directory}: the model was made by another release`);
  }
  return deserializeWeights(readPart(directory, 'weights', weights)) as Adaptation;
}

export function loadRetrainedModel(directory: string, registry: ModelRegistry): LinearEngineModel {
  const adaptation = readAdaptation(directory, registry);
  return {
    ...applyAdaptation(registry.loadBundledModel(adaptation.language), adaptation),
    name: basename(directory),
  };
}

/** Undefined if the documents are absent, as they are from a shared model or a clone. */
export function readTrainingSpec(
  directory: string,
): (TrainingSpec & { selfTraining?: SelfTrainingState }) | undefined {
  const manifest = readManifest(directory);
  const { documents } = manifest;
  if (!documents || !existsSync(join(directory, getPartFileName('documents', documents)))) return undefined;
  const json = readPart(directory, 'documents', documents).toString();
  const { selfTraining, ...data } = JSON.parse(json) as TrainingData & { selfTraining?: SelfTrainingState };
  return { data, settings: manifest.settings, selfTraining };
}
