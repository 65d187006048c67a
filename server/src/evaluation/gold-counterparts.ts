import type { PdtbRelation } from '../discourse/types';
import { RangeIndex } from '../text/range-index';
import { findGoldCounterparts } from './gold-matching';

/** Returns `findGoldCounterparts` for `gold`, with a lookup time that does not grow with the document. */
export function createCounterpartFinder(
  gold: readonly PdtbRelation[],
): (predicted: PdtbRelation) => PdtbRelation[] {
  const getRanges = ({ connective, arg2 }: PdtbRelation) => [...connective, ...arg2];
  const index = new RangeIndex(gold, getRanges);
  return (predicted) => findGoldCounterparts(predicted, index.findItems(getRanges(predicted)));
}
