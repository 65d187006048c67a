import { group } from 'd3-array';
import { isDisputed } from '../formats/lens/disputes';
import { LINE_MARKS } from '../formats/lens/line';
import type { ProseBlock } from '../text/prose-block';
import type { AttachedAnnotation } from './lens-file';

/** Whether all text of `blocks` is in confirmed EDUs, with a height and a relation at each boundary. */
export function coversDocument(
  attached: readonly AttachedAnnotation[],
  blocks: readonly ProseBlock[],
): boolean {
  const byBlock = group(attached, ({ right }) => right.blockIndex);
  const isConfirmed = ({ marking }: AttachedAnnotation, index: number) =>
    !isDisputed(marking) &&
    (marking.mark === LINE_MARKS.joined ||
      (marking.mark === LINE_MARKS.whole &&
        (index === 0 || (marking.height !== undefined && !!marking.label))));
  const isCovered = ({ text }: ProseBlock, blockIndex: number) => {
    const ranges = (byBlock.get(blockIndex) ?? []).map(({ right }) => right);
    return [{ end: 0 }, ...ranges].every(
      ({ end }, index) => !text.slice(end, ranges.at(index)?.start).trim(),
    );
  };
  return attached.length > 0 && attached.every(isConfirmed) && blocks.every(isCovered);
}
