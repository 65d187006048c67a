// One line of a .lens file: a mark, text, and after the last `|` the labels of the boundary before that text.
import {
  type BoundaryConstraint,
  NUCLEARITIES,
  type Nuclearity,
  SENSE_TYPES,
  type SenseConstraint,
  SENSELESS_TYPES,
} from '../../discourse/types';
import { FormatError } from '../format-error';
import { collapseWhitespace } from '../lines';
import type { DisputeOption } from './disputes';
import type { Link } from './links';

export const LINE_MARKS = {
  /** The line is exactly one EDU. */
  whole: '=',
  /** An EDU starts here; its end is unconstrained. */
  start: '!',
  /** No EDU starts here. */
  joined: '&',
  /** Nothing on the line is gold. */
  draft: '?',
} as const;
export type LineMark = (typeof LINE_MARKS)[keyof typeof LINE_MARKS];

export type LineLabels = Omit<BoundaryConstraint, 'startsUnit'>;

export interface LensLine extends LineLabels {
  readonly mark: LineMark;
  /** No space separates its text from that of the previous line. Written as `~`. */
  readonly omitsSpace: boolean;
  /** Not empty, and with single spaces. */
  readonly text: string;
  /** The draft labels of a confirmed line. */
  readonly suggested?: LineLabels;
  readonly options?: readonly DisputeOption[];
  readonly links?: readonly Link[];
}

/** Matches a standalone question mark outside quotation marks. */
const DRAFT_SEPARATOR = /(?<=^|[ ;])\?(?= |$)(?=[^"“”]*(?:["“][^"“”]*["”][^"“”]*)*$)/;

/** Throws a `FormatError` without a line number. */
export function parseLensLine(source: string): LensLine {
  const [, mark, tilde, rest] = /^\s*([=!&?])(~?)(?:\s|$)(.*)/s.exec(source) ?? [];
  if (!mark) {
    throw new FormatError(
      /^(?:<{7}|={7}|>{7}|\|{7})/.test(source)
        ? 'unresolved merge conflict marker'
        : 'expected =, !, & or ? and a space before the text',
    );
  }
  const separatorIndex = rest.includes('|') ? rest.lastIndexOf('|') : rest.length;
  const text = collapseWhitespace(rest.slice(0, separatorIndex));
  if (!text) throw new FormatError('the line has no text');
  const [confirmedPart, draftPart = ''] = collapseWhitespace(rest.slice(separatorIndex + 1))
    .normalize()
    .split(DRAFT_SEPARATOR);
  const [labels, suggested] = [confirmedPart, draftPart].map((part) => parseLabels(part.trim()));
  if (mark === LINE_MARKS.joined && hasLabels(labels)) {
    throw new FormatError('a line marked & is not a boundary, so it can have no labels');
  }
  return {
    mark: mark as LineMark,
    omitsSpace: !!tilde,
    text,
    ...labels,
    ...(hasLabels(suggested) && { suggested }),
  };
}

export function hasLabels({ height, label, senses }: LineLabels): boolean {
  return height !== undefined || !!label || !!senses?.length;
}

export function getSuggestions({
  mark,
  height,
  label,
  senses,
  suggested,
}: Omit<LensLine, 'omitsSpace' | 'text'>): LineLabels {
  return mark === LINE_MARKS.draft ? { height, label, senses, ...suggested } : { ...suggested };
}

/** Returns the suggestions for the fields that `confirmedLabels` leaves unset. */
export function omitConfirmedLabels(
  { height, label, senses }: LineLabels,
  confirmedLabels: LineLabels,
): LineLabels {
  return {
    ...(confirmedLabels.height === undefined && { height }),
    ...(!confirmedLabels.label && { label }),
    ...(!confirmedLabels.senses?.length && { senses }),
  };
}

/** Returns the line marked as exactly one EDU, with its draft labels confirmed. A disputed line is unchanged. */
export function confirmLine(line: LensLine): LensLine {
  if (line.options?.length) return line;
  const { suggested = {}, ...confirmedLabels } = line;
  return { ...confirmedLabels, ...omitConfirmedLabels(suggested, confirmedLabels), mark: LINE_MARKS.whole };
}

export function parseLabels(source: string): LineLabels {
  const height = /^\d{1,9}(?=[ ;]|$)/.exec(source)?.[0];
  const items = source.slice(height?.length).split(';').map(collapseWhitespace).filter(Boolean);
  const relations = items.filter((item) => /^(?:NS|SN|NN)(?: |$)/i.test(item));
  if (relations.length > 1) throw new FormatError('a boundary has only one relation');
  const [label] = relations.map((item) => {
    if (item.length === 2) throw new FormatError(`expected a relation after ${item}`);
    if (/["“”]/.test(item)) throw new FormatError('expected ; between the relation and the sense');
    return { nuclearity: item.slice(0, 2).toUpperCase() as Nuclearity, relation: item.slice(3) };
  });
  const senses = items.filter((item) => !relations.includes(item)).map(parseSense);
  return {
    ...(height && { height: Number(height) }),
    ...(relations.length > 0 && { label }),
    ...(senses.length > 0 && { senses }),
  };
}

function parseSense(item: string): SenseConstraint {
  const [, typeName = '', connectiveText, sense] = /^([^ "“]*) ?(?:["“]([^"”]*)["”])? ?(.*)/.exec(item) ?? [];
  const type = SENSE_TYPES.find((candidate) => candidate.toLowerCase() === typeName.toLowerCase());
  if (!type) {
    throw new FormatError(
      `expected ${[...NUCLEARITIES, ...SENSE_TYPES].join(', ')} at "${item}"; if | is part of the text, end the line with another |`,
    );
  }
  if (/["“”]/.test(sense)) throw new FormatError(`expected the connective in quotation marks after ${type}`);
  if (SENSELESS_TYPES.has(type) === !!sense) {
    throw new FormatError(sense ? `${type} has no sense` : `expected a sense after ${type}`);
  }
  if (sense && type !== 'Implicit' && !connectiveText) {
    throw new FormatError(`expected the connective in quotation marks after ${type}`);
  }
  return { type, sense: sense || null, ...(connectiveText && { wording: connectiveText }) };
}

/** Omits the options and links; see `formatLensEntry`. */
export function formatLensLine(line: LensLine): string {
  const { mark, omitsSpace, text, suggested = {} } = line;
  const labels = `${formatLabels(line)} ${hasLabels(suggested) ? `? ${formatLabels(suggested)}` : ''}`.trim();
  const suffix = labels || text.includes('|') ? ` | ${labels}` : '';
  return `${mark}${omitsSpace ? '~' : ''} ${text.toWellFormed()}${suffix}`.trimEnd();
}

export function formatLabels({ height, label, senses = [] }: LineLabels): string {
  const sanitizeLabel = (name: string) =>
    collapseWhitespace(name.replace(/[;|"“”]/g, ' ').replace(/(?<!\S)\?(?!\S)/g, ''));
  const items = [
    ...(label ? [`${label.nuclearity} ${sanitizeLabel(label.relation)}`] : []),
    ...senses.map(({ type, wording, sense }) =>
      [type, wording && `"${sanitizeLabel(wording)}"`, sense && sanitizeLabel(sense)]
        .filter(Boolean)
        .join(' '),
    ),
  ];
  return `${height ?? ''} ${items.join('; ')}`.trim();
}
