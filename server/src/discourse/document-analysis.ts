import { maskMarkersAndEmoji } from '../text/masking';
import { extractCorpusBlocks } from '../text/plain-text';
import type { ProseBlock } from '../text/prose-block';
import {
  findIndexAtOffset,
  getCoveringRange,
  intersectRanges,
  quoteRanges,
  type Range,
  shiftRange,
} from '../text/range';
import { getDisplayText, mapToSourceRange } from '../text/source-map';
import type { Analysis, AnalyzedEdu, AnalyzedSense } from './analysis';
import { NO_CONSTRAINTS } from './constraints';
import type { Engine } from './engine';
import type { LabelDistribution } from './ranking';
import { listRelationNodes, type LocatedRelationNode, toPredictedRelation } from './rst-tree';
import type { AnnotatedDocument, EduSpan, FlatAnalysis, PredictedSense } from './types';

export interface LocatedSense {
  /** With offsets in the document. */
  readonly sense: PredictedSense;
  /** The EDU at whose start it is confirmed: that of its boundary, or EDU 0 for a sense inside that EDU. */
  readonly eduIndex: number;
  /** The element of `ParagraphAnalysis.senses` that it was located from. */
  readonly data: AnalyzedSense;
}

/** A view of an `Analysis` by document offsets and EDU indices. A query's cost depends on the size of its result. */
export class DocumentAnalysis {
  readonly eduCount: number;
  /** For each paragraph, `start` is the index of its first EDU. */
  private readonly firstEdus: { start: number }[] = [];

  /**
   * `text` is the source of `data.blocks`. For a preview, `firstBlockIndex` is the index in the document of
   * the first analysed block: block indices are always the document's, and EDU indices the analysis's.
   */
  constructor(
    readonly text: string,
    readonly data: Analysis,
    private readonly firstBlockIndex = 0,
  ) {
    let start = 0;
    for (const { edus } of data.paragraphs) {
      this.firstEdus.push({ start });
      start += edus.length;
    }
    this.eduCount = start;
  }

  /** Returns the EDU's block, and its range in the text of that block. */
  locateEdu(eduIndex: number): { blockIndex: number; block: ProseBlock; range: AnalyzedEdu } {
    const index = findIndexAtOffset(this.firstEdus, eduIndex);
    return {
      blockIndex: this.firstBlockIndex + index,
      block: this.data.blocks[index],
      range: this.data.paragraphs[index].edus[eduIndex - this.firstEdus[index].start],
    };
  }

  getEduRange(eduIndex: number): Range {
    const { block, range } = this.locateEdu(eduIndex);
    return mapToSourceRange(block, range);
  }

  /** `to` is inclusive. */
  getEduRanges(from = 0, to = this.eduCount - 1): Range[] {
    return Array.from({ length: to - from + 1 }, (_, index) => this.getEduRange(from + index));
  }

  /** Returns the range of the EDU's first `wordCount` whitespace-separated words, without list markers and emoji. */
  getLeadingWordsRange(eduIndex: number, wordCount: number): Range {
    const { block, range } = this.locateEdu(eduIndex);
    const eduText = maskMarkersAndEmoji(block).slice(range.start, range.end);
    const match = new RegExp(String.raw`\S+(?:\s+\S+){0,${wordCount - 1}}`).exec(eduText);
    const words = match && shiftRange({ start: 0, end: match[0].length }, range.start + match.index);
    return mapToSourceRange(block, words ?? range);
  }

  getSpanRange([first, last]: EduSpan): Range {
    return { start: this.getEduRange(first).start, end: this.getEduRange(last).end };
  }

  /** Returns the index of the last EDU that starts at or before `offset`, or -1. */
  findEduIndex(offset: number): number {
    const { blocks, paragraphs } = this.data;
    const index = findIndexAtOffset(blocks, offset);
    if (index < 0) return -1;
    return (
      this.firstEdus[index].start +
      paragraphs[index].edus.findLastIndex((edu) => mapToSourceRange(blocks[index], edu).start <= offset)
    );
  }

  /** Returns the part of each paragraph in `range`, without the code, tables and comments between paragraphs. */
  getProseRanges(range: Range): Range[] {
    return this.splitByParagraph(range).map(({ part }) => part);
  }

