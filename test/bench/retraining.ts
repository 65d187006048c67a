// The times and gains of retraining, on the public corpora that the model card names.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { extent, groups, mean, min, range, shuffler } from 'd3-array';
import type { AnnotatedDocument } from '../../server/src/discourse/types';
import { applyAdaptation } from '../../server/src/engines/linear/adaptation';
import { LinearAnalyzer } from '../../server/src/engines/linear/analyzer';
import type { LinearEngineModel } from '../../server/src/engines/linear/model';
import { evaluateModel } from '../../server/src/evaluation/evaluate';
import { formatPercentagePoints } from '../../server/src/evaluation/metrics';
import { readLens } from '../../server/src/formats/lens/reader';
import { writeLens } from '../../server/src/formats/lens/writer';
import { getLanguage } from '../../server/src/languages';
import { createSeededRandom } from '../../server/src/ml/random';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { readManifest } from '../../server/src/storage/models/manifest';
import { AdaptationTrainer } from '../../server/src/training/adaptation/adaptation-trainer';
import { retrainModel } from '../../server/src/training/adaptation/retrain';
import { analyzer as bundled } from '../support/english';
import { simulateReview } from './corrections';
import { type BenchmarkResults, measureMilliseconds } from './timing';

const NEW_GENRES = ['whow', 'bio', 'fiction', 'voyage'];
const CORRECTED = { documents: 5, correctionCount: 40 };
const SMALL_CORPUS = { documentCount: 10, seedCount: 5 };
const { language } = bundled;

const runCommand = (...args: string[]) =>
  execFileSync(process.execPath, ['dist/discourse-lens.mjs', ...args], { encoding: 'utf8', stdio: 'pipe' });
const getGenre = ({ name }: AnnotatedDocument) => name.split('_')[1];

