import { least, max } from 'd3-array';
import { type AnnotatedDocument, SENSE_TYPES } from '../../discourse/types';
import { isTokenised } from '../../text/alignment';
import type { Range } from '../../text/range';
import { FormatError } from '../format-error';
import { joinLines } from '../lines';
import { readRows, throwRowError } from '../row-errors';
import { createSourceData } from '../source-records';
import { looksLikePdtb2 } from './pdtb2';
import {
  formatPipeRows,
  formatSpanList,
  parsePipeRow,
  parseSpanList,
  type PipeLayout,
  type PipeRow,
  splitPipeLines,
} from './pipe-rows';
import { getOffsetVariants, type RawTextCandidates } from './raw-text';
import { buildSenseLayers, expandSenseGroups, type MultiSenseRelation } from './senses';

/** The 0-based column indexes of the PDTB Annotator's files. */
const LAYOUT = {
  columnCount: 34,
  connective: 1,
  arg1: 14,
  arg2: 20,
  senseGroups: [
    { connective: 7, senses: [8, 9] },
    { connective: 10, senses: [11, 12] },
  ],
  adjudication: 27,
  offset: 31,
  provenance: 32,
} as const satisfies PipeLayout & Record<string, unknown>;
/** The share of offsets inside a word is higher for the wrong raw text, and lower for Turkish suffixes. */
const MAX_MID_WORD_RATIO = 0.4;
/** If a higher share of the rows ends beyond a raw text, the text is wrong and not the rows. */
const MAX_OUT_OF_RANGE_RATIO = 0.5;
const PIPE_ROW_PATTERN = new RegExp(String.raw`^\s?(?:${SENSE_TYPES.join('|')})\s*(?:\|[^|\n]*){21}`, 'im');

interface ParsedRow extends PipeRow {
  readonly relations: readonly MultiSenseRelation[];
  /** The largest offset of the connective and the arguments. */
  readonly end: number;
}

export function looksLikePdtbPipe(content: string): boolean {
  const hasPipeRow = /^\s*\w+(?:\|[^|\n]*){21}/.test(content) || PIPE_ROW_PATTERN.test(content);
  return hasPipeRow && !looksLikePdtb2(content);
}

/** Reads a pipe file, whose offsets count characters of a raw text. A relation with two senses gives two entries. */
export function readPdtbPipe(
  content: string,
  name: string,
  rawTexts: RawTextCandidates,
  onRowError = throwRowError,
): AnnotatedDocument {
  const rows = readRows(splitPipeLines(content), readRow, onRowError);
  const text = selectRawText(rows, rawTexts, name);
  const validRows = readRows(rows, (row) => requireWithinText(row, text), onRowError);
  const removeBlankRanges = (ranges: readonly Range[]) =>
    ranges.filter(({ start, end }) => text.slice(start, end).trim());
  const relations = validRows
    .flatMap((row) => row.relations)
    .map(({ relation, labels }) => ({
      labels,
      relation: {
        ...relation,
        connective: removeBlankRanges(relation.connective),
        arg1: removeBlankRanges(relation.arg1),
        arg2: removeBlankRanges(relation.arg2),
      },
    }));
  return {
    name,
    text,
    tokenised: isTokenised(text),
    ...buildSenseLayers(relations),
    formatData: createSourceData('pdtb', joinLines(validRows.map((row) => row.text)), true),
  };
}

function readRow(row: PipeRow): ParsedRow {
  if (row.cells[LAYOUT.adjudication] === 'Rejected') return { ...row, relations: [], end: 0 };
  const { type, senseGroups } = parsePipeRow(row, LAYOUT);
  const [connective, arg1, arg2] = [LAYOUT.connective, LAYOUT.arg1, LAYOUT.arg2].map((column) =>
    parseSpanList(row, column).sort((a, b) => a.start - b.start),
  );
  return {
    ...row,
    relations: expandSenseGroups(
      { type, connective: type === 'Implicit' ? [] : connective, arg1, arg2 },
      senseGroups,
    ),
    end: max([...connective, ...arg1, ...arg2], ({ end }) => end) ?? 0,
  };
}

function requireWithinText(row: ParsedRow, text: string): ParsedRow {
  if (row.end <= text.length) return row;
  throw new FormatError(
    `the span that ends at ${row.end} is not a range of the raw text, which has ${text.length} characters`,
    row.number,
  );
}

/** Returns the first candidate that contains every row, or else the one that contains the most. */
function selectRawText(rows: readonly ParsedRow[], rawTexts: RawTextCandidates, name: string): string {
  const content = joinLines(rows.map(({ text }) => text));
  const partialMatches: { text: string; outOfRangeCount: number }[] = [];
  let firstError: FormatError | undefined;
  for (const rawText of rawTexts) {
    try {
      const text = selectTextVariant(rawText, content);
      const outOfRangeRows = rows.filter(({ end }) => end > text.length);
      if (outOfRangeRows.length === 0) return text;
      if (outOfRangeRows.length > MAX_OUT_OF_RANGE_RATIO * rows.length) {
        requireWithinText(outOfRangeRows[0], text);
      }
      partialMatches.push({ text, outOfRangeCount: outOfRangeRows.length });
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      firstError ??= error;
    }
  }
  const bestMatch = least(partialMatches, ({ outOfRangeCount }) => outOfRangeCount);
  if (bestMatch) return bestMatch.text;
  throw (
    firstError ??
    new FormatError(
      `raw text not found: expected ${name}.txt in the same directory, or in a sibling directory such as "raw"`,
    )
  );
}

/** Returns the variant of `rawText` in which the fewest offsets fall inside a word. */
function selectTextVariant(rawText: string, content: string): string {
  const offsets = content.match(/\b\d+(?=\.\.)|(?<=\.\.)\d+/g)?.map(Number) ?? [];
  // Only cased letters count: scripts such as Chinese have no spaces between words.
  const countMidWordOffsets = (text: string) =>
    offsets.filter((offset) => /\p{LC}{2}/u.test(text.slice(offset - 1, offset + 1))).length;
  const text = least(getOffsetVariants(rawText), countMidWordOffsets) ?? rawText;
  if (countMidWordOffsets(text) > MAX_MID_WORD_RATIO * offsets.length) {
    throw new FormatError('raw text mismatch: the offsets fall inside words');
  }
  return text;
}

/** The offsets refer to the unmodified text of the document. */
export function writePdtbPipe({ senses = [] }: AnnotatedDocument): string {
  return formatPipeRows(senses, LAYOUT, ({ connective, arg2 }) => ({
    [LAYOUT.offset]: formatSpanList(connective) || String(arg2.at(0)?.start ?? ''),
    [LAYOUT.provenance]: 'DEFAULT',
  }));
}
