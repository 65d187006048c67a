import { formatEduSpan } from '../../../diagram/model';
import { toPredictedRelation } from '../../../discourse/rst-tree';
import type { EduSpan, RstRelation } from '../../../discourse/types';
import type { Range } from '../../../text/range';
import { InputError } from '../../../errors/input-error';
import type { Picker } from '../../client-ui';
import { requireEduAt, type Snapshot } from '../../documents/snapshot';
import type { Correction } from './correction';
import { findParentRelation, getRelationSpan } from './span-move';

const MAX_QUOTE_LENGTH = 90;

/** Returns the EDU's own span and those of its ancestors, smallest first. */
function listEnclosingSpans(relations: readonly RstRelation[], eduIndex: number): EduSpan[] {
  const ancestors = relations
    .map(getRelationSpan)
    .filter(([first, last]) => first <= eduIndex && eduIndex <= last);
  return [[eduIndex, eduIndex], ...ancestors.sort((a, b) => b[0] - a[0] || a[1] - b[1])];
}

/**
 * Asks for a new attachment of the smallest span that contains `selection` or, if that is empty, of the largest span
 * whose nucleus is the EDU at the cursor.
 */
export function createAttachmentPicker(snapshot: Snapshot, selection: Range): Picker<Correction> {
  const { analysis } = snapshot;
  const relations = analysis.getRelationNodes().map(toPredictedRelation);
  const lastSelected = analysis.findEduIndex(selection.end - 1);
  const enclosing = listEnclosingSpans(relations, requireEduAt(snapshot, selection.start)).filter(
    ([, last]) => last >= lastSelected,
  );
  const isSoleNucleus = (candidate: EduSpan) => {
    const parent = findParentRelation(relations, candidate);
    return parent?.nuclearity === (parent?.boundary === candidate[0] ? 'SN' : 'NS');
  };
  const span =
    enclosing.find((candidate) => selection.end > selection.start || !isSoleNucleus(candidate)) ??
    enclosing[0];
  const [first, last] = span;
  const leftTargets =
    first > 0 ? listEnclosingSpans(relations, first - 1).filter((target) => target[1] < first) : [];
  const rightTargets =
    last + 1 < analysis.eduCount
      ? listEnclosingSpans(relations, last + 1).filter((target) => target[0] > last)
      : [];
  const sibling = (findParentRelation(relations, span)?.boundary === first ? leftTargets : rightTargets).at(
    -1,
  );
  const quoteSpan = (quoted: EduSpan) => {
    const text = analysis.quoteRanges([analysis.getSpanRange(quoted)]);
    const half = MAX_QUOTE_LENGTH / 2;
    return text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, half)} … ${text.slice(-half)}` : text;
  };
  const items = [...leftTargets, ...rightTargets]
    .filter((target) => target !== sibling)
    .map((target) => ({
      label: `${target[0] < first ? '←' : '→'} ${formatEduSpan(target)}`,
      description: quoteSpan(target),
      value: { kind: 'attach', span, to: target } as const,
    }));
  if (items.length === 0) {
    throw new InputError(`there is no other span that ${formatEduSpan(span)} can be attached to`);
  }
  return { title: `Attach ${formatEduSpan(span)} “${quoteSpan(span)}” to`, items };
}
