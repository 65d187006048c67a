import { groups } from 'd3-array';
import { formatLensLine, LINE_MARKS } from '../formats/lens/line';
import { parseLens } from '../formats/lens/parser';
import { splitNumberedLines } from '../formats/lines';
import type { Annotation } from './annotation';
import { DocumentWords } from './document-words';
import { parseAnnotations } from './lens-file';
import { Realigner } from './realignment';

/** How many later passages a correction is compared with, which keeps the work linear. */
const MAX_LATER_PASSAGES = 50;

/**
 * For a file whose document is gone: turns into plain text each line that satisfies `isContinued`, or whose boundary
 * is annotated again in a later version of its passage.
 */
export function removeSupersededLines(
  content: string,
  isContinued: (annotation: Annotation) => boolean,
): string {
  const annotations = [...parseAnnotations(content).annotations.values()];
  const superseded = new Set(annotations.filter(isContinued));
  const versions = groups(annotations, ({ position }) => position.paragraphs);
  for (const [index, [paragraphs, later]] of versions.entries()) {
    const realigner = new Realigner(new DocumentWords(paragraphs.map(({ text }) => ({ text, start: 0 }))));
    const boundaries = new Set(
      later
        .filter(({ marking }) => marking?.mark !== LINE_MARKS.draft)
        .map(({ position }) => `${position.paragraphIndex} ${position.offset}`),
    );
    for (const annotation of versions
      .slice(Math.max(0, index - MAX_LATER_PASSAGES), index)
      .flatMap(([, earlier]) => earlier)) {
      const { right } = realigner.findEdus(annotation) ?? {};
      if (right && boundaries.has(`${right.blockIndex} ${right.start}`)) superseded.add(annotation);
    }
  }
  const lineNumbers = new Set([...superseded].map(({ lineNumber }) => lineNumber));
  const replacements = new Map(
    parseLens(content)
      .passages.flatMap(({ lines }) => lines)
      .filter(({ number }) => lineNumbers.has(number))
      .map(({ number, omitsSpace, text }) => [
        number,
        formatLensLine({ mark: LINE_MARKS.draft, omitsSpace, text }),
      ]),
  );
  return splitNumberedLines(content)
    .map(({ number, text }) => replacements.get(number) ?? text)
    .join('\n');
}
