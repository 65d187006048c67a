import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { IDENTITY_CALIBRATION } from '../../server/src/ml/calibration';
import { computeChecksum } from '../../server/src/storage/models/model-files';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import {
  TRANSFORMER_FORMAT_VERSION,
  type TransformerManifest,
} from '../../server/src/storage/models/transformer-files';

const MODEL_FILE = /\.onnx$|^(?:labels|tokenizer)\.json$/;

/** Describes the exported files in `directory`, for each bundled language, with the model's own probabilities as confidence. */
export function createUncalibratedManifest(directory: string): TransformerManifest {
  const readFile = (name: string) => readFileSync(join(directory, name));
  const tokenizer = JSON.parse(readFile('tokenizer.json').toString()) as { model: { vocab: unknown[] } };
  const bundled = new ModelRegistry('server/models');
  const createParameters = (code: string) => ({
    relationCalibration: IDENTITY_CALIBRATION,
    senseCalibration: IDENTITY_CALIBRATION,
    confidenceThreshold: 0,
    implicitConnectives: bundled.getAnalyzer(code).model.discourse.senses.implicitConnectives,
  });
  const names = readdirSync(directory).filter((name) => MODEL_FILE.test(name));
  return {
    format: TRANSFORMER_FORMAT_VERSION,
    checksums: Object.fromEntries(names.map((name) => [name, computeChecksum(readFile(name))])),
    maskId: tokenizer.model.vocab.length - 1,
    languages: Object.fromEntries(bundled.languageCodes.map((code) => [code, createParameters(code)])),
    trainingFingerprints: [],
  };
}
