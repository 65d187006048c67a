// Heights say little to a reader, so an option is shown with the two spans that it relates.
import type { RstLabel } from '../../discourse/types';
import { chooseOption } from '../../formats/lens/disputes';
import { decodeHeights } from '../../formats/lens/heights';
import { LINE_MARKS } from '../../formats/lens/line';
import type { LensPassage, LocatedLensLine } from '../../formats/lens/parser';

/** The indices in `lines` of a span's first line, and of the line after it. */
export type LineSpan = readonly [start: number, end: number];

export interface OptionSpans extends RstLabel {
  readonly lines: readonly LocatedLensLine[];
  readonly left: LineSpan;
  readonly right: LineSpan;
}

/** By the number of a text line, the relation at its start if every dispute were settled for `annotator`. */
export function findOptionSpans({ lines }: LensPassage, annotator: string): Map<number, OptionSpans> {
  const eduLines = lines
    .map((line, index) => ({
      ...(line.options ?? []).reduce((settled, { id }) => chooseOption(settled, id, annotator), line),
      index,
    }))
    .filter(({ mark }) => mark !== LINE_MARKS.joined);
  const relations = decodeHeights(
    eduLines.map(({ height, label }) => ({
      startsUnit: true,
      height: height ?? Infinity,
      label: height === undefined ? undefined : label,
    })),
  );
  const getLineIndex = (eduIndex: number) => eduLines.at(eduIndex)?.index ?? lines.length;
  return new Map(
    relations.map(({ boundary, left, right, nuclearity, relation }) => [
      eduLines[boundary].number,
      {
        lines,
        nuclearity,
        relation,
        left: [getLineIndex(left[0]), getLineIndex(boundary)],
        right: [getLineIndex(boundary), getLineIndex(right[1] + 1)],
      },
    ]),
  );
}
