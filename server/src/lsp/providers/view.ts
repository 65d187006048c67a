import { getWriterLabel } from '../../discourse/plain-labels';
import { toPredictedRelation } from '../../discourse/rst-tree';
import { getCoveringRange, intersectRanges, type Range } from '../../text/range';
import { findEduAt, fromLspRange, getEduBoundary, type Snapshot, toLspRange } from '../documents/snapshot';
import type { DocumentView, ViewParams } from '../../protocol/messages';
import {
  type BoundaryLabel,
  CONFIRMED_SUFFIX,
  formatBoundaryLabel,
  getBoundaryLabels,
  getEduSpanInRange,
} from './boundary-labels';
import { isWriterMode } from './writer-mode';

/** The number of label characters that fit above one character of text. */
const LABEL_DENSITY = 1.5;

export const EMPTY_VIEW = { labels: [], connectives: [], nuclei: [], satellites: [] };

/** Returns the decorations of one VS Code editor. */
export function getView(snapshot: Snapshot, params: ViewParams): DocumentView {
  const { document, analysis, engine, settings } = snapshot;
  const { language, engineName, modelName = 'bundled' } = engine.modelInfo;
  const cursorOffset = document.offsetAt(params.cursor);
  const visibleRanges = params.ranges.map((range) => fromLspRange(document, range));
  const eduSpans = getVisibleEduSpans(snapshot, visibleRanges, cursorOffset);
  const connectives = eduSpans
    .flatMap(([from, to]) => analysis.getSenses(from, to + 1))
    .flatMap(({ sense }) => sense.connective);
  const highlights = settings.highlightSpans
    ? getHighlightedSpans(snapshot, cursorOffset, getCoveringRange(visibleRanges))
    : [];
  const convertRange = (range: Range) => toLspRange(document, range);
  return {
    version: document.version,
    status: {
      analysed: true,
      language: language.name,
      model: modelName,
      engine: engineName,
      annotator: settings.annotator || undefined,
      isBlind: settings.blind || undefined,
    },
    labels: eduSpans
      .flatMap(([from, to]) => getBoundaryLabels(snapshot, from, to))
      .map((label) => ({
        position: document.positionAt(label.eduRange.start),
        text: fitLabelText(label, snapshot),
      })),
    connectives: connectives.map(convertRange),
    nuclei: highlights.filter(({ isNucleus }) => isNucleus).map(convertRange),
    satellites: highlights.filter(({ isNucleus }) => !isNucleus).map(convertRange),
  };
}

function getVisibleEduSpans(
  snapshot: Snapshot,
  ranges: readonly Range[],
  cursorOffset: number,
): [number, number][] {
  const { analysis, settings } = snapshot;
  if (settings.labels.scope === 'document') return ranges.map((range) => getEduSpanInRange(snapshot, range));
  const eduIndex = analysis.findEduIndex(cursorOffset);
  return eduIndex < 0 ? [] : [analysis.getParagraphSpan(eduIndex)];
}

/** A label above the text must not overlap the next, so a short EDU omits the sense or, if that is confirmed, the relation. */
function fitLabelText(label: BoundaryLabel, { settings, analysis }: Snapshot): string {
  const { start, end } = label.eduRange;
  const endsLine = /^[^\S\r\n]*(?:[\r\n]|$)/.test(analysis.text.slice(end, end + 4));
  const text = formatBoundaryLabel(label);
  if (settings.labels.position === 'inline' || endsLine || text.length <= LABEL_DENSITY * (end - start)) {
    return text;
  }
  return label.sense?.endsWith(CONFIRMED_SUFFIX) ? label.sense : (label.relation ?? text);
}

function getHighlightedSpans(
  snapshot: Snapshot,
  cursorOffset: number,
  viewport: Range,
): (Range & { isNucleus: boolean })[] {
  const eduIndex = findEduAt(snapshot, cursorOffset);
  if (eduIndex === undefined) return [];
  const { analysis } = snapshot;
  const boundary = getEduBoundary(eduIndex);
  return analysis
    .getRelationNodes(boundary, boundary)
    .filter(({ node }) => !isWriterMode(snapshot) || getWriterLabel(node.label, node.confidence))
    .map(toPredictedRelation)
    .flatMap(({ left, right, nuclearity }) =>
      [left, right].flatMap((span, side) => {
        const visible = intersectRanges(analysis.getSpanRange(span), viewport);
        const isNucleus = nuclearity[side] === 'N';
        return visible ? analysis.getProseRanges(visible).map((range) => ({ ...range, isNucleus })) : [];
      }),
    );
}
