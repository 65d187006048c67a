import { FormatError } from '../format-error';
import { endsWithTerminator } from '../tokens';
import type { SheetRow } from './sheet';

export type ColumnRole =
  | 'left'
  | 'right'
  | 'label'
  | 'leftSentence'
  | 'rightSentence'
  | 'sentence'
  | 'document'
  | 'nuclearity'
  | 'task'
  | 'type';
/** The index of the column that has each role. */
export type ColumnIndexes = Partial<Record<ColumnRole, number>>;

const TEXT_COLUMN_PATTERN =
  '(?:text|txt|arg|argument|unit|edu|segment|span|clause|texto|argumento|unidade|segmento|metin|birim|uye)';
const SENTENCE_COLUMN_PATTERN = '(?:(?:single|full)?sentence|sent|s|frase|sentenca|cumle|satz)';
const CONTEXT_COLUMN_PATTERN = `(?:${SENTENCE_COLUMN_PATTERN}|context|contexto|baglam|kontext)`;
const SENSE_COLUMN_PATTERN =
  '(?:pdtb|gold)?sense(?:label)?1?|(?:connhead)?s(?:em)?class(?:1a?)?|sentido|anlam';
const createExactPattern = (names: string) => new RegExp(`^(?:${names})$`);

/** The patterns for one side of the pair. A sentence is the text itself only if no column names an argument. */
function createSidePatterns(suffix: string, prefix: string): { text: RegExp[]; sentence: RegExp[] } {
  const nameSide = (noun: string) => `(?:${noun}(?:${suffix})|(?:${prefix})${noun})`;
  const argument = nameSide(TEXT_COLUMN_PATTERN);
  return {
    text: [
      `${argument}(?:raw)?te?xt`,
      `${argument}|${prefix}`,
      `${nameSide(SENTENCE_COLUMN_PATTERN)}(?:te?xt)?`,
      `${argument}${CONTEXT_COLUMN_PATTERN}`,
    ].map(createExactPattern),
    sentence: [`${argument}${CONTEXT_COLUMN_PATTERN}`, `${nameSide(CONTEXT_COLUMN_PATTERN)}(?:te?xt)?`].map(
      createExactPattern,
    ),
  };
}

const LEFT_PATTERNS = createSidePatterns('1|a|one', 'left|first');
const RIGHT_PATTERNS = createSidePatterns('2|b|two', 'right|second');

/**
 * Column names in English, Portuguese, Turkish and German. Within a role, earlier patterns have priority, and a column
 * takes the first role that it matches. The type column is recognised by its values.
 */
const HEADER_PATTERNS: Readonly<Record<Exclude<ColumnRole, 'type'>, readonly RegExp[]>> = {
  left: LEFT_PATTERNS.text,
  right: RIGHT_PATTERNS.text,
  label: [
    createExactPattern('(?:gold|relation|sense)?label|rotulo|etiqueta|etiket'),
    createExactPattern(
      `(?:rst|discourse|gold)?rel(?:ation)?(?:name)?|relacao|iliski|${SENSE_COLUMN_PATTERN}`,
    ),
    createExactPattern('class|category|tag|classe|categoria|sinif|klasse|kategorie'),
  ],
  leftSentence: LEFT_PATTERNS.sentence,
  rightSentence: RIGHT_PATTERNS.sentence,
  sentence: [createExactPattern(`${CONTEXT_COLUMN_PATTERN}|fullrawtext`)],
  document: [
    createExactPattern(
      '(?:doc|document|file|documento|arquivo|ficheiro|belge|dosya|dokument|datei)(?:id|name)?',
    ),
  ],
  nuclearity: [createExactPattern('nuclearity|nuc|dir|direction|nuclearidade|cekirdeklik|nuklearitat')],
  task: [createExactPattern('task')],
};
const ROLES = Object.keys(HEADER_PATTERNS) as (keyof typeof HEADER_PATTERNS)[];
const CONTEXT_ROLES: readonly ColumnRole[] = ['leftSentence', 'rightSentence', 'sentence'];
const SENSE_HEADER_PATTERN = createExactPattern(SENSE_COLUMN_PATTERN);
const METADATA_HEADER_PATTERN = createExactPattern(
  '(?:short)?title|authors?|speakers?|source|url|licen[cs]e|date|genre|split|description|titulo|autor|baslik|yazar|titel',
);
const MAX_NAME_LENGTH = 40;
const MAX_HEADER_WORDS = 5;
const NUCLEARITY_HEADER_PATTERN = createExactPattern(
  `(?:nucleus|nucleo|nukleus|cekirdek|satellite?|satelite|uydu)${TEXT_COLUMN_PATTERN}?`,
);

