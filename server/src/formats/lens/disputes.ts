// A dispute is a set of option lines with one ID, `> ID KIND "ANNOTATOR": MARK LABELS`, each under the line that it
// would change. A passage is a draft until one annotator's options have been chosen at every dispute.
import { groups } from 'd3-array';
import { FormatError } from '../format-error';
import {
  formatLabels,
  hasLabels,
  type LensLine,
  LINE_MARKS,
  type LineLabels,
  type LineMark,
  parseLabels,
} from './line';
import type { LensPassage, LocatedLensLine } from './parser';
import { parseQuotedString, QUOTED_STRING } from './quoted-string';

export const OPTION_PREFIX = '>';
export const DISPUTE_KINDS = ['unit', 'attachment', 'relation', 'sense', 'signal', 'edge'] as const;
export type DisputeKind = (typeof DISPUTE_KINDS)[number];

/** What one annotator has at one line, besides what the line itself states. */
export interface DisputeOption extends LineLabels {
  /** Unique in the passage. */
  readonly id: number;
  readonly kind: DisputeKind;
  readonly annotator: string;
  readonly mark?: LineMark;
  /** The ID of the signal or secondary edge that only this annotator has. Written as `+ ID`. */
  readonly linkId?: string;
}

export interface LocatedDisputeOption extends DisputeOption {
  /** The 1-based number of the option's own line. */
  readonly number: number;
}

export interface Dispute {
  readonly id: number;
  readonly kind: DisputeKind;
  /** In the order of their first option. */
  readonly annotators: readonly string[];
  /** The text lines with an option of this dispute, in file order. Not empty. */
  readonly lines: readonly LocatedLensLine[];
}

const OPTION_PATTERN = new RegExp(
  String.raw`^\s*>\s*(\d{1,9})\s+(\S+)\s+(${QUOTED_STRING})\s*:\s*(?:([=!&?])(?:\s|$))?(.*)`,
  's',
);

export const isLinkKind = (kind: DisputeKind) => kind === 'signal' || kind === 'edge';

/** Throws a `FormatError` without a line number. */
export function parseOptionLine(source: string): DisputeOption {
  const [, id, kindName, annotator, mark, labelSource] = OPTION_PATTERN.exec(source) ?? [];
  if (!id) throw new FormatError('expected an option such as > 1 relation "name": NS cause');
  const kind = DISPUTE_KINDS.find((candidate) => candidate === kindName.toLowerCase());
  if (!kind) throw new FormatError(`expected ${DISPUTE_KINDS.join(', ')} at "${kindName}"`);
  const header = { id: Number(id), kind, annotator: parseQuotedString(annotator) };
  if (isLinkKind(kind)) {
    const match = /^(?:\+\s*([^\s"]+))?$/.exec(labelSource.trim());
    if (!match || mark) {
      throw new FormatError(`expected + and the ID of the ${kind}, or nothing, after the colon`);
    }
    return { ...header, ...(match[1] && { linkId: match[1] }) };
  }
  const labels = parseLabels(labelSource.trim().normalize());
  if (mark === LINE_MARKS.joined && hasLabels(labels)) {
    throw new FormatError('an option marked & is not a boundary, so it can have no labels');
  }
  return {
    ...header,
    ...(mark && { mark: mark as LineMark }),
    ...labels,
  };
}

export function formatOptionLine(option: DisputeOption): string {
  const { id, kind, annotator, mark, linkId } = option;
  const content = linkId === undefined ? formatLabels(option) : `+ ${linkId}`;
  return [OPTION_PREFIX, String(id), kind, `${JSON.stringify(annotator)}:`, mark, content]
    .filter(Boolean)
    .join(' ');
}

export function describeLinkOption({ kind, linkId }: DisputeOption): string {
  return linkId === undefined ? `no ${kind}` : `${kind} ${linkId}`;
}

export function isDisputed({ options }: Pick<LensLine, 'options'>): boolean {
  return !!options?.length;
}

/** Returns the disputes in the order of their first line. */
export function listDisputes(passages: readonly LensPassage[]): Dispute[] {
  return passages.flatMap(({ lines }) =>
    groups(
      lines.flatMap((line) => line.options?.map((option) => ({ line, option })) ?? []),
      ({ option }) => option.id,
    ).map(([id, entries]) => ({
      id,
      kind: entries[0].option.kind,
      annotators: [...new Set(entries.map(({ option }) => option.annotator))],
      lines: [...new Set(entries.map(({ line }) => line))],
    })),
  );
}

/**
 * Overlays the option of `annotator` on the line, and removes all options of dispute `id`. The option's senses are
 * added to the line's. A line that becomes `&` loses its labels and its other options.
 */
export function chooseOption<Line extends LensLine>(line: Line, id: number, annotator: string): Line {
  const chosen = line.options?.find((option) => option.id === id && option.annotator === annotator);
  const mark = chosen?.mark ?? line.mark;
  const isBoundary = mark !== LINE_MARKS.joined;
  const options = isBoundary ? (line.options ?? []).filter((option) => option.id !== id) : [];
  const senses = isBoundary ? [...(line.senses ?? []), ...(chosen?.senses ?? [])] : [];
  return {
    ...line,
    mark,
    height: isBoundary ? (chosen?.height ?? line.height) : undefined,
    label: isBoundary ? (chosen?.label ?? line.label) : undefined,
    senses: senses.length > 0 ? senses : undefined,
    options: options.length > 0 ? options : undefined,
  };
}
