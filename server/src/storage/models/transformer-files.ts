// A transformer model's directory: the files that `scripts/encoder` exports, and the manifest that calibration adds.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { HeadLabels } from '../../engines/transformer/model';
import { FormatError } from '../../formats/format-error';
import { readJsonFile } from '../files/json';
import { withPathContext } from '../files/path-errors';
import { computeChecksum, CORRUPT_MODEL_MESSAGE } from './model-files';

export const TRANSFORMER_MANIFEST_FILE = 'transformer.json';
export const TRANSFORMER_FORMAT_VERSION = 1;

const MANIFEST_SCHEMA = z.object({
  format: z.literal(TRANSFORMER_FORMAT_VERSION),
  /** The SHA-256 of each file, by name. */
  checksums: z.record(z.string(), z.string()),
  maskId: z.int(),
  /** By language code. */
  languages: z.record(
    z.string(),
    z.object({
      relationCalibration: z.readonly(z.array(z.number())),
      senseCalibration: z.readonly(z.array(z.number())),
      confidenceThreshold: z.number(),
      implicitConnectives: z.record(
        z.string(),
        z.optional(z.object({ clauses: z.optional(z.string()), sentences: z.optional(z.string()) })),
      ),
    }),
  ),
  /** The codes of the languages in which the model is more accurate than the linear one. */
  defaultLanguages: z.optional(z.array(z.string())),
  trainingFingerprints: z.array(z.number()),
});

export type TransformerManifest = z.infer<typeof MANIFEST_SCHEMA>;

export interface VerifiedFile {
  readonly path: string;
  readonly checksum: string;
}

export function hasTransformerModel(directory: string): boolean {
  return existsSync(join(directory, TRANSFORMER_MANIFEST_FILE));
}

export function readVerifiedFile({ path, checksum }: VerifiedFile): Buffer {
  return withPathContext(path, () => {
    const bytes = readFileSync(path);
    if (computeChecksum(bytes) !== checksum) throw new FormatError(CORRUPT_MODEL_MESSAGE);
    return bytes;
  });
}

function readManifest(path: string): TransformerManifest {
  const { data, error } = MANIFEST_SCHEMA.safeParse(readJsonFile(path));
  return withPathContext(path, () => {
    if (data) return data;
    const field = error.issues[0].path.join('.');
    throw new FormatError(
      `invalid field \`${field}\`: expected a transformer manifest of format ${TRANSFORMER_FORMAT_VERSION}`,
    );
  });
}

export class TransformerFiles {
  constructor(
    private readonly directory: string,
    readonly manifest = readManifest(join(directory, TRANSFORMER_MANIFEST_FILE)),
  ) {}

  getFile(name: string): VerifiedFile {
    return { path: join(this.directory, name), checksum: this.manifest.checksums[name] };
  }

  readLabels(): HeadLabels {
    return JSON.parse(readVerifiedFile(this.getFile('labels.json')).toString()) as HeadLabels;
  }
}
