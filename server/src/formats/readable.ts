import { group } from 'd3-array';
import type { DocumentAnalysis } from '../discourse/document-analysis';
import { NUCLEARITY_ARROWS } from '../discourse/glossary';
import type { PredictedSense } from '../discourse/types';

/** Writes one line for each EDU, numbered from 1, with the relation and senses of each boundary between them. */
export function writeReadable(analysis: DocumentAnalysis): string {
  const { units, relations, senses } = analysis.flatten();
  const width = String(units.length).length;
  const indent = ' '.repeat(width + 4);
  const sensesByBoundary = group(senses, ({ boundary }) => boundary);
  const formatSpan = ([first, last]: readonly [number, number]) =>
    first === last ? `${first + 1}` : `${first + 1}-${last + 1}`;
  const lines = units.flatMap((range, index) => {
    const line = `${String(index + 1).padStart(width)}  ${analysis.quoteRanges([range])}`;
    if (index === 0) return [line];
    const { left, right, nuclearity, relation, confidence } = relations[index - 1];
    return [
      `${indent}${formatSpan(left)} ${NUCLEARITY_ARROWS[nuclearity]} ${formatSpan(right)}  ${relation} ${formatConfidence(confidence)}`,
      ...(sensesByBoundary.get(index) ?? []).map((sense) => indent + formatSenseLine(sense, analysis)),
      line,
    ];
  });
  // Control characters in the text would be interpreted by the terminal.
  return lines.map((line) => `${line.replace(/\p{Cc}/gu, '\ufffd')}\n`).join('');
}

export function formatConfidence(probability: number): string {
  return probability < 0.005 ? '<1%' : `${Math.min(99, Math.round(100 * probability))}%`;
}

function formatSenseLine(
  { type, sense, connective, implicitConnective, confidence }: PredictedSense,
  analysis: DocumentAnalysis,
): string {
  const wording =
    connective.length > 0
      ? `“${analysis.quoteRanges(connective)}”`
      : implicitConnective && `(${implicitConnective})`;
  return [type, wording, sense, formatConfidence(confidence)].filter(Boolean).join(' ');
}
