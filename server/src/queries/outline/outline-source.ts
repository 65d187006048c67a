// What the reverse outline reads, from a model's analysis or from an annotated file.
import { group, pairs } from 'd3-array';
import type { DocumentAnalysis } from '../../discourse/document-analysis';
import { toPredictedRelation } from '../../discourse/rst-tree';
import type { AnnotatedDocument, EduSpan, PredictedRelation, RstRelation } from '../../discourse/types';
import { findSentenceRanges } from '../../formats/disrpt/sentence-ranges';
import { containsParagraphBreak } from '../../formats/rst/segments';
import { BODY_TEXT_ROLE } from '../../text/prose-block';
import { findIndexAtOffset, quoteRanges, type Range } from '../../text/range';

/** A gold relation has no class and no confidence. */
export type OutlineRelation = RstRelation & Partial<Pick<PredictedRelation, 'class' | 'confidence'>>;

export interface SourceSentence {
  readonly firstEduIndex: number;
  readonly range: Range;
  /** On one line and without markup. */
  readonly text: string;
}

export interface SourceParagraph {
  /** At least one. */
  readonly sentences: readonly SourceSentence[];
  /** Lower is higher in the outline. Undefined unless it is a heading. */
  readonly headingRank?: number;
}

export interface OutlineSource {
  readonly paragraphs: Iterable<SourceParagraph>;
  readonly getRelation: (boundary: number) => OutlineRelation | undefined;
}

/** A short line that ends in a word or a number. */
const TITLE_PATTERN = /^.{0,79}[\p{L}\p{N}]$/u;

/** A title without markup, as in plain text, is a heading below all others. */
function createParagraph(sentences: readonly SourceSentence[], { level } = BODY_TEXT_ROLE): SourceParagraph {
  const isTitle = level === 0 && sentences.length === 1 && TITLE_PATTERN.test(sentences[0].text);
  return { sentences, headingRank: isTitle ? Infinity : undefined };
}

/** Paragraphs are quoted on demand, so that a book can be read in time slices. */
export function readAnalysis(analysis: DocumentAnalysis): OutlineSource {
  function* generateParagraphs(): Generator<SourceParagraph> {
    let start = 0;
    for (const [blockIndex, { edus }] of analysis.data.paragraphs.entries()) {
      const starts = edus.flatMap(({ startsSentence }, index) =>
        startsSentence || index === 0 ? index : [],
      );
      const sentences = pairs([...starts, edus.length]).map(([first, next]) => {
        const range = analysis.getSpanRange([start + first, start + next - 1]);
        return { firstEduIndex: start + first, range, text: analysis.quoteRanges([range]) };
      });
      const { role } = analysis.data.blocks[blockIndex];
      yield role?.kind === 'heading'
        ? { sentences, headingRank: role.level }
        : createParagraph(sentences, role);
      start += edus.length;
    }
  }
  return {
    paragraphs: generateParagraphs(),
    getRelation: (boundary) => analysis.getRelationNodes(boundary, boundary).map(toPredictedRelation).at(0),
  };
}

export function indexRelations(relations: readonly OutlineRelation[] = []): OutlineSource['getRelation'] {
  const relationsByBoundary = new Map(relations.map((relation) => [relation.boundary, relation]));
  return (boundary) => relationsByBoundary.get(boundary);
}

/** Tree files mark no sentences, so punctuation gives them. The outline's ranges are taken from `eduRanges`. */
export function readAnnotatedDocument(
  document: AnnotatedDocument,
  eduRanges: readonly Range[] = document.units ?? [],
): OutlineSource {
  const { text, units = [], relations } = document;
  const sentenceRanges = findSentenceRanges(document, units);
  const eduSpans = [
    ...group(units.keys(), (index) => findIndexAtOffset(sentenceRanges, units[index].start)).values(),
  ].map((indexes): EduSpan => [indexes[0], indexes[indexes.length - 1]]);
  const paragraphs: SourceSentence[][] = [];
  for (const [first, last] of eduSpans) {
    const { start } = units[first];
    if (first === 0 || containsParagraphBreak(text.slice(units[first - 1].end, start))) {
      paragraphs.push([]);
    }
    paragraphs[paragraphs.length - 1].push({
      firstEduIndex: first,
      range: { start: eduRanges[first].start, end: eduRanges[last].end },
      text: quoteRanges(text, [{ start, end: units[last].end }]),
    });
  }
  return {
    paragraphs: paragraphs.map((sentences) => createParagraph(sentences)),
    getRelation: indexRelations(relations),
  };
}
