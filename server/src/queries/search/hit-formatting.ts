import { escapeFormula, writeSheet } from '../../formats/pairs/sheet';
import type { Hit } from './hits';

export interface HitFormatter {
  readonly header: string;
  readonly formatHit: (hit: Hit) => string;
}

export const POSITION_MARK = '‖';
/** In characters. Few contexts have longer words on average, and those overflow their column. */
const CONCORDANCE_WORD_WIDTH = 7;

/** As in `SN adversative-concession, Comparison.Concession`, with the hit's own layer first. */
export function formatHitLabels({ kind, relation, nuclearity, senses }: Hit): string {
  const relationLabel = [kind === 'secondary' && 'secondary', nuclearity, relation].filter(Boolean).join(' ');
  const senseLabels = senses.map(({ type, sense }) => [type, sense].filter(Boolean).join(' '));
  const labels = kind === 'pdtb' ? [...senseLabels, relationLabel] : [relationLabel, ...senseLabels];
  return labels.filter(Boolean).join(', ');
}

/** With an infinite `contextWordCount`, each hit has three lines, with its whole spans. */
export function createConcordanceFormatter(contextWordCount: number): HitFormatter {
  const width = CONCORDANCE_WORD_WIDTH * contextWordCount;
  const formatLines = (hit: Hit) => {
    const { file, line, column, document, connectives, confidence, source } = hit;
    const description = [
      line === null ? `${file} (${document})` : [file, line, column].join(':'),
      formatHitLabels(hit),
      connectives.map((connective) => `"${connective}"`).join(' '),
      source === 'predicted' ? `(predicted, ${Math.round(100 * (confidence ?? 0))}%)` : '',
    ]
      .filter(Boolean)
      .join('  ');
    return Number.isFinite(width)
      ? [`${hit.before.padStart(width)} ${POSITION_MARK} ${hit.after.padEnd(width)}  ${description}`]
      : [description, `    ${hit.left}`, `  ${POSITION_MARK} ${hit.right}`];
  };
  // A terminal would interpret the control characters of a text.
  const formatHit = (hit: Hit) =>
    formatLines(hit)
      .map((line) => `${line.replace(/\p{Cc}/gu, '\ufffd')}\n`)
      .join('');
  return { header: '', formatHit };
}

export const JSON_FORMATTER: HitFormatter = {
  header: '',
  formatHit: (hit) => `${JSON.stringify(hit)}\n`,
};

const CSV_COLUMNS: Readonly<Record<string, (hit: Hit) => string | number | null>> = {
  file: ({ file }) => file,
  line: ({ line }) => line,
  column: ({ column }) => column,
  document: ({ document }) => document,
  offset: ({ offset }) => offset,
  kind: ({ kind }) => kind,
  source: ({ source }) => source,
  confidence: ({ confidence }) => confidence,
  relation: ({ relation }) => relation,
  nuclearity: ({ nuclearity }) => nuclearity,
  class: (hit) => hit.class,
  type: ({ senses }) => senses.map(({ type }) => type).join('; '),
  sense: ({ senses }) => senses.map(({ sense }) => sense).join('; '),
  connective: ({ connectives }) => connectives.join('; '),
  'connective source': ({ connectiveSource }) => connectiveSource,
  arg2: ({ arg2 }) => arg2,
  left: ({ left }) => left,
  right: ({ right }) => right,
  before: ({ before }) => before,
  after: ({ after }) => after,
};

export const CSV_FORMATTER: HitFormatter = {
  header: writeSheet([Object.keys(CSV_COLUMNS)]),
  formatHit: (hit) =>
    writeSheet([
      Object.values(CSV_COLUMNS).map((getCell) => escapeFormula(String(getCell(hit) ?? ''))),
    ]).replace(/^\ufeff/, ''),
};
