import { group, zip } from 'd3-array';
import { getDisrptClass } from '../../discourse/labels';
import {
  type AnnotatedDocument,
  type Nuclearity,
  type PairSet,
  SENSELESS_TYPES,
  type SenseType,
} from '../../discourse/types';
import { extractDocumentPairs } from '../../formats/pairs/document-pairs';
import { parseSenseType } from '../../formats/pdtb/senses';
import { quoteRanges, type Range } from '../../text/range';
import { type AgreementScores, joinLabels } from './scores';
import { compareSenseLabels } from './sense-agreement';
import { extractLetters } from './text-alignment';
import { compareRstLabels } from './tree-agreement';

/** A labelled argument pair, identified by the letters of its arguments. */
export interface KeyedPair {
  readonly task: PairSet['task'];
  /** A document's pair has a key without its connective and one with it, because formats differ in that. */
  readonly keys: readonly string[];
  readonly documentName: string;
  /** In text order. */
  readonly argumentTexts: readonly string[];
  readonly label: string;
  /** Whether `label` is a DISRPT class and not a label of the corpus. */
  readonly isDisrptClass?: boolean;
  readonly nuclearity?: Nuclearity;
  readonly type?: SenseType;
}

function createPairKey(task: string, argumentTexts: readonly string[]): string {
  return [task, ...argumentTexts.map((text) => extractLetters(text).letters)].join(' ');
}

export function convertPairSetToKeyedPairs({ task, byClass, rows }: PairSet): KeyedPair[] {
  return rows.map(({ document, pair, label, ownLabel, nuclearity, type }) => {
    const argumentTexts = [pair.left, pair.right].map(({ sentence, ranges }) =>
      quoteRanges(sentence, ranges),
    );
    return {
      task,
      keys: [createPairKey(task, argumentTexts)],
      documentName: document,
      argumentTexts,
      label: ownLabel ?? label,
      isDisrptClass: byClass && !ownLabel,
      nuclearity,
      type,
    };
  });
}

export function convertDocumentToKeyedPairs(document: AnnotatedDocument): KeyedPair[] {
  const getText = (ranges: readonly Range[]) =>
    quoteRanges(
      document.text,
      ranges.toSorted((a, b) => a.start - b.start),
    );
  return extractDocumentPairs(document).map(
    ({ task, left, right, connective = [], leftIsSatellite, ...pair }) => {
      const withConnective = leftIsSatellite
        ? [[...left, ...connective], right]
        : [left, [...right, ...connective]];
      const keys = [[left, right], withConnective].map((ranges) => createPairKey(task, ranges.map(getText)));
      const source = { documentName: document.name, argumentTexts: withConnective.map(getText) };
      return { ...pair, ...source, task, keys, type: parseSenseType(pair.type ?? '') };
    },
  );
}

/** By side, the pairs that have the same arguments. */
export type PairMatch = readonly (readonly KeyedPair[])[];

export function matchKeyedPairs(pairsBySide: readonly (readonly KeyedPair[])[]): PairMatch[] {
  const [firstByKey, secondByKey] = pairsBySide.map((pairs, side) => {
    const otherKeys = new Set(pairsBySide[1 - side].flatMap(({ keys }) => keys));
    return group(pairs, ({ keys }) => keys.findLast((key) => otherKeys.has(key)) ?? keys[0]);
  });
  return [...firstByKey].flatMap(([key, firstPairs]) => {
    const secondPairs = secondByKey.get(key);
    if (!secondPairs) return [];
    // All senses with one key form one label. Relations with one key are matched in order.
    return firstPairs[0].task === 'senses'
      ? [[firstPairs, secondPairs]]
      : zip(firstPairs, secondPairs).map((pairs) => pairs.map((pair) => [pair]));
  });
}

export function compareMatchedPairs(pairsBySide: PairMatch, scores: AgreementScores): void {
  const representatives = pairsBySide.map(([pair]) => pair);
  if (representatives.some(({ isDisrptClass }) => isDisrptClass)) {
    const labels = pairsBySide.map((pairs) =>
      joinLabels(pairs.map(({ label }) => getDisrptClass(label) ?? label)),
    );
    scores.addLabels('DISRPT class of pairs', labels);
  } else if (representatives[0].task === 'relations') {
    const labels = representatives.map(({ label, nuclearity }) => ({ relation: label, nuclearity }));
    compareRstLabels(labels, 'of pairs', scores);
  } else {
    const labels = pairsBySide.map((pairs) => {
      const labelAsType = parseSenseType(pairs[0].label);
      if (labelAsType && SENSELESS_TYPES.has(labelAsType)) return { type: labelAsType, senses: [] };
      return { type: pairs[0].type, senses: pairs.map(({ label }) => label) };
    });
    compareSenseLabels(labels, ' of pairs', scores);
  }
}
