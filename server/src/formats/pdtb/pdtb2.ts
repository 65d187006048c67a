// The 48-column pipe files of PDTB 2, which the PDTB-styled parser of Lin et al. also writes.
import { groups } from 'd3-array';
import type { AnnotatedDocument } from '../../discourse/types';
import { isTokenised } from '../../text/alignment';
import type { Range } from '../../text/range';
import { FormatError } from '../format-error';
import { joinLines } from '../lines';
import { readRows, throwRowError } from '../row-errors';
import { createSourceData } from '../source-records';
import {
  formatPipeRows,
  parsePipeRow,
  parseSpanList,
  type PipeLayout,
  type PipeRow,
  splitPipeLines,
} from './pipe-rows';
import { type QuotedRelation, resolveRelations } from './quoted-relations';
import { splitQuote } from './quoted-spans';
import type { RawTextCandidates } from './raw-text';
import { buildSenseLayers, TYPES_WITH_CONNECTIVE } from './senses';

const LAYOUT = {
  columnCount: 48,
  section: 1,
  fileNumber: 2,
  connective: 3,
  stringPosition: 6,
  connectiveHead: 8,
  arg1: 22,
  arg2: 32,
  senseGroups: [
    { connective: 9, senses: [11, 12] },
    { connective: 10, senses: [13, 14] },
  ],
} as const satisfies PipeLayout & Record<string, unknown>;
/** The span lists of the three attributions and the two supplements. */
const OTHER_SPAN_COLUMNS = [19, 29, 39, 42, 45];
/** Each span list is followed by its Gorn addresses and then by its text. */
const QUOTE_COLUMN_OFFSET = 2;

interface Pdtb2Relation extends QuotedRelation {
  readonly row: PipeRow;
}

export function looksLikePdtb2(content: string): boolean {
  return /^\w+(?:\|[^|\n]*){47}\|?\r?$/m.test(content);
}

/** Returns one document for each section and file number, since the files of a section are often concatenated. */
export function readPdtb2(
  content: string,
  name: string,
  rawTexts: RawTextCandidates,
  onRowError = throwRowError,
): AnnotatedDocument[] {
  const recordsByFile = groups(readRows(splitPipeLines(content), readRow, onRowError), ({ row: { cells } }) =>
    [LAYOUT.section, LAYOUT.fileNumber].map((column) => cells[column].padStart(2, '0')).join(''),
  );
  const createDocument = ([fileId, records]: [string, Pdtb2Relation[]]): AnnotatedDocument => {
    const isOnlyDocument = recordsByFile.length === 1;
    const documentName = isOnlyDocument ? name : `wsj_${fileId}`;
    const candidates = isOnlyDocument ? rawTexts : (rawTexts.findByName?.(documentName) ?? []);
    const { text, isRawText, relations } = resolveRelations(records, candidates, onRowError);
    return {
      name: documentName,
      text,
      tokenised: isTokenised(text),
      ...buildSenseLayers(relations.flatMap(({ entries }) => entries)),
      formatData: createSourceData(
        'pdtb2',
        joinLines(relations.map(({ record }) => record.row.text)),
        isRawText,
      ),
    };
  };
  return readRows(recordsByFile, createDocument, onRowError);
}

function readRow(row: PipeRow): Pdtb2Relation {
  const { number, cells } = row;
  if (cells.length < LAYOUT.columnCount || cells.slice(LAYOUT.columnCount).some(Boolean)) {
    throw new FormatError(`expected ${LAYOUT.columnCount} columns, but found ${cells.length}`, number);
  }
  const [connective, arg1, arg2, ...otherSpans] = [
    LAYOUT.connective,
    LAYOUT.arg1,
    LAYOUT.arg2,
    ...OTHER_SPAN_COLUMNS,
  ].map((column) => splitQuote(parseSpanList(row, column), cells[column + QUOTE_COLUMN_OFFSET]));
  const spans = [connective, arg1, arg2, ...otherSpans].flat();
  return { row, line: number, ...parsePipeRow(row, LAYOUT), spans, connective, arg1, arg2 };
}

/** The columns of Gorn addresses and attributions stay empty. */
export function writePdtb2({ name, text, senses = [] }: AnnotatedDocument): string {
  const [, section = '', fileNumber = ''] = /^wsj_(\d\d)(\d\d)/.exec(name) ?? [];
  const quote = (ranges: readonly Range[]) =>
    ranges.map(({ start, end }) => text.slice(start, end)).join(' ');
  return formatPipeRows(senses, LAYOUT, ({ type, connective, arg1, arg2 }) => ({
    [LAYOUT.section]: section,
    [LAYOUT.fileNumber]: fileNumber,
    [LAYOUT.connective + QUOTE_COLUMN_OFFSET]: quote(connective),
    [LAYOUT.stringPosition]: TYPES_WITH_CONNECTIVE.has(type) ? '' : String(arg2.at(0)?.start ?? ''),
    [LAYOUT.connectiveHead]: type === 'Explicit' ? quote(connective).toLowerCase() : '',
    [LAYOUT.arg1 + QUOTE_COLUMN_OFFSET]: quote(arg1),
    [LAYOUT.arg2 + QUOTE_COLUMN_OFFSET]: quote(arg2),
  }));
}
