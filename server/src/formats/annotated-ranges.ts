import { type EnhancedLayers, listAllSignals, mapSignalRanges } from '../discourse/enhanced-rst';
import type { AnnotatedDocument, PdtbRelation } from '../discourse/types';
import type { Range } from '../text/range';

type RangeLayers = Pick<AnnotatedDocument, 'units' | 'senses' | 'connectives'> & EnhancedLayers;

/** Returns the ranges of all EDUs, connectives, arguments and signals. */
export function getAnnotatedRanges(layers: RangeLayers): Range[] {
  const { units = [], senses = [], connectives = [] } = layers;
  return [
    ...units,
    ...connectives,
    ...senses.flatMap(({ connective, arg1, arg2 }) => [...connective, ...arg1, ...arg2]),
    ...listAllSignals(layers).flatMap(({ ranges }) => ranges),
  ];
}

/** Returns a copy of `document` with `mapRange` applied to every annotated range. */
export function mapAnnotatedRanges(
  document: AnnotatedDocument,
  mapRange: (range: Range) => Range,
): AnnotatedDocument {
  return {
    ...document,
    ...mapSignalRanges(document, mapRange),
    units: document.units?.map(mapRange),
    connectives: document.connectives?.map(mapRange),
    senses: document.senses?.map((sense) => mapSenseRanges(sense, mapRange)),
  };
}

export function mapSenseRanges<Sense extends PdtbRelation>(
  sense: Sense,
  mapRange: (range: Range) => Range,
): Sense {
  return {
    ...sense,
    connective: sense.connective.map(mapRange),
    arg1: sense.arg1.map(mapRange),
    arg2: sense.arg2.map(mapRange),
  };
}
