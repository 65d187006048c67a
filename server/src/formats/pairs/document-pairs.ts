import { extent, group, groups } from 'd3-array';
import { getDisrptClass, SAME_UNIT } from '../../discourse/labels';
import type { AnnotatedDocument, Nuclearity, PairSet } from '../../discourse/types';
import type { Range } from '../../text/range';
import { buildForest } from '../rst/constituents';
import { traversePreOrder, UNANNOTATED_RELATION } from '../rst/nary-tree';
import type { EnhancedRstLayers } from '../rst/head-layers';

/** A relation or sense as two lists of ranges in its document, in text order. */
export interface DocumentPair {
  readonly task: PairSet['task'];
  readonly left: readonly Range[];
  readonly right: readonly Range[];
  readonly label: string;
  readonly leftIsSatellite: boolean;
  readonly nuclearity?: Nuclearity;
  /** The PDTB relation type. An RST relation has one only if its file marks signals. */
  readonly type?: string;
  readonly connective?: readonly Range[];
}

/** A relation between two head EDUs. The dependent is a satellite, or a nucleus other than the first. */
interface Dependency {
  readonly dependentIndex: number;
  readonly headIndex: number;
  readonly label: string;
  readonly isMultinuclear?: boolean;
  readonly type: string | undefined;
}

export function extractDocumentPairs(document: AnnotatedDocument): DocumentPair[] {
  return [...extractRelationPairs(document), ...extractSensePairs(document)];
}

/**
 * As in DISRPT, a relation links the head EDUs of its spans, each later nucleus depends on the first, and the parts
 * of a same-unit count as one EDU. The pairs are in the order of their dependents.
 */
export function extractRelationPairs(
  document: AnnotatedDocument,
  { secondaryEdges = [], markedHeads }: Partial<EnhancedRstLayers> = {},
): DocumentPair[] {
  const { units = [] } = document;
  const getType = (isMarked: boolean | undefined) => markedHeads && (isMarked ? 'Explicit' : 'Implicit');
  const firstPartIndexes = units.map((_, eduIndex) => eduIndex);
  const dependencies: Dependency[] = [];
  for (const { head, children } of traversePreOrder(buildForest(document).roots)) {
    for (const { head: dependentIndex, relation: label, isNucleus } of children) {
      if (dependentIndex === head || label === UNANNOTATED_RELATION) continue;
      if (isNucleus && getDisrptClass(label) === SAME_UNIT) {
        firstPartIndexes[dependentIndex] = firstPartIndexes[head];
      } else {
        const type = getType(markedHeads?.has(dependentIndex));
        dependencies.push({
          dependentIndex,
          headIndex: firstPartIndexes[head],
          label,
          isMultinuclear: isNucleus,
          type,
        });
      }
    }
  }
  for (const { sourceIndex, targetIndex, relation: label, hasDiscourseMarker } of secondaryEdges) {
    const headIndex = firstPartIndexes[targetIndex];
    if (firstPartIndexes[sourceIndex] === headIndex) continue;
    dependencies.push({ dependentIndex: sourceIndex, headIndex, label, type: getType(hasDiscourseMarker) });
  }
  const partsByFirstIndex = group(units, (_, eduIndex) => firstPartIndexes[eduIndex]);
  // A secondary edge may start at a later part of a same-unit, which then stands alone.
  const getParts = (eduIndex: number) => partsByFirstIndex.get(eduIndex) ?? [units[eduIndex]];
  // DISRPT has one row for two units: that of the first relation between them.
  const dependenciesByPair = groups(
    dependencies.sort((a, b) => a.dependentIndex - b.dependentIndex),
    ({ dependentIndex, headIndex }) => extent([dependentIndex, headIndex]).join(),
  );
  return dependenciesByPair.map(
    ([, [{ dependentIndex, headIndex, isMultinuclear, ...labels }]]): DocumentPair => {
      const leftIsSatellite = dependentIndex < headIndex;
      return {
        task: 'relations',
        left: getParts(Math.min(dependentIndex, headIndex)),
        right: getParts(Math.max(dependentIndex, headIndex)),
        nuclearity: isMultinuclear ? 'NN' : leftIsSatellite ? 'SN' : 'NS',
        leftIsSatellite,
        ...labels,
      };
    },
  );
}

export function extractSensePairs({ text, senses = [] }: AnnotatedDocument): DocumentPair[] {
  const removeBlankRanges = (ranges: readonly Range[]) =>
    ranges.filter(({ start, end }) => text.slice(start, end).trim());
  return senses.flatMap(({ type, sense, connective, ...rest }): DocumentPair | [] => {
    const [arg1, arg2] = [removeBlankRanges(rest.arg1), removeBlankRanges(rest.arg2)];
    if (arg1.length === 0 || arg2.length === 0) return [];
    const isArg2First = arg2[0].start < arg1[0].start;
    const [left, right] = isArg2First ? [arg2, arg1] : [arg1, arg2];
    return {
      task: 'senses',
      left,
      right,
      label: sense ?? type,
      type,
      connective,
      leftIsSatellite: isArg2First,
    };
  });
}
