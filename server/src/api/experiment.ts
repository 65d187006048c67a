import { readUnlabelledTexts } from '../crawler/unlabelled-text';
import { InputError } from '../errors/input-error';
import type { TableReport } from '../evaluation/result-table';
import { getLanguage } from '../languages';
import { DEFAULT_SEED_COUNT, type Paper, PAPERS } from '../research/options';
import { EXPERIMENTS } from '../research/registry';
import { type CorpusSelection, readTrainingCorpus } from '../storage/corpora/training-corpus';
import type { ModelRegistry } from '../storage/models/model-registry';
import { loadPatterns, type PatternOptions } from '../storage/self-training/pattern-files';
import type { ProgressCallback } from '../training/adaptation/retrain';

export interface ExperimentJob extends CorpusSelection, PatternOptions {
  /** By default, every paper whose experiments are applicable to the corpus. */
  readonly paper?: Paper;
  readonly seeds?: number;
  /** Files and directories of unlabelled text. */
  readonly text?: readonly string[];
}

export interface ExperimentResult extends TableReport {
  /** The files that could not be read. */
  readonly problems: readonly string[];
}

/** Reads a corpus, and runs a paper's experiments on it. It writes nothing. */
export async function runExperimentJob(
  job: ExperimentJob,
  registry: ModelRegistry,
  onProgress: ProgressCallback,
): Promise<ExperimentResult> {
  const { paper, seeds = DEFAULT_SEED_COUNT, text = [] } = job;
  onProgress('reading the corpus', 0);
  const { language, data, problems, notes } = readTrainingCorpus(job);
  const papers = paper ? [paper] : PAPERS;
  const experiments = papers
    .map((name) => EXPERIMENTS[name])
    .filter(({ isApplicable }) => isApplicable(data));
  if (experiments.length === 0) {
    const requirements = papers
      .map((name) => `${name} needs ${EXPERIMENTS[name].requiredAnnotations}`)
      .join('; ');
    throw new InputError(
      [...problems, `no experiment is applicable to this corpus: ${requirements}`].join('\n'),
    );
  }
  const warnings: string[] = [];
  const decodeOptions = { encoding: job.encoding, onWarning: (message: string) => warnings.push(message) };
  const context = {
    language: getLanguage(language),
    bundled: registry.loadBundledModel(language),
    data,
    texts: await readUnlabelledTexts(text, decodeOptions),
    patterns: loadPatterns(job, language, registry, decodeOptions),
    seeds,
  };
  const reports = experiments.map(({ run }, index) =>
    run(context, (step, fraction) => onProgress(step, (index + fraction) / experiments.length)),
  );
  const tables = reports.flatMap((report) => report.tables);
  const allNotes = [...notes, ...warnings, ...reports.flatMap((report) => report.notes)];
  if (tables.length === 0) {
    throw new InputError(['there is too little data for an experiment', ...problems, ...allNotes].join('\n'));
  }
  return { tables, notes: allNotes, problems };
}
