// The JSON of `analyze`, which the library returns as objects. `analysis-schema.ts` describes it to other languages.
import type { DocumentAnalysis } from '../discourse/document-analysis';
import { type EnhancedLayers, mapSignalRanges } from '../discourse/enhanced-rst';
import type { EduSpan, PredictedRelation, PredictedSense } from '../discourse/types';
import { BODY_TEXT_ROLE } from '../text/prose-block';
import { getCoveringRange, type Range } from '../text/range';
import { getDisplayText, mapToSourceRange } from '../text/source-map';
import { mapSenseRanges } from './annotated-ranges';
import { createOffsetEncoder, type OffsetUnit } from './offsets';

/** An elementary discourse unit. */
export interface Unit extends Range {
  /** The prose in the range, without markup. */
  readonly text: string;
}

export interface Sentence extends Range {
  /** The indices of its first and last unit. */
  readonly units: EduSpan;
}

export interface Paragraph extends Sentence {
  readonly kind: 'paragraph' | 'item';
  /** The list nesting depth; 0 outside lists. */
  readonly level: number;
}

export interface Heading extends Sentence {
  /** A lower level is higher in the outline. */
  readonly level: number;
  /** Without markup. */
  readonly text: string;
}

/** The analysis of one text. Every range has an exclusive `end`, and counts in `offsets`. */
export interface AnalysisResult extends EnhancedLayers {
  /** The language code. */
  readonly language: string;
  readonly offsets: OffsetUnit;
  readonly units: readonly Unit[];
  /** One for each boundary between two units, in order. */
  readonly relations: readonly PredictedRelation[];
  /** Zero or more for each boundary, in order. */
  readonly senses: readonly PredictedSense[];
  /** Each unit is in exactly one sentence, also in a heading. */
  readonly sentences: readonly Sentence[];
  /** Each unit is in exactly one paragraph or heading. */
  readonly paragraphs: readonly Paragraph[];
  readonly headings: readonly Heading[];
}

type RangeEncoder = (range: Range) => Range;

export function createAnalysisResult(
  analysis: DocumentAnalysis,
  { language, offsets, ...layers }: Pick<AnalysisResult, 'language' | 'offsets' | keyof EnhancedLayers>,
): AnalysisResult {
  const encodeOffset = createOffsetEncoder(analysis.text, offsets);
  const encodeRange: RangeEncoder = ({ start, end }) => ({
    start: encodeOffset(start),
    end: encodeOffset(end),
  });
  const { units, relations, senses } = analysis.flatten();
  return {
    language,
    offsets,
    units: units.map((range, eduIndex) => ({
      ...encodeRange(range),
      text: getDisplayText(analysis.text, analysis.locateEdu(eduIndex).block, range),
    })),
    relations: relations.map(roundConfidence),
    senses: senses.map((sense) => roundConfidence(mapSenseRanges(sense, encodeRange))),
    ...listTextStructure(analysis, encodeRange),
    ...mapSignalRanges(layers, encodeRange),
  };
}

function listTextStructure(analysis: DocumentAnalysis, encodeRange: RangeEncoder) {
  const sentences: Sentence[] = [];
  const paragraphs: Paragraph[] = [];
  const headings: Heading[] = [];
  const locateSpan = (units: EduSpan) => ({ ...encodeRange(analysis.getSpanRange(units)), units });
  let firstEduIndex = 0;
  for (const [blockIndex, block] of analysis.data.blocks.entries()) {
    const { edus } = analysis.data.paragraphs[blockIndex];
    const starts = edus.flatMap(({ startsSentence }, index) => (index === 0 || startsSentence ? index : []));
    for (const [index, start] of starts.entries()) {
      const end = starts.at(index + 1) ?? edus.length;
      sentences.push(locateSpan([firstEduIndex + start, firstEduIndex + end - 1]));
    }
    const span = locateSpan(analysis.getParagraphSpan(firstEduIndex));
    const { kind, level } = block.role ?? BODY_TEXT_ROLE;
    if (kind === 'heading') {
      const range = mapToSourceRange(block, getCoveringRange(edus));
      headings.push({ ...span, level, text: getDisplayText(analysis.text, block, range) });
    } else paragraphs.push({ ...span, kind, level });
    firstEduIndex += edus.length;
  }
  return { sentences, paragraphs, headings };
}

function roundConfidence<T extends { confidence: number }>(item: T): T {
  return { ...item, confidence: Math.round(1e4 * item.confidence) / 1e4 };
}
