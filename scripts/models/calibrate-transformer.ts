// Fits the confidence of an exported transformer model on its calibration documents, and writes its manifest.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { program } from 'commander';
import { NO_CONSTRAINTS } from '../../server/src/discourse/constraints';
import { DocumentAnalysis } from '../../server/src/discourse/document-analysis';
import { type Engine, NEVER_ABORTED } from '../../server/src/discourse/engine';
import { getCoarseRelation } from '../../server/src/discourse/labels';
import type { AnnotatedDocument } from '../../server/src/discourse/types';
import { getRelationEvidence, getSenseEvidence } from '../../server/src/engines/transformer/confidence';
import { computeFingerprint } from '../../server/src/evaluation/fingerprint';
import {
  findGoldCounterparts,
  getSecondLevelSense,
  indexGoldRelations,
} from '../../server/src/evaluation/gold-matching';
import { type CalibrationExample, fitCalibration } from '../../server/src/ml/calibration';
import { WorkerInferenceBackend } from '../../server/src/runtime/inference/backend';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { writeFileAtomic } from '../../server/src/storage/files/atomic-write';
import {
  TRANSFORMER_MANIFEST_FILE,
  TransformerFiles,
} from '../../server/src/storage/models/transformer-files';
import { TransformerRegistry } from '../../server/src/storage/models/transformer-registry';
import { extractCorpusBlocks } from '../../server/src/text/plain-text';
import { calibrateRelations } from '../../server/src/training/calibration-examples';
import { createUncalibratedManifest } from './transformer-manifest';

const GOLD_DIRECTORIES = { en: ['gum', 'gum-additions'], pt: ['cstnews/rs3'], other: ['ted-mdb'] };

/** The engine is uncalibrated, so its confidences are the probabilities that the evidence is made from. */
async function collectExamples(engine: Engine, documents: readonly AnnotatedDocument[]) {
  const relations: CalibrationExample[] = [];
  const senses: CalibrationExample[] = [];
  for (const gold of documents) {
    const data = await engine.analyze(extractCorpusBlocks(gold.text), NO_CONSTRAINTS, NEVER_ABORTED);
    const analysis = new DocumentAnalysis(gold.text, data);
    const goldRelations = indexGoldRelations(gold);
    for (const { node, boundary } of analysis.getRelationNodes()) {
      relations.push({
        evidence: getRelationEvidence(node.confidence, node.level),
        isCorrect:
          goldRelations.get(analysis.getEduRange(boundary).start) === getCoarseRelation(node.label.relation),
      });
    }
    for (const { sense } of gold.senses ? analysis.getSenses() : []) {
      senses.push({
        evidence: getSenseEvidence(sense.confidence, sense.connective.length > 0),
        isCorrect: findGoldCounterparts(sense, gold.senses ?? []).some(
          (other) => getSecondLevelSense(other) === getSecondLevelSense(sense),
        ),
      });
    }
  }
  return { relations, senses };
}

async function calibrateModel(
  corpora: string,
  directory: string,
  options: { defaultFor?: string[] },
): Promise<void> {
  const names = JSON.parse(readFileSync(join(directory, 'documents.json'), 'utf8')) as Record<
    'training' | 'calibration',
    string[]
  >;
  const [english, portuguese, others] = Object.values(GOLD_DIRECTORIES).map(
    (paths) => readCorpus(paths.map((path) => join(corpora, path))).documents,
  );
  const manifest = createUncalibratedManifest(directory);
  const files = new TransformerFiles(directory, manifest);
  const backend = new WorkerInferenceBackend(files, pathToFileURL('dist/inference-worker.mjs'));
  const registry = new TransformerRegistry('server/models', files, backend);
  const collect = async (code: string, documents: readonly AnnotatedDocument[]) =>
    collectExamples(
      await registry.getEngine(code),
      documents.filter(({ name }) => names.calibration.includes(name)),
    );
  const examples = { en: await collect('en', english), pt: await collect('pt', portuguese) };
  await registry.dispose();

  // Only English has held-out senses, and Turkish has no gold trees; those heads are the same for every language.
  const senseCalibration = fitCalibration(examples.en.senses);
  for (const [code, parameters] of Object.entries(manifest.languages)) {
    const { relations } = code === 'pt' ? examples.pt : examples.en;
    const { calibration, doubtThreshold } = calibrateRelations(relations);
    manifest.languages[code] = {
      ...parameters,
      relationCalibration: calibration,
      senseCalibration,
      confidenceThreshold: doubtThreshold,
    };
    console.error(
      `${code}: calibrated on ${relations.length} boundaries, threshold ${doubtThreshold.toFixed(2)}`,
    );
  }
  const texts = [...english, ...portuguese, ...others]
    .filter(({ name }) => names.training.includes(name))
    .map(({ text }) => text);
  manifest.trainingFingerprints = [...names.training, ...texts].map(computeFingerprint);
  manifest.defaultLanguages = options.defaultFor;
  writeFileAtomic(join(directory, TRANSFORMER_MANIFEST_FILE), JSON.stringify(manifest));
}

await program
  .argument('<corpora>', 'the directory that docs/model-card.md describes')
  .argument('<model>', 'the directory that scripts/encoder exported')
  .option('--default-for <codes...>', 'the languages in which the model scores above the linear one')
  .action(calibrateModel)
  .parseAsync();
