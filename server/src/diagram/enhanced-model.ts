// Adds eRST signals and secondary edges to a diagram's model.
import { group } from 'd3-array';
import { type EnhancedLayers, isConnectiveSignal, type RstSignal } from '../discourse/enhanced-rst';
import { removeWhitespace } from '../text/alignment';
import { findIndexAtOffset, intersectRanges, type Range } from '../text/range';
import type { DiagramEdge, DiagramModel, SignalDecoration, SignalMark } from './model';

export type QuoteRanges = (ranges: readonly Range[]) => string;

const MAX_LABEL_QUOTE_LENGTH = 16;
const MAX_QUOTE_LENGTH = 60;

const truncate = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

export function formatSignalType({ type, subtype }: Pick<RstSignal, 'type' | 'subtype'>): string {
  return type === subtype ? type : `${type}: ${subtype}`;
}

export function describeSignal(signal: RstSignal, quote: QuoteRanges): string {
  const words = signal.ranges.length > 0 ? ` “${truncate(quote(signal.ranges), MAX_QUOTE_LENGTH)}”` : '';
  return formatSignalType(signal) + words;
}

/** Returns the first connective, and the number of other signals. */
function formatSignalLabel(signals: readonly RstSignal[], quote: QuoteRanges): string {
  const connective = signals.find((signal) => isConnectiveSignal(signal) && signal.ranges.length > 0);
  if (!connective) return `${signals.length} signal${signals.length > 1 ? 's' : ''}`;
  return `“${truncate(quote(connective.ranges), MAX_LABEL_QUOTE_LENGTH)}”${signals.length > 1 ? ` +${signals.length - 1}` : ''}`;
}

/** `eduRanges` are those of `model.units`. The EDU indexes in `layers` are the document's. */
export function addEnhancedLayers(
  model: DiagramModel,
  { signals = [], secondaryEdges = [] }: EnhancedLayers,
  eduRanges: readonly Range[],
  quote: QuoteRanges,
): DiagramModel {
  if (signals.length + secondaryEdges.length === 0) return model;
  const { firstEduIndex } = model;
  const marksByEdu: SignalMark[][] = model.units.map(() => []);
  const countCharacters = (range: Range) => removeWhitespace(quote([range])).length;

  function markRange(range: Range, mark: Pick<SignalMark, 'signalKey' | 'isConnective'>): void {
    const last = findIndexAtOffset(eduRanges, range.end - 1);
    for (let index = Math.max(0, findIndexAtOffset(eduRanges, range.start)); index <= last; index++) {
      const part = intersectRanges(range, eduRanges[index]);
      if (!part) continue;
      const start = countCharacters({ start: eduRanges[index].start, end: part.start });
      marksByEdu[index].push({ ...mark, start, end: start + countCharacters(part) });
    }
  }

  function decorate(ownSignals: readonly RstSignal[], signalKey: string): SignalDecoration {
    if (ownSignals.length === 0) return {};
    for (const signal of ownSignals) {
      for (const range of signal.ranges) {
        markRange(range, { signalKey, isConnective: isConnectiveSignal(signal) });
      }
    }
    const signalTooltip = `Signals: ${ownSignals.map((signal) => describeSignal(signal, quote)).join('; ')}.`;
    return { signalKey, signalLabel: formatSignalLabel(ownSignals, quote), signalTooltip };
  }

  const signalsByBoundary = group(signals, ({ boundary }) => boundary - firstEduIndex);
  const relations = model.relations.map((relation) => ({
    ...relation,
    ...decorate(signalsByBoundary.get(relation.boundary) ?? [], `relation-${relation.boundary}`),
  }));
  const edges = secondaryEdges.map(
    ({ source, target, relation, signals: ownSignals }, index): DiagramEdge => ({
      source,
      target,
      relation,
      ...decorate(ownSignals, `edge-${index}`),
    }),
  );
  const units = model.units.map((unit, index) =>
    marksByEdu[index].length > 0 ? { ...unit, signalMarks: marksByEdu[index] } : unit,
  );
  return { firstEduIndex, units, relations, edges };
}
