// The only module that converts prose offsets to source offsets.
import { findIndexAtOffset, findOverlapping, intersectRanges, type Range, shiftRange } from './range';

/** Maps a range of a block's prose to one range of the source text. */
export interface Mapping extends Range {
  /** Relative to `SourceMap.start`. */
  readonly source: Range;
  /** The text to display, if the prose differs from the source. Such a mapping is atomic. */
  readonly displayText?: string;
}

/** Maps a block's prose to the source text. */
export interface SourceMap {
  readonly start: number;
  /** Sorted, and cover all the prose. Absent if the prose is identical to the source from `start` on. */
  readonly mappings?: readonly Mapping[];
}

/** Maps a prose range to a source range, excluding markup at either end. */
export function mapToSourceRange({ start, mappings }: SourceMap, range: Range): Range {
  if (!mappings) return shiftRange(range, start);
  const first = mappings[findIndexAtOffset(mappings, range.start)];
  const last = mappings[findIndexAtOffset(mappings, range.end - 1)];
  return {
    start: start + first.source.start + (first.displayText === undefined ? range.start - first.start : 0),
    end: start + last.source.end - (last.displayText === undefined ? last.end - range.end : 0),
  };
}

/** The source map of a prose `range`, with prose offsets relative to `range.start`. */
export function sliceSourceMap(sourceMap: SourceMap, range: Range): SourceMap {
  const { start } = mapToSourceRange(sourceMap, range);
  const mappings =
    sourceMap.mappings &&
    findOverlapping(sourceMap.mappings, range).map((mapping) => ({
      ...mapping,
      ...shiftRange(mapping, -range.start),
      source: shiftRange(mapping.source, sourceMap.start - start),
    }));
  return { start, mappings };
}

/** The text of a source `range` within one block, without markup. */
export function getDisplayText(sourceText: string, { start, mappings }: SourceMap, range: Range): string {
  if (!mappings) return sourceText.slice(range.start, range.end);
  return mappings
    .map(({ source, displayText }) => {
      const intersection = intersectRanges(range, shiftRange(source, start));
      return intersection ? (displayText ?? sourceText.slice(intersection.start, intersection.end)) : '';
    })
    .join('');
}
