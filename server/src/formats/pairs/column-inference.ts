import { max, mean, range } from 'd3-array';
import { type Nuclearity, SENSELESS_TYPES, type SenseType } from '../../discourse/types';
import { FormatError } from '../format-error';
import { parseSenseType } from '../pdtb/senses';
import { areMostlySenseNames } from './sense-names';
import type { SheetRow } from './sheet';
import { type ColumnIndexes, isMetadataColumnName, parseHeaderRow } from './sheet-header';

export type ResolvedColumns = ColumnIndexes & Required<Pick<ColumnIndexes, 'left' | 'right' | 'label'>>;

const MAX_TYPE_LENGTH = 20;

interface PairDirection {
  readonly nuclearity?: Nuclearity;
  readonly leftIsSatellite: boolean;
}

/** DISRPT's arrows point at the nucleus, and do not distinguish `NS` from `NN`. */
const DIRECTIONS = new Map<string, PairDirection>([
  ['NS', { nuclearity: 'NS', leftIsSatellite: false }],
  ['SN', { nuclearity: 'SN', leftIsSatellite: true }],
  ['NN', { nuclearity: 'NN', leftIsSatellite: false }],
  ['1<2', { leftIsSatellite: false }],
  ['1>2', { leftIsSatellite: true }],
]);

/** Also reads `n-s` and `Nucleus-Satellite`. */
export function parseDirection(cell: string): PairDirection | undefined {
  return DIRECTIONS.get(
    cell
      .toUpperCase()
      .replace(/UCLEUS|ATELLITE|[\s/_-]/g, '')
      .replace(/^MULTINUC(?:LEAR)?$/, 'NN'),
  );
}

/** Ignores case, accents, character width and punctuation. */
export function parseTypeCell(cell: string): SenseType | undefined {
  return cell.length > MAX_TYPE_LENGTH
    ? undefined
    : parseSenseType(cell.normalize('NFKD').replace(/\P{L}/gu, ''));
}

export const countCellWords = (cell: string) => cell.split(' ').length;

interface ColumnProfile {
  readonly column: number;
  readonly cells: readonly string[];
  readonly meanWordCount: number;
  readonly distinctCount: number;
}

const HEADER_HINT = 'add a header row that names the columns text1, text2 and label';

/** Scripts that are written without spaces, so that a text counts as one word. */
const UNSPACED_SCRIPT_PATTERN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const MIN_MEAN_TEXT_WORDS = 1.5;
/** The rest may be typing errors. */
const MIN_TYPE_FRACTION = 0.7;

function profileColumns(rows: readonly SheetRow[]): ColumnProfile[] {
  return range(max(rows, ({ cells }) => cells.length) ?? 0).map((column) => {
    const cells = rows.map((row) => row.cells[column]).filter(Boolean);
    return {
      column,
      cells,
      meanWordCount: mean(cells, countCellWords) ?? 0,
      distinctCount: new Set(cells).size,
    };
  });
}

/** `EntRel` and `NoRel` also stand among senses, so a type column must have a type that takes a sense. */
function isTypeColumn({ cells }: ColumnProfile): boolean {
  const types = cells.flatMap((cell) => parseTypeCell(cell) ?? []);
  return types.length >= MIN_TYPE_FRACTION * cells.length && types.some((type) => !SENSELESS_TYPES.has(type));
}

function isTextColumn({ cells, meanWordCount }: ColumnProfile): boolean {
  return meanWordCount >= MIN_MEAN_TEXT_WORDS || cells.some((cell) => UNSPACED_SCRIPT_PATTERN.test(cell));
}

/** Infers the columns that `header` does not name: texts are long, and labels are short and repeated. */
export function inferColumns(header: SheetRow | undefined, rows: readonly SheetRow[]): ResolvedColumns {
  const createAmbiguityError = (message: string) =>
    new FormatError(`${message}: ${HEADER_HINT}`, rows[0].line);
  const profiles = profileColumns(rows);
  const type = profiles.find(isTypeColumn)?.column;
  const namedColumns = header ? parseHeaderRow(header, type) : {};
  // A sentence column is context only beside named texts.
  if (namedColumns.left === undefined || namedColumns.right === undefined) {
    namedColumns.leftSentence = namedColumns.rightSentence = namedColumns.sentence = undefined;
  }
  const assignedColumns = new Set([...Object.values(namedColumns), type]);
  let unassigned = profiles.filter(
    ({ column }) => !assignedColumns.has(column) && !isMetadataColumnName(header?.cells.at(column) ?? ''),
  );
  const directionProfile = unassigned.find(({ cells }) => cells.length > 0 && cells.every(parseDirection));
  unassigned = unassigned.filter(
    (profile) => profile !== directionProfile && profile.cells.some((cell) => /\p{L}/u.test(cell)),
  );
  unassigned.sort((a, b) => b.meanWordCount - a.meanWordCount || b.distinctCount - a.distinctCount);

  const missingTextCount = [namedColumns.left, namedColumns.right].filter(
    (column) => column === undefined,
  ).length;
  const textProfiles = unassigned.splice(0, missingTextCount);
  if (textProfiles.filter(isTextColumn).length < missingTextCount) {
    throw createAmbiguityError('expected two text columns');
  }
  const [shortest, nextCandidate] = [textProfiles.at(-1), unassigned.at(0)];
  if (
    shortest &&
    nextCandidate &&
    nextCandidate.meanWordCount > 0.7 * shortest.meanWordCount &&
    nextCandidate.distinctCount > 0.7 * shortest.distinctCount
  ) {
    throw createAmbiguityError(
      `columns ${formatColumnNumbers([...textProfiles, nextCandidate])} could all be texts`,
    );
  }
  const textColumns = textProfiles.map(({ column }) => column).sort((a, b) => a - b);

  const isIdentifierColumn = ({ cells }: ColumnProfile) =>
    cells.every((cell) => /\d$|^\d|\.(?:txt|md|rs3)$/.test(cell));
  const senseProfiles =
    type === undefined ? [] : unassigned.filter(({ cells }) => areMostlySenseNames(cells));
  const candidates = senseProfiles.length > 0 ? senseProfiles : unassigned;
  const labelProfiles =
    candidates.length > 1 ? candidates.filter((profile) => !isIdentifierColumn(profile)) : candidates;
  if (namedColumns.label === undefined && labelProfiles.length !== 1) {
    throw createAmbiguityError(
      labelProfiles.length === 0
        ? `no label column was found${type === undefined ? '' : `, since column ${type + 1} holds PDTB relation types`}`
        : `columns ${formatColumnNumbers(labelProfiles)} could each be the label`,
    );
  }
  const hasNoNamedColumn = Object.values<number | undefined>(namedColumns).every(
    (column) => column === undefined,
  );
  return {
    document: hasNoNamedColumn
      ? unassigned.find((profile) => profile !== labelProfiles[0] && profile.distinctCount < rows.length)
          ?.column
      : undefined,
    nuclearity: directionProfile?.column,
    type: type === namedColumns.label ? undefined : type,
    ...namedColumns,
    left: namedColumns.left ?? textColumns[0],
    right: namedColumns.right ?? textColumns[textColumns.length - 1],
    label: namedColumns.label ?? labelProfiles[0].column,
  };
}

function formatColumnNumbers(profiles: readonly ColumnProfile[]): string {
  const numbers = profiles.map(({ column }) => column + 1).sort((a, b) => a - b);
  return new Intl.ListFormat('en-GB').format(numbers.map(String));
}
