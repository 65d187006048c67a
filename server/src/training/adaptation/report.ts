import { sum } from 'd3-array';
import { type ConfusionMatrix, formatPercentagePoints } from '../../evaluation/metrics';
import { formatMarkdownTable } from '../../evaluation/report';
import { escapeMarkdown } from '../../formats/markdown';
import { VERDICT_MESSAGES } from './comparison';
import type { CrossValidationResult } from './cross-validation';
import { RETRAINING_FOLD_COUNT, type RetrainingInput, type RetrainingResult } from './retrain';
import { listDocumentNames } from './training-data';

const LEARNER_NAMES = { maxent: 'MaxEnt', svm: 'a linear SVM', tree: 'a decision tree' };
/** Less frequent labels are merged into one row and column of a confusion matrix. */
const MAX_MATRIX_LABELS = 16;
const MERGED_LABELS_NAME = 'others';

/** Formats the verdict, metrics, learning curve, per-label scores and confusion matrices as Markdown. */
export function formatRetrainingReport(
  input: RetrainingInput,
  result: RetrainingResult,
  notes: readonly string[],
): string {
  const sections = [
    `# Retrained ${input.language.name} model`,
    `**${VERDICT_MESSAGES[result.verdict]}**`,
    formatTrainingSummary(input, result),
    ...(notes.length > 0
      ? ['## Skipped input', notes.map((note) => `- ${escapeMarkdown(note)}`).join('\n')]
      : []),
    ...(result.measures.length > 0
      ? formatScoreSections(input, result)
      : ['Cross-validation needs at least two documents that the bundled model was not trained on.']),
  ];
  return `${sections.join('\n\n')}\n`;
}

function formatTrainingSummary(
  { bundled, data, settings }: RetrainingInput,
  { exampleCounts }: RetrainingResult,
): string {
  const counts = Object.entries({
    boundaries: exampleCounts.units,
    relations: exampleCounts.relations,
    connectives: exampleCounts.connectives,
    senses: exampleCounts.marked + exampleCounts.unmarked,
  }).flatMap(([name, count]) => (count > 0 ? `${count.toLocaleString('en')} for ${name}` : []));
  const origin = bundled && !settings.fromScratch ? 'adapts the bundled model' : 'is trained from scratch';
  return (
    `It ${origin} with ${LEARNER_NAMES[settings.learner]}, ` +
    `on examples from ${listDocumentNames(data).length} document(s): ${counts.join(', ')}.`
  );
}

function formatScoreSections(
  { previous }: RetrainingInput,
  { measures, crossValidation, learningCurve }: RetrainingResult,
): string[] {
  const oldMatrices = crossValidation.before && listConfusionMatrices(crossValidation.before);
  const baselineNote = crossValidation.before
    ? ` “Before” is ${previous ? 'the previously active model' : 'the bundled model'}.`
    : '';
  return [
    '## Before and after',
    `Scores are from ${RETRAINING_FOLD_COUNT}-fold cross-validation by document.${baselineNote}`,
    formatMarkdownTable([
      ['measure', 'before', 'after', 'gold'],
      ...measures.map(({ name, before, after, count }) => [
        name,
        formatScore(before),
        formatScore(after),
        String(count),
      ]),
    ]),
    '## Learning curve',
    'The same metrics, by the percentage of each fold’s training documents that is used.',
    formatMarkdownTable([
      ['measure', ...learningCurve.map(({ fraction }) => `${100 * fraction}%`)],
      ...measures.map(({ name }) => [
        name,
        ...learningCurve.map((point) =>
          formatScore(point.measures.find((measure) => measure.name === name)?.after),
        ),
      ]),
    ]),
    ...listConfusionMatrices(crossValidation.after).flatMap(([title, matrix], index) =>
      formatLabelComparison(title, matrix, oldMatrices?.[index][1]),
    ),
  ];
}

function listConfusionMatrices({
  evaluation: { documents, pairs },
  confirmedLabels,
}: CrossValidationResult): [title: string, matrix: ConfusionMatrix][] {
  return [
    ['Relations at matched boundaries', documents.relations],
    ['Relations of gold argument pairs', pairs.relations],
    ['Relations that you confirmed', confirmedLabels.relations],
    ['Senses of matched relations', documents.senses],
    ['Senses of gold argument pairs', pairs.senses],
    ['Senses that you confirmed', confirmedLabels.senses],
  ];
}

function formatLabelComparison(
  title: string,
  after: ConfusionMatrix,
  before: ConfusionMatrix | undefined,
): string[] {
  if (after.count === 0) return [];
  const rows = after
    .listLabelsByFrequency()
    .map(([label, { precision, recall, f1, goldCount }]) => [
      escapeMarkdown(label),
      formatScore(before && (before.byLabel.get(label)?.f1 ?? 0)),
      ...[f1, precision, recall].map(formatScore),
      String(goldCount),
    ]);
  return [
    `## ${title}`,
    formatMarkdownTable([['label', 'F1 before', 'F1', 'precision', 'recall', 'gold'], ...rows]),
    'The confusion matrix has a row for each gold label, and a numbered column for each predicted label.',
    formatConfusionMatrix(after),
  ];
}

function formatConfusionMatrix(matrix: ConfusionMatrix): string {
  const labels = matrix.listLabelsByFrequency().map(([label]) => label);
  const rareLabels = labels.slice(MAX_MATRIX_LABELS);
  const labelGroups = [
    ...labels.slice(0, MAX_MATRIX_LABELS).map((label) => [label]),
    ...(rareLabels.length > 0 ? [rareLabels] : []),
  ];
  const sumCells = (goldLabels: readonly string[], predictedLabels: readonly string[]) =>
    sum(goldLabels, (gold) =>
      sum(predictedLabels, (predicted) => matrix.counts.get(gold)?.get(predicted) ?? 0),
    );
  return formatMarkdownTable([
    ['gold', ...labelGroups.map((_, index) => String(index + 1))],
    ...labelGroups.map((goldLabels, index) => [
      `${index + 1} ${goldLabels.length > 1 ? MERGED_LABELS_NAME : escapeMarkdown(goldLabels[0])}`,
      ...labelGroups.map((predictedLabels) => String(sumCells(goldLabels, predictedLabels) || '')),
    ]),
  ]);
}

function formatScore(score: number | null | undefined): string {
  return score === null || score === undefined ? '–' : formatPercentagePoints(score);
}
