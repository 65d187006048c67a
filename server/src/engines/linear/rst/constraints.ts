import { isConstrainedBelow } from '../../../discourse/constraints';
import type { RstLabel } from '../../../discourse/types';
import type { SpanPair } from './rst-node';
import type { ParserState } from './shift-reduce';

/** Whether the constraints force a reduce (true) or a shift (false). Undefined if they force neither. */
export function getConstrainedReduce({ middle, next }: ParserState): boolean | undefined {
  return isConstrainedBelow(middle.first.constraint, next.first.constraint);
}

export function getConstrainedLabel({ right }: SpanPair): RstLabel | undefined {
  return right.first.constraint?.label;
}
