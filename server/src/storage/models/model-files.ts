import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode, encode, ExtensionCodec } from '@msgpack/msgpack';
import type { LinearEngineModel } from '../../engines/linear/model';
import { FormatError } from '../../formats/format-error';
import { withPathContext } from '../files/path-errors';

/** Increment it whenever the features or the layout of the weights change, which invalidates older weights. */
export const MODEL_FORMAT_VERSION = 5;
export const CORRUPT_MODEL_MESSAGE = 'the model is truncated or damaged';
const HEADER_PATTERN = /^discourse-lens model (\d+) ([a-z]+) ([0-9a-f]{64})\n/;
const MAX_HEADER_LENGTH = 120;

const extensionCodec = new ExtensionCodec();
[Int8Array, Uint16Array, Int32Array].forEach((ArrayType, type) => {
  extensionCodec.register({
    type,
    encode: (value) =>
      value instanceof ArrayType ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : null,
    // 8-bit arrays are views of the input; wider types are copied for alignment.
    decode: (bytes) =>
      ArrayType === Int8Array
        ? new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length)
        : new ArrayType(Uint8Array.from(bytes).buffer),
  });
});

export const computeChecksum = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');
export const serializeWeights = (data: unknown) => encode(data, { extensionCodec, ignoreUndefined: true });
export const deserializeWeights = (bytes: Uint8Array) => decode(bytes, { extensionCodec });

/** A model with the checksum of its files, which identifies the base weights of an adaptation. */
export interface StoredModel extends LinearEngineModel {
  readonly checksum: string;
}

/** Syntax and discourse are separate files, so that retraining one leaves the other unchanged. */
export function saveModel(model: LinearEngineModel, directory: string): void {
  mkdirSync(directory, { recursive: true });
  for (const part of ['syntax', 'discourse'] as const) {
    const body = serializeWeights(model[part]);
    const header = `discourse-lens model ${MODEL_FORMAT_VERSION} ${model.language} ${computeChecksum(body)}\n`;
    writeFileSync(join(directory, `${part}.model`), Buffer.concat([Buffer.from(header), body]));
  }
}

export function hasModelFiles(directory: string): boolean {
  return existsSync(join(directory, 'discourse.model'));
}

export function loadModel(directory: string): StoredModel {
  const [discourse, syntax] = ['discourse', 'syntax'].map((part) =>
    loadPart(join(directory, `${part}.model`)),
  );
  return {
    language: discourse.language,
    discourse: discourse.data,
    syntax: syntax.data,
    checksum: computeChecksum(Buffer.from(discourse.checksum + syntax.checksum)),
  } as StoredModel;
}

function loadPart(path: string): { language: string; checksum: string; data: unknown } {
  return withPathContext(path, () => {
    const bytes = readFileSync(path);
    const header = HEADER_PATTERN.exec(bytes.toString('latin1', 0, MAX_HEADER_LENGTH));
    if (!header) throw new FormatError('this is not a Discourse Lens model');
    const [{ length }, version, language, expectedChecksum] = header;
    if (Number(version) !== MODEL_FORMAT_VERSION) {
      throw new FormatError(
        `the model has format ${version}, but this release reads format ${MODEL_FORMAT_VERSION}`,
      );
    }
    const body = bytes.subarray(length);
    if (computeChecksum(body) !== expectedChecksum) throw new FormatError(CORRUPT_MODEL_MESSAGE);
    return { language, checksum: expectedChecksum, data: deserializeWeights(body) };
  });
}
