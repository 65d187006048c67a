import { type Hover, MarkupKind } from 'vscode-languageserver';
import { isHiddenLabel } from '../../discourse/blind-engine';
import type { DocumentAnalysis } from '../../discourse/document-analysis';
import type { Explanation, ModelInfo } from '../../discourse/engine';
import { getRelationDefinition, getSenseDefinition } from '../../discourse/glossary';
import { getPlainDefinition, getWriterLabel } from '../../discourse/plain-labels';
import {
  listAlternativeRelations,
  type LocatedRelationNode,
  toPredictedRelation,
} from '../../discourse/rst-tree';
import { checkRelation, checkSense } from '../../discourse/scheme/label-check';
import type { AnalysisLayer, EduSpan, PredictedRelation, PredictedSense } from '../../discourse/types';
import { collapseWhitespace } from '../../formats/lines';
import { formatConfidence } from '../../formats/readable';
import type { DecisionStep } from '../../ml/decision-tree';
import { maskPlaceholders } from '../../text/markup/prose-builder';
import type { Range } from '../../text/range';
import { waitUnlessAborted } from '../cancellation';
import {
  findEduAt,
  getConfidenceThreshold,
  getEduBoundary,
  type Snapshot,
  toLspRange,
} from '../documents/snapshot';
import { formatCues, getReadyExplanation } from './hover-cues';
import { type HoverFormatter, MARKDOWN_FORMATTER, PLAIN_TEXT_FORMATTER } from './hover-formatter';
import { isWriterMode } from './writer-mode';

/** Two quotes share a line. */
const MAX_QUOTE_LENGTH = 36;
/** How many source characters are read at each end of a long span. Many of them may be markup. */
const MAX_SOURCE_LENGTH = 2000;
const CONFIRMED_MARK = '✓ confirmed';
const LAYER_NAMES: Readonly<Record<AnalysisLayer, string>> = {
  structure: 'Units and relations',
  senses: 'Senses',
};

export async function getHover(
  snapshot: Snapshot,
  offset: number,
  kind: MarkupKind,
  signal: AbortSignal,
): Promise<Hover | null> {
  const eduIndex = findEduAt(snapshot, offset);
  if (eduIndex === undefined) return null;
  const { analysis, document, engine } = snapshot;
  const formatter = kind === MarkupKind.Markdown ? MARKDOWN_FORMATTER : PLAIN_TEXT_FORMATTER;
  const range = toLspRange(document, analysis.getEduRange(eduIndex));
  const boundary = getEduBoundary(eduIndex);
  const located = analysis.getRelationNodes(boundary, boundary).at(0);
  const lines: string[] = [];
  if (isWriterMode(snapshot)) {
    if (located) lines.push(...formatWriterLines(analysis, located, formatter));
  } else if (located) {
    const explanation = await waitUnlessAborted(getReadyExplanation(snapshot, boundary), signal);
    lines.push(...formatAnnotatorLines(snapshot, located, explanation, formatter));
  } else {
    lines.push(formatField('The only unit', quoteTruncated(analysis, analysis.getEduRanges()), formatter));
  }
  if (lines.length === 0) return null;
  lines.push(...getCaveats(engine.modelInfo).map(formatter.italic));
  return { contents: { kind, value: lines.join(formatter.lineBreak) }, range };
}

function getCaveats({ layersWithoutGold, language }: ModelInfo): string[] {
  return layersWithoutGold.map(
    (layer) =>
      `${LAYER_NAMES[layer]} had no annotated ${language.name} to learn from; treat them as suggestions.`,
  );
}

function formatWriterLines(
  analysis: DocumentAnalysis,
  located: LocatedRelationNode,
  { bold, text }: HoverFormatter,
): string[] {
  const label = getWriterLabel(located.node.label, located.node.confidence);
  if (!label) return [];
  const quote = quoteTruncated(analysis, [analysis.getSpanRange(toPredictedRelation(located).right)]);
  return [`${bold(label)} ${text(`— “${quote}” ${getPlainDefinition(label)}.`)}`];
}

/**
 * VS Code spaces a hover's lines by the editor's line height, which is doubled in the roomy layout. So there are few
 * lines, each short enough not to wrap, and the labels come before their explanation.
 */
function formatAnnotatorLines(
  snapshot: Snapshot,
  located: LocatedRelationNode,
  { cues, relationPath, sensePaths }: Explanation,
  formatter: HoverFormatter,
): string[] {
  const { analysis } = snapshot;
  const senses = analysis.getSenses(located.boundary, located.boundary).map(({ sense }) => sense);
  const relation = toPredictedRelation(located);
  const isPredicted = !relation.confirmed && !isHiddenLabel(relation);
  return [
    formatRelationLine(snapshot, located, formatter),
    ...senses.map((sense) => formatSenseLine(snapshot, sense, formatter)),
    formatSpanLine(analysis, relation, formatter),
    ...new Set(senses.flatMap((sense) => formatArgumentLines(analysis, sense, relation, formatter))),
    ...formatDefinitionLines(snapshot, relation, senses, formatter),
    ...(isPredicted && cues.length > 0 ? [formatField('Cues', formatCues(cues), formatter)] : []),
    ...formatPathLines(relation.relation, isPredicted ? relationPath : [], formatter),
    ...senses.flatMap(({ sense, type }, index) =>
      formatPathLines(sense ?? type, sensePaths[index], formatter),
    ),
  ];
}