  /** Returns the text of `ranges` on one line and without markup, with an ellipsis for each gap. */
  quoteRanges(ranges: readonly Range[]): string {
    const slice = (start = 0, end = this.text.length) =>
      this.splitByParagraph({ start, end })
        .map(({ block, part }) => getDisplayText(this.text, block, part))
        .join(' ');
    return quoteRanges({ slice }, ranges);
  }

  /** Returns the span of the paragraph that contains the EDU. */
  getParagraphSpan(eduIndex: number): [number, number] {
    const index = findIndexAtOffset(this.firstEdus, eduIndex);
    const { start } = this.firstEdus[index];
    return [start, start + this.data.paragraphs[index].edus.length - 1];
  }

  /** Returns the tree nodes at the boundaries `from` to `to`, inclusive. */
  getRelationNodes(from = 0, to = this.eduCount): LocatedRelationNode[] {
    return this.data.tree ? listRelationNodes(this.data.tree, from, to) : [];
  }

  /** Returns the senses at the boundaries `from` to `to`, inclusive. */
  getSenses(from = 0, to = this.eduCount): LocatedSense[] {
    const senses: LocatedSense[] = [];
    // EDU 0 has no boundary at its start, so a sense inside it belongs to boundary 1.
    const first = Math.max(0, findIndexAtOffset(this.firstEdus, from <= 1 ? 0 : from));
    const last = findIndexAtOffset(this.firstEdus, to);
    for (let index = first; index <= last; index++) {
      for (const data of this.data.paragraphs[index].senses) {
        const eduIndex = this.firstEdus[index].start + data.eduIndex;
        const boundary = Math.max(1, eduIndex);
        if (boundary < from || boundary > to || boundary >= this.eduCount) continue;
        senses.push({ sense: this.toPredictedSense(data, index, boundary), eduIndex, data });
      }
    }
    return senses;
  }

  /** Returns undefined if `boundary` is not between two possible arguments of a sense. */
  getSenseDistribution(boundary: number): LabelDistribution | undefined {
    const index = findIndexAtOffset(this.firstEdus, boundary);
    return this.data.paragraphs[index].senseCandidates.find(
      ({ eduIndex }) => this.firstEdus[index].start + eduIndex === boundary,
    )?.distribution;
  }

  flatten(): FlatAnalysis {
    return {
      units: this.getEduRanges(),
      relations: this.getRelationNodes().map(toPredictedRelation),
      senses: this.getSenses().map(({ sense }) => sense),
    };
  }

  private toPredictedSense(data: AnalyzedSense, paragraphIndex: number, boundary: number): PredictedSense {
    const { type, sense, implicitConnective, confidence, isConfirmed, previousBlockArgument } = data;
    const mapRanges = (field: 'connective' | 'arg1' | 'arg2') => {
      const block = this.data.blocks[paragraphIndex - +(field === previousBlockArgument)];
      return data[field].map((range) => mapToSourceRange(block, range));
    };
    return {
      boundary,
      type,
      sense,
      connective: mapRanges('connective'),
      ...(implicitConnective && { implicitConnective }),
      arg1: mapRanges('arg1'),
      arg2: mapRanges('arg2'),
      confidence,
      ...(isConfirmed && { confirmed: true }),
    };
  }

  private splitByParagraph(range: Range): { block: ProseBlock; part: Range }[] {
    const { blocks, paragraphs } = this.data;
    const first = Math.max(0, findIndexAtOffset(blocks, range.start));
    return blocks.slice(first, findIndexAtOffset(blocks, range.end - 1) + 1).flatMap((block, index) => {
      const part = intersectRanges(
        range,
        mapToSourceRange(block, getCoveringRange(paragraphs[first + index].edus)),
      );
      return part ? { block, part } : [];
    });
  }
}

/** Analyses a corpus document's text, without constraints. */
export async function analyzeCorpusDocument(
  engine: Engine,
  { text, tokenised }: Pick<AnnotatedDocument, 'text' | 'tokenised'>,
  signal: AbortSignal,
): Promise<FlatAnalysis> {
  const analysis = await engine.analyze(extractCorpusBlocks(text, tokenised), NO_CONSTRAINTS, signal, {
    tokenised,
  });
  return new DocumentAnalysis(text, analysis).flatten();
}
