// Gives partial annotations and labelled pairs the layers of a document, so that one search serves all.
import type {
  AnnotatedDocument,
  LabelledPair,
  PairSet,
  PdtbRelation,
  RstRelation,
  SenseConstraint,
} from '../../discourse/types';
import { SENSELESS_TYPES } from '../../discourse/types';
import { parseSenseType } from '../../formats/pdtb/senses';
import { getCoveringRange, type Range, shiftRange } from '../../text/range';

/** Adds the confirmed labels that are in no tree. Their spans reach to the neighbouring confirmed boundaries. */
export function addConfirmedLabels(document: AnnotatedDocument): AnnotatedDocument {
  const { text, confirmations } = document;
  if (!confirmations) return document;
  const constraints = confirmations.filter(({ startsUnit, start }) => startsUnit && start > 0);
  const starts = [0, ...constraints.map(({ start }) => start)];
  const units =
    document.units ?? starts.map((start, index) => ({ start, end: starts.at(index + 1) ?? text.length }));
  const boundaryByStart = new Map(units.map(({ start }, index) => [start, index]));
  const relations = new Map<number, RstRelation>(
    document.relations?.map((relation) => [relation.boundary, relation]),
  );
  const senses = [...(document.senses ?? [])];
  for (const { start, label, senses: confirmedSenses = [] } of constraints) {
    const boundary = boundaryByStart.get(start);
    if (!boundary) continue;
    if (label && !relations.has(boundary)) {
      relations.set(boundary, {
        ...label,
        boundary,
        left: [boundary - 1, boundary - 1],
        right: [boundary, boundary],
      });
    }
    if (document.units) continue;
    senses.push(
      ...confirmedSenses.map((sense) => locateSense(sense, text, units[boundary - 1], units[boundary])),
    );
  }
  return { ...document, units, relations: [...relations.values()], senses };
}

function locateSense(
  { type, sense, wording }: SenseConstraint,
  text: string,
  left: Range,
  right: Range,
): PdtbRelation {
  const parts = sense && wording && type !== 'Implicit' ? wording.split(/\s*…\s*/) : [];
  const connective = parts.flatMap((part) => {
    const pattern = new RegExp(String.raw`(?<!\p{L})${part.replace(/[^\p{L}\p{N}]/gu, '.')}(?!\p{L})`, 'iu');
    for (const { start, end } of [right, left]) {
      const match = pattern.exec(text.slice(start, end));
      if (match) return shiftRange({ start: 0, end: match[0].length }, start + match.index);
    }
    return [];
  });
  const [arg1, arg2] =
    connective.length > 0 && connective[0].start < right.start ? [right, left] : [left, right];
  return {
    type,
    sense,
    connective,
    implicitConnective: type === 'Implicit' ? wording : undefined,
    arg1: [arg1],
    arg2: [arg2],
  };
}

/** The text is the pair's sentences. If the row has no nuclearity or type, the result has a placeholder. */
export function convertPairToDocument(row: LabelledPair, task: PairSet['task']): AnnotatedDocument {
  const { left, right, sameSentence, leftIsSatellite } = row.pair;
  const sharesSentence = sameSentence && left.sentence === right.sentence;
  const text = sharesSentence ? left.sentence : `${left.sentence} ${right.sentence}`;
  const rightRanges = right.ranges.map((range) => shiftRange(range, text.length - right.sentence.length));
  const label = row.ownLabel ?? row.label;
  const base = { name: row.document, text, tokenised: true };
  if (task === 'senses') {
    const type = parseSenseType(label);
    const [arg1, arg2] = leftIsSatellite ? [rightRanges, left.ranges] : [left.ranges, rightRanges];
    const labels =
      type && SENSELESS_TYPES.has(type)
        ? { type, sense: null }
        : { type: row.type ?? 'Implicit', sense: label };
    return { ...base, senses: [{ ...labels, connective: [], arg1, arg2 }] };
  }
  return {
    ...base,
    units: [getCoveringRange(left.ranges), getCoveringRange(rightRanges)],
    relations: [
      { relation: label, nuclearity: row.nuclearity ?? 'NN', boundary: 1, left: [0, 0], right: [1, 1] },
    ],
  };
}
