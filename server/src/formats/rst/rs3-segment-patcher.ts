// Splits or merges the <segment> elements of an .rs3 file.
import type { AnnotatedDocument, EduSpan } from '../../discourse/types';
import { removeWhitespace } from '../../text/alignment';
import { escapeXml } from '../xml';
import type { Rs3Graph } from './rs3-graph';
import type { XmlPatch } from './xml-patch';

/** The EDU at `eduIndex` is split in two (`delta` 1), or merged with the next (-1). With 0, no EDU changes. */
export interface SegmentChange {
  readonly eduIndex: number;
  readonly delta: number;
}

export function findSegmentChange(
  { units: before = [] }: AnnotatedDocument,
  { units: after = [] }: AnnotatedDocument,
): SegmentChange {
  return {
    eduIndex: before.findIndex(({ end }, index) => end !== after.at(index)?.end),
    delta: after.length - before.length,
  };
}

/** Returns the EDUs that have the text of `span` after the change. */
export function mapSpan([first, last]: EduSpan, { eduIndex, delta }: SegmentChange): EduSpan {
  return [
    first > eduIndex ? first + delta : first,
    last >= eduIndex ? Math.max(eduIndex, last + delta) : last,
  ];
}

/** Shortens the segment at `eduIndex` to its EDU in `edited`, and returns the XML content of the next segment. */
export function splitSegment(
  patch: XmlPatch,
  { segments }: Rs3Graph,
  eduIndex: number,
  { text, units = [] }: AnnotatedDocument,
): string {
  const element = segments[eduIndex];
  const characterCount = removeWhitespace(text.slice(units[eduIndex].start, units[eduIndex].end)).length;
  const offset = [...element.text.matchAll(/\S/g)][characterCount].index;
  const left = element.text.slice(0, offset);
  const preservesSpaces = segments.some((segment) => segment.text.endsWith(' '));
  patch.replace(patch.getContentRange(element), escapeXml(preservesSpaces ? left : left.trimEnd()));
  return escapeXml(element.text.slice(offset));
}

/** Moves the content of the segment after `eduIndex` into that one. */
export function mergeSegments(
  patch: XmlPatch,
  { xml, segments }: Rs3Graph,
  eduIndex: number,
  { text, units = [] }: AnnotatedDocument,
): void {
  const ranges = segments.slice(eduIndex, eduIndex + 2).map((element) => patch.getContentRange(element));
  const [left, right] = ranges.map(({ start, end }) => xml.slice(start, end));
  const separator = text.slice(units[eduIndex].end, units[eduIndex + 1].start) && ' ';
  patch.replace(ranges[0], left.trimEnd() + separator + right.trimStart());
  patch.remove(segments[eduIndex + 1]);
}
