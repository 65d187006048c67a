import { markdownTable } from 'markdown-table';
import { collapseWhitespace } from '../formats/lines';
import { escapeMarkdown } from '../formats/markdown';
import type { Interval } from './bootstrap';
import type { MeasureName } from './document-scores';
import { formatPercentagePoints } from './metrics';
import type { PredictionError } from './prediction-errors';
import type { ClassificationSummary, EvaluationSummary, PrfSummary } from './summary';

const MEASURE_TITLES: Readonly<Record<MeasureName, string>> = {
  units: 'units',
  unitsAgainstArguments: 'units against arguments',
  connectives: 'connectives',
  labelledBoundaries: 'labelled boundaries',
  parsevalSpan: 'Parseval span',
  parsevalNuclearity: 'Parseval nuclearity',
  parsevalRelation: 'Parseval relation',
  parsevalFull: 'Parseval full',
};

/** The first row is the header. The first column is left-aligned, the others right-aligned. */
export function formatMarkdownTable(rows: string[][]): string {
  return markdownTable(rows, { align: rows[0].map((_, column) => (column === 0 ? 'l' : 'r')) });
}

/** Formats the scores as Markdown, with a section for each layer that the corpus has. */
export function formatEvaluationReport(summary: EvaluationSummary): string {
  const { isMappedToClasses, hasScheme, calibration, errors } = summary;
  const measures = Object.entries(summary.measures).map(([name, score]) => ({
    ...score,
    label: MEASURE_TITLES[name as MeasureName],
  }));
  const mappedLayers = Object.entries(isMappedToClasses).flatMap(([layer, isMapped]) =>
    isMapped ? layer : [],
  );
  const mappingNote =
    `The relation names of the corpus's ${mappedLayers.join(' and ')} differ from the ${hasScheme ? 'label scheme' : 'model'}'s, ` +
    "so both are mapped to DISRPT's 17 common classes and compared by class.";
  const sections = [
    ...(hasScheme ? ["The model's labels are mapped to the label scheme."] : []),
    ...(mappedLayers.length > 0 ? [mappingNote] : []),
    ...(measures.length > 0 ? [`## ${describeInput(summary)}`, formatPrfTable('measure', measures)] : []),
    ...(calibration ? [formatCalibration(calibration)] : []),
    ...formatLabelSection('Relations at matched boundaries', summary.relations),
    ...formatLabelSection('Senses of matched relations', summary.senses),
    ...formatLabelSection('Relations of gold argument pairs', summary.pairRelations),
    ...formatLabelSection('Senses of gold argument pairs', summary.pairSenses),
    ...(errors ? ['## Errors', formatErrorTable(errors)] : []),
  ];
  return `${sections.join('\n\n')}\n`;
}

function describeInput({ documentCount, goldUnitDocumentCount }: EvaluationSummary): string {
  if (goldUnitDocumentCount === 0) return `From raw text, ${documentCount} document(s)`;
  const otherCount = documentCount - goldUnitDocumentCount;
  const others = otherCount > 0 ? `, and ${otherCount} without units from raw text` : '';
  return `From gold units, ${goldUnitDocumentCount} document(s)${others}`;
}

function formatCalibration(calibration: Required<EvaluationSummary>['calibration']): string {
  const { error, threshold, flaggedFraction, errorRate } = calibration;
  return (
    `Calibration error ${error.toFixed(3)}. The default threshold, ${threshold.toFixed(2)}, ` +
    `flags ${formatPercentagePoints(flaggedFraction)}% of boundaries, ` +
    `and ${formatPercentagePoints(errorRate)}% of those are incorrect.`
  );
}

function formatLabelSection(title: string, summary: ClassificationSummary | undefined): string[] {
  if (!summary) return [];
  const [accuracy, macroF1] = [summary.accuracy, summary.macroF1].map(formatPercentagePoints);
  const intervals = summary.accuracyInterval
    ? ` 95% intervals: ${formatInterval(summary.accuracyInterval)} and ${formatInterval(summary.macroF1Interval)}.`
    : '';
  return [
    `## ${title}`,
    `Accuracy ${accuracy}, macro-F1 ${macroF1}, of ${summary.count}.${intervals}`,
    formatPrfTable('label', summary.labels),
  ];
}

function formatInterval(interval: Interval): string {
  return interval?.map(formatPercentagePoints).join('–') ?? '';
}

function formatPrfTable(nameHeader: string, scores: readonly (PrfSummary & { label: string })[]): string {
  const hasIntervals = scores.some(({ f1Interval }) => f1Interval);
  const rows = scores.map(({ label, precision, recall, f1, goldCount, f1Interval }) => [
    escapeMarkdown(label),
    ...[precision, recall, f1].map(formatPercentagePoints),
    String(goldCount),
    ...(hasIntervals ? [formatInterval(f1Interval)] : []),
  ]);
  const header = [
    nameHeader,
    'precision',
    'recall',
    'F1',
    'gold',
    ...(hasIntervals ? ['F1, 95% interval'] : []),
  ];
  return formatMarkdownTable([header, ...rows]);
}

function formatErrorTable(errors: readonly PredictionError[]): string {
  if (errors.length === 0) return 'None.';
  const rows = errors.map(({ document, layer, gold, predicted, confidence, left, right }) =>
    [document, layer, gold ?? '–', predicted ?? '–', confidence?.toFixed(2) ?? '–', left, right].map((cell) =>
      escapeMarkdown(collapseWhitespace(cell)),
    ),
  );
  const header = ['document', 'layer', 'gold', 'predicted', 'confidence', 'left', 'right'];
  // One long pair would widen every row.
  return markdownTable([header, ...rows], { alignDelimiters: false });
}
