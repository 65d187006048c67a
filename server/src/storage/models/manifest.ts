import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { FormatError } from '../../formats/format-error';
import { COMPARISON_VERDICTS } from '../../training/adaptation/comparison';
import { LEARNERS } from '../../training/adaptation/options';
import { tryParseJson } from '../files/json';
import { withPathContext } from '../files/path-errors';
import { CORRUPT_MODEL_MESSAGE } from './model-files';

/** The version of the manifest and the training documents. Every later release must read all earlier versions. */
export const DIRECTORY_FORMAT_VERSION = 1;
export const MANIFEST_FILE = 'model.json';

const SHA_256 = z.string().check(z.regex(/^[0-9a-f]{64}$/));
const MANIFEST_SCHEMA = z.object({
  format: z.number(),
  language: z.string().check(z.regex(/^[a-z]{2,3}$/)),
  created: z.iso.datetime(),
  settings: z.object({ learner: z.enum(LEARNERS), fromScratch: z.boolean() }),
  /** The result of the comparison with the baseline model. */
  verdict: z.enum(COMPARISON_VERDICTS),
  /** The metrics before and after retraining. */
  measures: z.array(
    z.object({ name: z.string(), count: z.number(), before: z.nullable(z.number()), after: z.number() }),
  ),
  /** The number of pseudo-labelled examples of a self-trained model. */
  selfLabelled: z.optional(z.number()),
  /** The base that the weights require: the feature format version and the checksum of the bundled model. */
  builtOn: z.string(),
  weights: SHA_256,
  /** Absent from a shared model. */
  documents: z.optional(SHA_256),
});
export type ModelManifest = z.infer<typeof MANIFEST_SCHEMA>;

export function hasRetrainedModel(directory: string): boolean {
  return existsSync(join(directory, MANIFEST_FILE));
}

/** The manifest's modification time in milliseconds. Undefined if `directory` holds no model. */
export function getModelModificationTime(directory: string): number | undefined {
  return hasRetrainedModel(directory)
    ? statSync(join(directory, MANIFEST_FILE), { throwIfNoEntry: false })?.mtimeMs
    : undefined;
}

export function readManifest(directory: string): ModelManifest {
  const path = join(directory, MANIFEST_FILE);
  return withPathContext(path, () => {
    const json = tryParseJson(readFileSync(path, 'utf8'));
    const { format = 0 } = z.object({ format: z.number() }).safeParse(json).data ?? {};
    if (format > DIRECTORY_FORMAT_VERSION) {
      throw new FormatError(
        `the model has format ${format}, but this release reads up to ${DIRECTORY_FORMAT_VERSION}`,
      );
    }
    const { data: manifest } = MANIFEST_SCHEMA.safeParse(json);
    if (!manifest) throw new FormatError(CORRUPT_MODEL_MESSAGE);
    return manifest;
  });
}