function normalizeColumnName(cell: string): string {
  if (cell.length > MAX_NAME_LENGTH) return '';
  return cell
    .normalize('NFD')
    .toLowerCase()
    .replaceAll('ı', 'i')
    .replace(/[\p{M}\s_.#-]/gu, '');
}

/** Returns each role that the row names, with the indexes of the matching columns. */
function matchRoles({ cells }: SheetRow, excludedColumn?: number): [ColumnRole, number[]][] {
  const names = cells.map((cell, column) => (column === excludedColumn ? '' : normalizeColumnName(cell)));
  return ROLES.flatMap((role): [ColumnRole, number[]][] => {
    const pattern = HEADER_PATTERNS[role].find((candidate) => names.some((name) => candidate.test(name)));
    if (!pattern) return [];
    const columns = names.flatMap((name, column) => (pattern.test(name) ? [column] : []));
    for (const column of columns) names[column] = '';
    return [[role, columns]];
  });
}

export function isSenseColumnName(cell: string): boolean {
  return SENSE_HEADER_PATTERN.test(normalizeColumnName(cell));
}

export function isMetadataColumnName(cell: string): boolean {
  return METADATA_HEADER_PATTERN.test(normalizeColumnName(cell));
}

const isProse = (cell: string) => cell.split(' ').length > (endsWithTerminator(cell) ? 1 : MAX_HEADER_WORDS);

/** A header names both texts, or the label. In a row with prose, a word such as "class" is a label value. */
export function isHeaderRow(row: SheetRow): boolean {
  const roles = matchRoles(row).map(([role]) => role);
  return (
    row.cells.filter(Boolean).length >= 3 &&
    ((roles.includes('left') && roles.includes('right')) ||
      (roles.includes('label') && !row.cells.some(isProse)))
  );
}

/** Throws if the text columns are nucleus and satellite, since the text order is then unknown. */
export function validateTextOrder(
  { cells, line }: SheetRow,
  { left, right }: Required<Pick<ColumnIndexes, 'left' | 'right'>>,
): void {
  const columnNames = [left, right].map((column) => cells.at(column) ?? '');
  if (!columnNames.every((name) => NUCLEARITY_HEADER_PATTERN.test(normalizeColumnName(name)))) return;
  throw new FormatError(
    `"${columnNames.join('" and "')}" do not specify the text order: put the texts in text order in the columns text1 and text2, with NS or SN in a nuclearity column`,
    line,
  );
}

export function hasRequiredColumns(row: SheetRow): boolean {
  return (
    matchRoles(row).filter(([role]) => role === 'left' || role === 'right' || role === 'label').length === 3
  );
}

/** `typeColumn` holds PDTB relation types, so it is the label only if it is named `label` and no other column could be. */
export function parseHeaderRow(header: SheetRow, typeColumn: number | undefined): ColumnIndexes {
  const otherRoles = matchRoles(header, typeColumn);
  const areTypesLabels =
    HEADER_PATTERNS.label[0].test(normalizeColumnName(header.cells[typeColumn ?? -1] ?? '')) &&
    !otherRoles.some(([role]) => role === 'label');
  return Object.fromEntries(
    (areTypesLabels ? matchRoles(header) : otherRoles).map(([role, columns]) => {
      if (columns.length === 1 || CONTEXT_ROLES.includes(role)) return [role, columns[0]];
      const names = columns.map((column) => `"${header.cells[column]}"`).join(' and ');
      const description = { left: 'first text', right: 'second text' }[role as string] ?? role;
      throw new FormatError(`both ${names} could be the ${description}: rename all but one`, header.line);
    }),
  );
}
