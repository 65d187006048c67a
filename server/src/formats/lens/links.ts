// A signal or secondary edge is a set of link lines with one ID, `+ ID KIND …`. Each stands under the text line that it
// refers to, so that it follows that line through edits.
import type { LocatedConstraint } from '../../discourse/types';
import { FormatError } from '../format-error';
import { parseQuotedString, QUOTED_STRING } from './quoted-string';

export const LINK_PREFIX = '+';

/** On the line at the boundary of its primary relation or, with `edgeId`, on the line of that edge. */
export interface SignalLink {
  readonly kind: 'signal';
  readonly id: string;
  readonly type: string;
  readonly subtype: string;
  readonly status?: string;
  readonly onNucleus?: boolean;
  readonly edgeId?: string;
}

/** One range of a signal. `words` match only between word boundaries, and `letters` anywhere. */
export interface QuoteLink {
  readonly kind: 'words' | 'letters';
  readonly id: string;
  readonly text: string;
  /** 1-based, counted from the start of the line. */
  readonly occurrence: number;
}

/** On the first line of the edge's source span. */
export interface EdgeLink {
  readonly kind: 'edge';
  readonly id: string;
  readonly relation: string;
}

const ENDPOINT_KINDS = ['source-end', 'target', 'target-end'] as const;

/** On the last line of an edge's source span, and on the first and last of its target span. */
export interface EndpointLink {
  readonly kind: (typeof ENDPOINT_KINDS)[number];
  readonly id: string;
}

export type Link = SignalLink | QuoteLink | EdgeLink | EndpointLink;

/** Engines ignore `links`. */
export interface LinkedConstraint extends LocatedConstraint {
  readonly links?: readonly Link[];
}

export const isQuoteLink = (link: Link): link is QuoteLink =>
  link.kind === 'words' || link.kind === 'letters';

const TOKEN_PATTERN = new RegExp(String.raw`${QUOTED_STRING}|\S+`, 'g');
const LINK_USAGES = [
  'signal TYPE SUBTYPE [status STATUS] [edge ID] [nucleus]',
  'words "TEXT" [OCCURRENCE]',
  'letters "TEXT" [OCCURRENCE]',
  'edge RELATION',
  ...ENDPOINT_KINDS,
];

/** Throws a `FormatError` without a line number. */
export function parseLinkLine(source: string): Link {
  const [id = '', kind = '', ...values] = (source.trimStart().slice(1).match(TOKEN_PATTERN) ?? []).map(
    (token) => (token.startsWith('"') ? parseQuotedString(token) : token),
  );
  const link = createLink(id, kind, values);
  if (link) return link;
  const usage = LINK_USAGES.find((candidate) => candidate.split(' ')[0] === kind);
  const kinds = LINK_USAGES.map((candidate) => candidate.split(' ')[0]).join(', ');
  throw new FormatError(usage ? `expected + ID ${usage}` : `expected + ID and one of ${kinds}`);
}

function createLink(id: string, kind: string, values: string[]): Link | undefined {
  if (kind === 'signal') return createSignalLink(id, values);
  if (kind === 'edge') return values.length === 1 ? { kind, id, relation: values[0] } : undefined;
  if (kind === 'words' || kind === 'letters') {
    const [text = '', occurrence = '1', ...rest] = values;
    const isValid = text.trim() && /^[1-9]\d{0,8}$/.test(occurrence) && rest.length === 0;
    return isValid ? { kind, id, text, occurrence: Number(occurrence) } : undefined;
  }
  const endpointKind = ENDPOINT_KINDS.find((candidate) => candidate === kind);
  return endpointKind && values.length === 0 ? { kind: endpointKind, id } : undefined;
}

function createSignalLink(id: string, values: string[]): SignalLink | undefined {
  if (values.length < 2) return undefined;
  const [type, subtype, ...attributes] = values;
  let link: SignalLink = { kind: 'signal', id, type, subtype };
  while (attributes.length > 0) {
    const name = attributes.shift();
    if (name === 'nucleus') link = { ...link, onNucleus: true };
    else if (name === 'status' && attributes.length > 0) link = { ...link, status: attributes.shift() };
    else if (name === 'edge' && attributes.length > 0) link = { ...link, edgeId: attributes.shift() };
    else return undefined;
  }
  return link;
}

export function formatLinkLine(link: Link): string {
  return [LINK_PREFIX, formatName(link.id), link.kind, ...formatValues(link)].join(' ');
}

const formatName = (name: string) => (/^[\p{L}\p{N}_.-]+$/u.test(name) ? name : JSON.stringify(name));

function formatValues(link: Link): string[] {
  if (isQuoteLink(link)) {
    return [JSON.stringify(link.text), ...(link.occurrence > 1 ? [String(link.occurrence)] : [])];
  }
  if (link.kind === 'edge') return [formatName(link.relation)];
  if (link.kind !== 'signal') return [];
  const { type, subtype, status, edgeId, onNucleus } = link;
  return [
    type,
    subtype,
    ...(status === undefined ? [] : ['status', status]),
    ...(edgeId === undefined ? [] : ['edge', edgeId]),
    ...(onNucleus ? ['nucleus'] : []),
  ].map(formatName);
}