function formatRelationLine(
  snapshot: Snapshot,
  located: LocatedRelationNode,
  formatter: HoverFormatter,
): string {
  const { nuclearity, relation, confidence, confirmed } = toPredictedRelation(located);
  if (isHiddenLabel({ relation })) {
    return formatter.italic('Blind mode: choose the relation between these spans.');
  }
  const problem = formatProblem(
    checkRelation(snapshot.engine.modelInfo.scheme, { nuclearity, relation }),
    formatter,
  );
  if (confirmed) return `${formatter.bold(relation)} ${CONFIRMED_MARK}${problem}`;
  const warning = confidence < getConfidenceThreshold(snapshot) ? ', uncertain' : '';
  const alternatives = listAlternativeRelations(located.node).map(
    ({ label, probability }) => `${label} ${formatConfidence(probability)}`,
  );
  const alternativesNote = alternatives.length > 0 ? formatter.text(` · or ${alternatives.join(', ')}`) : '';
  return `${formatter.bold(relation)} ${formatConfidence(confidence)}${warning}${alternativesNote}${problem}`;
}

function formatSenseLine(
  { analysis, engine }: Snapshot,
  sense: PredictedSense,
  formatter: HoverFormatter,
): string {
  const { type, connective, implicitConnective, confidence, confirmed } = sense;
  const connectiveNote =
    connective.length > 0
      ? `, ${type} “${analysis.quoteRanges(connective)}”`
      : implicitConnective && `, ${type} (“${implicitConnective}” would fit)`;
  const status = confirmed ? CONFIRMED_MARK : formatConfidence(confidence);
  const problem = formatProblem(checkSense(engine.modelInfo.scheme, sense), formatter);
  return `${formatter.bold(sense.sense ?? type)} ${status}${formatter.text(connectiveNote ?? '')}${problem}`;
}

function formatSpanLine(
  analysis: DocumentAnalysis,
  relation: PredictedRelation,
  formatter: HoverFormatter,
): string {
  return [relation.left, relation.right]
    .map((span, side) => {
      const role = isHiddenLabel(relation)
        ? 'Span'
        : relation.nuclearity[side] === 'N'
          ? 'Nucleus'
          : 'Satellite';
      const size = span[0] === span[1] ? '' : ` (${span[1] - span[0] + 1} units)`;
      return formatField(role + size, quoteTruncated(analysis, [analysis.getSpanRange(span)]), formatter);
    })
    .join(' ');
}

/** Returns no line if Arg1 and Arg2 are the relation's first and second span, which are quoted already. */
function formatArgumentLines(
  analysis: DocumentAnalysis,
  { arg1, arg2 }: PredictedSense,
  { left, right }: PredictedRelation,
  formatter: HoverFormatter,
): string[] {
  const coversSpan = (ranges: readonly Range[], [first, last]: EduSpan) =>
    ranges.length > 0 &&
    analysis.findEduIndex(ranges[0].start) === first &&
    analysis.findEduIndex(ranges[ranges.length - 1].end - 1) === last;
  if (coversSpan(arg1, left) && coversSpan(arg2, right)) return [];
  const fields = [arg1, arg2].map((ranges, index) =>
    formatField(`Arg${index + 1}`, quoteTruncated(analysis, ranges), formatter),
  );
  return [fields.join(' ')];
}

function formatDefinitionLines(
  { engine }: Snapshot,
  { relation }: PredictedRelation,
  senses: readonly PredictedSense[],
  { text }: HoverFormatter,
): string[] {
  const { scheme } = engine.modelInfo;
  const definitions = [
    getRelationDefinition(relation, scheme),
    ...senses.map((sense) => getSenseDefinition(sense, scheme)),
  ].filter(Boolean);
  // The dash keeps a scheme's definition from starting the line, where it could be a Markdown block.
  return definitions.length > 0 ? [`— ${text(collapseWhitespace(definitions.join(' ')))}`] : [];
}

function formatPathLines(
  label: string,
  path: readonly DecisionStep[] = [],
  formatter: HoverFormatter,
): string[] {
  const steps = path.map(({ question, answer }) => `${question}? ${answer ? 'yes' : 'no'}`);
  return steps.length > 0
    ? [formatField('Decision path', maskPlaceholders([...steps, label].join(' → ')), formatter)]
    : [];
}

function formatField(name: string, value: string, { italic, text }: HoverFormatter): string {
  return `${italic(`${name}:`)} ${text(value)}`;
}

/** `problem` is a label's conflict with the label scheme. */
function formatProblem(problem: { message: string } | undefined, { text }: HoverFormatter): string {
  return problem ? ` — ${text(collapseWhitespace(problem.message))}` : '';
}

/** Quotes `ranges`, with an ellipsis for the middle if the text exceeds `MAX_QUOTE_LENGTH`. */
function quoteTruncated(analysis: DocumentAnalysis, ranges: readonly Range[]): string {
  const quote = analysis.quoteRanges(
    ranges.flatMap((range) =>
      range.end - range.start > 2 * MAX_SOURCE_LENGTH
        ? [
            { ...range, end: range.start + MAX_SOURCE_LENGTH },
            { ...range, start: range.end - MAX_SOURCE_LENGTH },
          ]
        : [range],
    ),
  );
  if (quote.length <= MAX_QUOTE_LENGTH) return quote;
  const half = MAX_QUOTE_LENGTH / 2;
  return `${quote.slice(0, half).replace(/ \S*$/, '')} … ${quote.slice(-half).replace(/^\S* /, '')}`.toWellFormed();
}
