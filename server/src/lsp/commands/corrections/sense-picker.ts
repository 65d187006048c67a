import { groups, least, sum } from 'd3-array';
import { getSenseDefinition } from '../../../discourse/glossary';
import { isSenseLabel, UNRELATED_LABEL } from '../../../discourse/labels';
import { type LabelDistribution, rankLabels } from '../../../discourse/ranking';
import { checkSense } from '../../../discourse/scheme/label-check';
import type { PdtbRelation, SenseConstraint, SenseType } from '../../../discourse/types';
import { getOverlapLength, type Range } from '../../../text/range';
import { InputError } from '../../../errors/input-error';
import type { Picker } from '../../client-ui';
import { requireBoundaryAt, type Snapshot } from '../../documents/snapshot';
import type { Correction } from './correction';
import { formatItemProbability, quoteBoundaryContext } from './relation-picker';

/** In characters. A longer selection is not treated as a connective. */
const MAX_CONNECTIVE_LENGTH = 60;
/** The position of the "No connective" item. */
const REJECTION_ITEM_INDEX = 3;

interface SenseTarget {
  readonly boundary: number;
  readonly distribution: LabelDistribution;
  /** The words of the explicit connective. */
  readonly wording: string | undefined;
  readonly current?: PdtbRelation;
}

/** Asks for the sense of the connective at the cursor, of the selection as a new connective, or at the EDU's boundary. */
export function createSensePicker(snapshot: Snapshot, selection: Range): Picker<Correction> {
  const { boundary, distribution, wording, current } = findSenseTarget(snapshot, selection);
  const { scheme } = snapshot.engine.modelInfo;
  const createCorrection = (sense: string | null, type: SenseType): SenseConstraint & Correction => ({
    kind: 'sense',
    boundary,
    type,
    sense,
    wording,
  });
  const type = !wording ? 'Implicit' : current?.type === 'AltLex' ? current.type : 'Explicit';
  const ranked = rankLabels(distribution).filter(({ label }) => isSenseLabel(label) || !wording);
  const items = groups(ranked, ({ label }) => (label === UNRELATED_LABEL ? 'NoRel' : label)).flatMap(
    ([label, members]) => {
      const value = isSenseLabel(label)
        ? createCorrection(label, type)
        : createCorrection(null, label as SenseType);
      if (checkSense(scheme, value)) return [];
      const isCurrent = value.type === current?.type && value.sense === current.sense;
      const probability = sum(members, (member) => member.probability);
      return {
        label,
        description: formatItemProbability(probability, isCurrent),
        detail: getSenseDefinition(value, scheme),
        value,
      };
    },
  );
  if (items.length === 0 && !wording) {
    throw new InputError('the label scheme has no senses without a connective: select the connective first');
  }
  const rejectionItem = {
    label: 'No connective',
    detail: 'These words link no two statements here.',
    value: createCorrection(null, 'NoRel'),
  };
  return {
    title: wording ? `Sense of “${wording}”` : `Sense at ${quoteBoundaryContext(snapshot, boundary)}`,
    items: wording
      ? [...items.slice(0, REJECTION_ITEM_INDEX), rejectionItem, ...items.slice(REJECTION_ITEM_INDEX)]
      : items,
    customInput: scheme?.senses
      ? undefined
      : { name: 'sense', read: (sense) => createCorrection(sense, type) },
  };
}

function findSenseTarget(snapshot: Snapshot, selection: Range): SenseTarget {
  const { analysis } = snapshot;
  const cursorBoundary = requireBoundaryAt(snapshot, selection.start);
  const paddedSelection = [{ start: selection.start - 1, end: selection.end + 1 }];
  const paragraphSenses = analysis.getSenses(...analysis.getParagraphSpan(cursorBoundary));
  const senseAtCursor = paragraphSenses.find(
    ({ sense }) => getOverlapLength(sense.connective, paddedSelection) > 0,
  );
  const selectedText = analysis.quoteRanges([selection]).replace(/^\P{L}+|\P{L}+$/gu, '');
  const isNewConnective =
    !senseAtCursor && selectedText !== '' && selectedText.length <= MAX_CONNECTIVE_LENGTH;
  const existing = isNewConnective
    ? undefined
    : (senseAtCursor ?? paragraphSenses.find(({ eduIndex }) => eduIndex === cursorBoundary));
  if (existing) {
    const { sense, eduIndex, data } = existing;
    const wording = sense.connective.length > 0 ? analysis.quoteRanges(sense.connective) : undefined;
    return { boundary: eduIndex, distribution: data.distribution, wording, current: sense };
  }
  const boundaries =
    isNewConnective && cursorBoundary + 1 < analysis.eduCount
      ? [cursorBoundary, cursorBoundary + 1]
      : [cursorBoundary];
  const targets = boundaries.flatMap((boundary) => {
    const distribution = analysis.getSenseDistribution(boundary);
    return distribution
      ? { boundary, distribution, wording: isNewConnective ? selectedText : undefined }
      : [];
  });
  const nearest = least(targets, ({ boundary }) =>
    Math.abs(analysis.getEduRange(boundary).start - selection.start),
  );
  if (!nearest) {
    throw new InputError(
      'a sense holds between two clauses or sentences, and this boundary separates neither',
    );
  }
  return nearest;
}