function readGumSplit(corporaDirectory: string, split: 'train' | 'dev'): readonly AnnotatedDocument[] {
  const sections = readFileSync(join(corporaDirectory, 'gum/splits.md'), 'utf8').split(/^## /m);
  const names = sections.find((section) => section.startsWith(split))?.match(/GUM_(?!reddit)\w+/g) ?? [];
  const files = names.flatMap((name) => [`dep/${name}.conllu`, `rst/rstweb/${name}.rs4`]);
  return readCorpus(files.map((file) => join(corporaDirectory, 'gum', file))).documents;
}

function createAdaptedAnalyzer(
  model: LinearEngineModel,
  corrected: readonly AnnotatedDocument[],
): LinearAnalyzer {
  const documents = corrected.flatMap((document) => readLens(writeLens([document]), document.name));
  const trainingSpec = {
    data: { documents, pairSets: [] },
    settings: { learner: 'maxent', fromScratch: false },
  } as const;
  const { adaptation } = retrainModel({ ...trainingSpec, language, bundled: model }, () => undefined);
  return new LinearAnalyzer(language, applyAdaptation(model, adaptation));
}

const measureAccuracy = (analyzer: LinearAnalyzer, documents: readonly AnnotatedDocument[]) =>
  evaluateModel(analyzer, documents, []).documents.relations.accuracy;

export async function benchRetraining(corporaDirectory: string, results: BenchmarkResults): Promise<void> {
  const tempDirectory = mkdtempSync(join(tmpdir(), 'discourse-bench-'));
  const outputDirectory = join(tempDirectory, 'model');
  const train = async (title: string, ...paths: string[]) =>
    results.addResult(
      `\`train\`, ${title}`,
      await measureMilliseconds(() => runCommand('train', ...paths, '--out', outputDirectory, '--force')),
      'ms',
    );

  await train('PCC as German, from scratch', join(corporaDirectory, 'pcc/rst'));
  results.addResult(
    'its unit F1 on held-out documents',
    formatPercentagePoints(readManifest(outputDirectory).measures[0].after),
  );
  benchSmallCorpus(corporaDirectory, results);
  const getScidtbPath = (file: string) =>
    join(corporaDirectory, `disrpt/eng.dep.scidtb/eng.dep.scidtb_${file}`);
  await train('SciDTB train', getScidtbPath('train.rels'), getScidtbPath('train.tok'));
  results.addResult(
    'its relation accuracy on dev',
    /Accuracy ([\d.]+\d)/.exec(
      runCommand('evaluate', getScidtbPath('dev.rels'), '--model', outputDirectory),
    )?.[1] ?? '',
  );

  const dev = readGumSplit(corporaDirectory, 'dev');
  const corrections = join(tempDirectory, 'corrections');
  mkdirSync(corrections);
  for (const gold of dev.slice(0, CORRECTED.documents)) {
    writeFileSync(
      join(corrections, `${gold.name}.lens`),
      writeLens([simulateReview(gold, bundled, CORRECTED.correctionCount)]),
    );
  }
  await train('200 corrections in 5 documents', corrections);
  rmSync(tempDirectory, { recursive: true });

  const changes = groups(dev, getGenre).map(([, [corrected]]) => {
    const others = dev.filter((document) => document !== corrected);
    return (
      measureAccuracy(createAdaptedAnalyzer(bundled.model, [simulateReview(corrected, bundled, 5)]), others) -
      measureAccuracy(bundled, others)
    );
  });
  results.addResult(
    '5 corrections: change on the rest of GUM dev, mean of a run for each genre',
    formatPercentagePoints(mean(changes) ?? NaN),
    'points',
  );
  results.addResult('the same, worst run', formatPercentagePoints(min(changes) ?? NaN), 'points');
  benchNewGenres(readGumSplit(corporaDirectory, 'train'), results);
}

/** The bundled model was trained on every genre of GUM, so a baseline is trained without `NEW_GENRES`. */
function benchNewGenres(train: readonly AnnotatedDocument[], results: BenchmarkResults): void {
  const documents = train.filter((document) => !NEW_GENRES.includes(getGenre(document)));
  const trainer = new AdaptationTrainer(
    { language, bundled: bundled.model },
    { documents, pairSets: [] },
    { learner: 'maxent', fromScratch: true },
  );
  const baseline = trainer.createAnalyzer(trainer.train());
  for (const genre of NEW_GENRES) {
    const genreDocuments = train.filter((document) => getGenre(document) === genre);
    const corrected = genreDocuments
      .slice(0, CORRECTED.documents)
      .map((gold) => simulateReview(gold, baseline, CORRECTED.correctionCount));
    const scores = [baseline, createAdaptedAnalyzer(baseline.model, corrected)].map((analyzer) =>
      measureAccuracy(analyzer, genreDocuments.slice(CORRECTED.documents)),
    );
    results.addResult(
      `200 corrections in the new genre ${genre}: relation accuracy on its other documents`,
      scores.map(formatPercentagePoints).join(' → '),
    );
  }
}

/** Trains German on a random sample of PCC, and scores it on all other texts. */
function benchSmallCorpus(corporaDirectory: string, results: BenchmarkResults): void {
  const { documentCount, seedCount } = SMALL_CORPUS;
  const { documents } = readCorpus([join(corporaDirectory, 'pcc/rst')]);
  const shuffle = shuffler(createSeededRandom(1));
  const scores = range(seedCount).map(() => {
    const shuffled = shuffle([...documents]);
    const trainer = new AdaptationTrainer(
      { language: getLanguage('de'), bundled: undefined },
      { documents: shuffled.slice(0, documentCount), pairSets: [] },
      { learner: 'maxent', fromScratch: true },
    );
    const analyzer = trainer.createAnalyzer(trainer.train());
    return evaluateModel(analyzer, shuffled.slice(documentCount), []).documents.edus.f1;
  });
  results.addResult(
    `its unit F1 from ${documentCount} texts: mean, minimum and maximum of ${seedCount} samples`,
    [mean(scores), ...extent(scores)].map((score = NaN) => formatPercentagePoints(score)).join(', '),
  );
}
