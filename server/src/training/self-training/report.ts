import { formatPercentagePoints } from '../../evaluation/metrics';
import { formatMarkdownTable } from '../../evaluation/report';
import { escapeMarkdown } from '../../formats/markdown';
import type { ComparisonVerdict } from '../adaptation/comparison';
import type { SelfTrainingDataset } from './dataset';
import type { SelfTrainingOutcome } from './outcome';
import { LABEL_STAGE_NAMES, LABEL_STAGES, type LabelStage, PSEUDO_LABEL_SOURCES } from './pseudo-label';
import type { SelfTrainingProgress, SelfTrainingState } from './self-trainer';
import { PARTITIONS } from './split';

export const CHART_FILE = 'chart.svg';

export const TRAINING_OVERLAP_WARNING =
  'the bundled model was trained on this corpus, so validation scores are inflated and no test score is reported; train from scratch to measure the gain';

export const SELF_TRAINING_SUMMARIES: Readonly<Record<ComparisonVerdict, string>> = {
  better: 'The pseudo-labelled examples improve the model on the held-out test set.',
  same: 'The pseudo-labelled examples make no significant difference on the held-out test set.',
  worse: 'The pseudo-labelled examples degrade the model on the held-out test set.',
  unknown:
    'The held-out test set has too few documents to measure the effect of the pseudo-labelled examples.',
  first: 'This is the first model for its language.',
};

export function formatSelfTrainingProgress({ iteration, documents, tracks }: SelfTrainingProgress): string {
  const scores = tracks.map(({ stage, initial, current, kept, discarded }) => {
    const change = [initial, current].map(formatPercentagePoints).join(' → ');
    return `${LABEL_STAGE_NAMES[stage]} F ${change} (${kept} kept, ${discarded} discarded)`;
  });
  return [`iteration ${iteration}, ${documents} documents`, ...scores].join('; ');
}

/** Formats the content of `report.md`. */
export function formatSelfTrainingReport(
  { baseModel, split, extractionContext }: SelfTrainingDataset,
  state: SelfTrainingState,
  { scores, verdict }: SelfTrainingOutcome,
  notes: readonly string[],
): string {
  const [trainingCount, validationCount, testCount] = PARTITIONS.map(
    (partition) => split.filter(([, assigned]) => assigned === partition).length,
  );
  const sections = [
    `# Self-trained ${baseModel.language.name} model`,
    `**${SELF_TRAINING_SUMMARIES[verdict]}**`,
    `The run processed ${state.documents} unlabelled document(s) in ${state.iteration} batch(es). ` +
      `The gold documents were split into ${trainingCount} training, ${validationCount} validation and ${testCount} test documents. ` +
      'The saved model is trained on all of them.',
    ...formatTestSection(scores),
    ...formatValidationSection(state),
    ...formatPseudoLabelSection(state),
    ...formatNotesSection(extractionContext.stages, notes),
  ];
  return `${sections.join('\n\n')}\n`;
}

function formatTestSection(scores: SelfTrainingOutcome['scores']): string[] {
  if (scores.length === 0) return [];
  return [
    '## Test scores',
    'Both models were trained on the training and validation sets; “after” also has the pseudo-labelled examples. ' +
      'An example from a fully annotated document counts twice: in context, and as an isolated pair. ' +
      'The paired t-test is over documents.',
    formatMarkdownTable([
      ['classifier', 'accuracy before', 'after', 'F before', 'after', 'decisions', 'documents', 'p'],
      ...scores.map(({ stage, before, after, documentCount, pValue }) => [
        LABEL_STAGE_NAMES[stage],
        ...[before.accuracy, after.accuracy, before.weightedF1, after.weightedF1].map(formatPercentagePoints),
        ...[after.count, documentCount, pValue?.toFixed(3) ?? '–'].map(String),
      ]),
    ]),
  ];
}

function formatValidationSection({ tracks }: SelfTrainingState): string[] {
  return [
    '## Validation scores',
    'These scores selected the batches, so they overestimate the gain.',
    formatMarkdownTable([
      ['classifier', 'F at the start', 'F now', 'kept', 'discarded', 'drifts'],
      ...tracks.map(({ stage, initial, current, kept, discarded, drifts }) => [
        LABEL_STAGE_NAMES[stage],
        ...[initial, current].map(formatPercentagePoints),
        ...[kept, discarded, drifts].map(String),
      ]),
    ]),
    `![Validation F-measure by iteration](${CHART_FILE})`,
  ];
}

function formatPseudoLabelSection({ tracks }: SelfTrainingState): string[] {
  return [
    '## Pseudo-labelled examples',
    'These labels were assigned automatically and have not been reviewed.',
    formatMarkdownTable([
      ['classifier', ...PSEUDO_LABEL_SOURCES.map((source) => `by ${source}`)],
      ...tracks.map(({ stage, store }) => [
        LABEL_STAGE_NAMES[stage],
        ...PSEUDO_LABEL_SOURCES.map((source) =>
          String(store.filter((label) => label.source === source).length),
        ),
      ]),
    ]),
  ];
}

function formatNotesSection(trainedStages: readonly LabelStage[], notes: readonly string[]): string[] {
  const skippedNames = LABEL_STAGES.filter((stage) => !trainedStages.includes(stage))
    .map((stage) => LABEL_STAGE_NAMES[stage])
    .join(', ');
  const allNotes = skippedNames
    ? [
        `not self-trained, because the training or validation set has no gold labels: ${skippedNames}`,
        ...notes,
      ]
    : notes;
  return allNotes.length > 0
    ? ['## Notes', allNotes.map((note) => `- ${escapeMarkdown(note)}`).join('\n')]
    : [];
}
