import type { EnhancedLayers } from '../../../discourse/enhanced-rst';
import type { LabelScheme } from '../../../discourse/scheme/scheme';
import type { PredictedSense, RstLabel, RstRelation } from '../../../discourse/types';
import { InputError } from '../../../errors/input-error';
import type { TreeAction } from '../../../protocol/structure-messages';
import type { Range } from '../../../text/range';

export interface DetectedConnective {
  readonly ranges: readonly Range[];
  readonly isAlternativeLexicalization: boolean;
  /** The start of the EDU at whose boundary the model found it. */
  readonly boundaryOffset: number;
}

/** What the pickers need of a prose document or an annotated file. */
export interface EditableTree {
  readonly eduCount: number;
  readonly layers: EnhancedLayers;
  /** The labels to offer. */
  readonly labels: readonly RstLabel[];
  readonly scheme: LabelScheme | undefined;
  /** The subtypes of each signal type. */
  readonly signalTypes: ReadonlyMap<string, readonly string[]>;
  readonly getEduRange: (eduIndex: number) => Range;
  readonly getRelation: (boundary: number) => RstRelation | undefined;
  readonly quoteRanges: (ranges: readonly Range[]) => string;
  /** Returns the tokens that a signal can consist of. */
  readonly listWords: (eduIndex: number) => Range[];
  /** Returns at least the connectives in the EDU, and those of the boundary at its start. */
  readonly detectConnectives: (eduIndex: number) => Promise<readonly DetectedConnective[]>;
}

export function listConnectives(
  senses: readonly PredictedSense[],
  getEduRange: (eduIndex: number) => Range,
): DetectedConnective[] {
  return senses
    .filter(({ type, connective }) => type !== 'NoRel' && connective.length > 0)
    .map(({ type, connective, boundary }) => ({
      ranges: connective,
      isAlternativeLexicalization: type !== 'Explicit',
      boundaryOffset: getEduRange(boundary).start,
    }));
}

export function requireActionInRange(action: TreeAction, eduCount: number): void {
  if ('boundary' in action && action.boundary === 0) {
    throw new InputError('there is no unit before the first');
  }
  const eduIndexes =
    'span' in action
      ? [...action.span, ...action.to]
      : ['boundary' in action ? action.boundary : action.eduIndex];
  const invalidIndex = eduIndexes.find((index) => !Number.isInteger(index) || index < 0 || index >= eduCount);
  if (invalidIndex !== undefined) {
    throw new InputError(`there is no unit ${invalidIndex + 1}: the text has ${eduCount} unit(s)`);
  }
}
