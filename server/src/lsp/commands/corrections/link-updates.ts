// Translates a correction of signals or of a secondary edge into the links to remove and add at each line.
import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { group, groups } from 'd3-array';
import {
  type AnchoredLink,
  type ConstrainedAnalysis,
  listLinks,
  quoteSourceRange,
} from '../../../annotations/enhanced-layers';
import { formatEduSpan } from '../../../diagram/model';
import type { EdgeCorrection, EnhancedLayers, SignalsCorrection } from '../../../discourse/enhanced-rst';
import { InputError } from '../../../errors/input-error';
import { decodeEdgeSpans, decodeLinks, encodeLinks } from '../../../formats/lens/enhanced-layers';
import type { Link } from '../../../formats/lens/links';

/** The changes to the line at `offset` in the block of `eduIndex`. */
export interface LinkUpdate {
  readonly eduIndex: number;
  readonly offset: number;
  readonly updateLinks: (links: readonly Link[]) => Link[];
}

/** IDs are random, so that lines from another document or git branch do not collide. */
const ID_BYTE_COUNT = 3;

export const isPrimarySignal = (link: Link): boolean => link.kind === 'signal' && link.edgeId === undefined;

export function planSignals(
  source: ConstrainedAnalysis,
  { boundary, signals }: SignalsCorrection,
): LinkUpdate[] {
  if (boundary < 1 || boundary >= source.analysis.eduCount) {
    throw new InputError(`there is no boundary ${boundary}: the text has ${source.analysis.eduCount} units`);
  }
  const links = listLinks(source);
  const removedIds = findSignalIds(links, boundary);
  const previous = decodeLinks(links).signals?.filter((signal) => signal.boundary === boundary) ?? [];
  const added = signals.map((signal) => {
    const original = previous.find(
      ({ type, ranges }) => type === signal.type && isDeepStrictEqual(ranges, signal.ranges),
    );
    return { ...signal, boundary, onNucleus: original?.onNucleus };
  });
  return planReplacement(source, links, removedIds, { signals: added });
}

export function planEdge(source: ConstrainedAnalysis, correction: EdgeCorrection): LinkUpdate[] {
  const { relation, signals } = correction;
  const spans = { source: correction.source, target: correction.target };
  for (const span of Object.values(spans)) {
    if (span[0] > span[1] || span[1] >= source.analysis.eduCount) {
      throw new InputError(
        `there is no span ${formatEduSpan(span)}: the text has ${source.analysis.eduCount} units`,
      );
    }
  }
  if (isDeepStrictEqual(spans.source, spans.target)) {
    throw new InputError('an edge needs two different spans');
  }
  const links = listLinks(source);
  const edgeIds = groups(links, ({ link }) => link.id)
    .filter(([, parts]) => isDeepStrictEqual(decodeEdgeSpans(parts), spans))
    .map(([id]) => id);
  const signalIds = links.flatMap(({ link }) =>
    link.kind === 'signal' && edgeIds.some((id) => id === link.edgeId) ? link.id : [],
  );
  const secondaryEdges = relation === null ? [] : [{ ...spans, relation, signals }];
  return planReplacement(source, links, new Set([...edgeIds, ...signalIds]), { secondaryEdges });
}

function findSignalIds(links: readonly AnchoredLink[], boundary: number): Set<string> {
  return new Set(
    links
      .filter(({ link, eduIndex }) => eduIndex === boundary && isPrimarySignal(link))
      .map(({ link }) => link.id),
  );
}

function planReplacement(
  { analysis }: ConstrainedAnalysis,
  links: readonly AnchoredLink[],
  removedIds: ReadonlySet<string>,
  layers: EnhancedLayers,
): LinkUpdate[] {
  const added = encodeLinks(layers, {
    createId: () => randomBytes(ID_BYTE_COUNT).toString('hex'),
    quoteRange: (id, range) => {
      const quotes = quoteSourceRange(analysis, id, range);
      if (quotes.length > 0) return quotes;
      throw new InputError(`the range ${range.start}–${range.end} of a signal has no prose`);
    },
  }).map((placed) => ({ ...placed, offset: analysis.locateEdu(placed.eduIndex).range.start }));
  const byLine = group(
    [...links.filter(({ link }) => removedIds.has(link.id)), ...added],
    ({ eduIndex, offset }) => `${eduIndex} ${offset}`,
  );
  return Array.from(byLine.values(), (changed) => ({
    eduIndex: changed[0].eduIndex,
    offset: changed[0].offset,
    updateLinks: (existing) =>
      [...existing, ...changed.map(({ link }) => link)].filter(({ id }) => !removedIds.has(id)),
  }));
}
