import type { AnnotatedDocument, LabelledPair, PairSet } from '../../discourse/types';
import { quoteRanges, type Range } from '../../text/range';
import type { CorpusContent } from '../format';
import { collapseWhitespace } from '../lines';
import { extractDocumentPairs } from './document-pairs';
import { escapeFormula, writeSheet } from './sheet';

const HEADER = ['document', 'text1', 'text2', 'label', 'nuclearity', 'task'];

export function writeCsv({ documents, pairSets }: CorpusContent): string {
  const rows = [...documents.flatMap(createDocumentRows), ...pairSets.flatMap(createPairRows)];
  const hasTypes = pairSets.some((pairSet) => pairSet.rows.some(({ type }) => type));
  const header = hasTypes ? [...HEADER, 'type'] : HEADER;
  const formatRow = (row: readonly string[]) =>
    row.slice(0, header.length).map(collapseWhitespace).map(escapeFormula);
  return writeSheet([header, ...rows.map(formatRow)]);
}

function createDocumentRows(document: AnnotatedDocument): string[][] {
  const { name, text } = document;
  return extractDocumentPairs(document).map(
    ({ task, left, right, label, nuclearity = '', type = '', connective = [], leftIsSatellite }) => {
      // A row has no sentence context, so the connective is included in its argument.
      const argumentRanges = leftIsSatellite
        ? [[...left, ...connective], right]
        : [left, [...right, ...connective]];
      return [
        name,
        ...argumentRanges.map((ranges) => quoteRanges(text, mergeAdjacentRanges(text, ranges))),
        label,
        nuclearity,
        task,
        type,
      ];
    },
  );
}

function createPairRows({ task, rows }: PairSet): string[][] {
  const formatDirection = ({ pair }: LabelledPair) =>
    pair.leftIsSatellite === undefined ? '' : pair.leftIsSatellite ? '1>2' : '1<2';
  return rows.map((row) => [
    row.document,
    ...[row.pair.left, row.pair.right].map(({ sentence, ranges }) => quoteRanges(sentence, ranges)),
    row.ownLabel ?? row.label,
    row.nuclearity ?? formatDirection(row),
    task,
    row.type ?? '',
  ]);
}

/** Merges ranges that have no letter or digit between them. */
function mergeAdjacentRanges(text: string, ranges: readonly Range[]): Range[] {
  const merged: Range[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const previous = merged.at(-1);
    if (!previous || /[\p{L}\p{N}]/u.test(text.slice(previous.end, range.start))) merged.push(range);
    else merged[merged.length - 1] = { start: previous.start, end: Math.max(previous.end, range.end) };
  }
  return merged;
}
