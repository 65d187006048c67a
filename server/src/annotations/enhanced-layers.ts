// The signals and secondary edges of an analysed document, which its constraints carry as links.
import { range } from 'd3-array';
import type { BlockConstraints } from '../discourse/constraints';
import type { DocumentAnalysis } from '../discourse/document-analysis';
import type { EnhancedLayers } from '../discourse/enhanced-rst';
import { decodeLinks, type PlacedLink, type ResolvedLink } from '../formats/lens/enhanced-layers';
import { isQuoteLink, type LinkedConstraint } from '../formats/lens/links';
import { clipRange, createQuote, locateQuote } from '../formats/lens/quotes';
import { findIndexAtOffset, intersectRanges, type Range } from '../text/range';
import { mapToSourceRange } from '../text/source-map';

export interface ConstrainedAnalysis {
  readonly analysis: DocumentAnalysis;
  readonly constraints: BlockConstraints;
}

export interface AnchoredLink extends ResolvedLink {
  /** The start of the link's line, in the prose of its block. */
  readonly offset: number;
}

/** In text order. Each `range` is in the source text. */
export function listLinks({ analysis, constraints }: ConstrainedAnalysis): AnchoredLink[] {
  const { blocks, paragraphs } = analysis.data;
  let eduCount = 0;
  return blocks.flatMap((block, blockIndex) => {
    const { edus } = paragraphs[blockIndex];
    const firstEduIndex = eduCount;
    eduCount += edus.length;
    return (constraints.get(block) ?? []).flatMap(({ start, links = [] }: LinkedConstraint) =>
      links.map((link) => {
        const quoted = isQuoteLink(link) ? locateQuote(block.text, start, link) : undefined;
        const eduIndex = firstEduIndex + Math.max(0, findIndexAtOffset(edus, start));
        return { link, eduIndex, offset: start, range: quoted && mapToSourceRange(block, quoted) };
      }),
    );
  });
}

/** Ranges are in the source text, and EDU indices are those of `analysis`. */
export function getEnhancedLayers(source: ConstrainedAnalysis): EnhancedLayers {
  return decodeLinks(listLinks(source));
}

/** Returns one quote for each EDU that has prose in `sourceRange`. */
export function quoteSourceRange(analysis: DocumentAnalysis, id: string, sourceRange: Range): PlacedLink[] {
  const first = Math.max(0, analysis.findEduIndex(sourceRange.start));
  return range(first, analysis.findEduIndex(sourceRange.end - 1) + 1).flatMap((eduIndex) => {
    const { block, range: edu } = analysis.locateEdu(eduIndex);
    const offsets = range(edu.start, edu.end).filter((start) =>
      intersectRanges(mapToSourceRange(block, { start, end: start + 1 }), sourceRange),
    );
    if (offsets.length === 0) return [];
    return clipRange(block.text, { start: offsets[0], end: offsets[offsets.length - 1] + 1 }, edu).map(
      (part) => ({
        eduIndex,
        link: createQuote(id, block.text, edu.start, part),
      }),
    );
  });
}
