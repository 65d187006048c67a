import { sum } from 'd3-array';
import { resolveLabelClass } from '../discourse/scheme/scheme';
import type { PairSet } from '../discourse/types';
import type { CorpusContent } from './format';
import { type DocumentPair, extractDocumentPairs } from './pairs/document-pairs';
import { hasSentenceContext } from './pairs/excerpts';
import { isNonRelation } from './pdtb/senses';
import { buildForest } from './rst/constituents';
import { traversePreOrder, UNANNOTATED_RELATION } from './rst/nary-tree';
import { findSplitTokenOffsets } from './rst/rs4-writer';
import { getEduSegments, PARAGRAPH_BREAK } from './rst/segments';

const warnIf = (condition: unknown, message: string) => (condition ? [message] : []);

export function getTreeWarnings({ documents }: CorpusContent, { requiresSingleRoot = false } = {}): string[] {
  const forests = documents.map(buildForest);
  const crossingCount = sum(forests, (forest) => forest.crossingCount);
  const hasGaps = forests.some(
    ({ roots }) =>
      (requiresSingleRoot && roots.length > 1) ||
      traversePreOrder(roots).some(({ relation }) => relation === UNANNOTATED_RELATION),
  );
  return [
    ...warnIf(crossingCount, `cannot represent ${crossingCount} relation(s) with crossing spans`),
    ...warnIf(
      hasGaps,
      `cannot represent a partial tree, so unattached units are joined with the relation "${UNANNOTATED_RELATION}"`,
    ),
  ];
}

export function getRs4Warnings(annotations: CorpusContent): string[] {
  const { documents } = annotations;
  const spaceCount = sum(documents, (document) => findSplitTokenOffsets(document).length);
  const unattachedCount = sum(documents, ({ relations = [], signals = [] }) => {
    const boundaries = new Set(relations.map(({ boundary }) => boundary));
    return signals.filter(({ boundary }) => !boundaries.has(boundary)).length;
  });
  const inexactCount = sum(documents, (document) => {
    const spans = new Set(traversePreOrder(buildForest(document).roots).map(({ span }) => span.join()));
    return document.secondaryEdges?.filter(
      ({ source, target }) => !spans.has(source.join()) || !spans.has(target.join()),
    ).length;
  });
  return [
    ...getTreeWarnings(annotations),
    ...warnIf(
      spaceCount,
      `marks signals on whole tokens, so ${spaceCount} space(s) were inserted in the text`,
    ),
    ...warnIf(unattachedCount, `omits ${unattachedCount} signal(s) at a boundary without a relation`),
    ...warnIf(
      inexactCount,
      `links only nodes of the tree, so ${inexactCount} secondary edge(s) go to the enclosing node, or are omitted if there is none`,
    ),
  ];
}

export function getRsdWarnings(annotations: CorpusContent): string[] {
  const hasParagraphs = annotations.documents.some((document) =>
    getEduSegments(document).some(({ separator }) => separator === PARAGRAPH_BREAK),
  );
  return [...getTreeWarnings(annotations), ...warnIf(hasParagraphs, 'cannot represent paragraph breaks')];
}

function getPairWarnings(pairs: readonly DocumentPair[]): string[] {
  const hasTask = (task: PairSet['task']) => pairs.some((pair) => pair.task === task);
  return [
    ...warnIf(hasTask('relations'), 'cannot represent a tree: each relation becomes a pair of head units'),
    ...warnIf(hasTask('senses'), 'cannot represent connective spans: each sense becomes a pair of arguments'),
  ];
}

export function getCsvWarnings(annotations: CorpusContent): string[] {
  const hasContext = annotations.pairSets.some(
    ({ byClass, rows }) => byClass || rows.some(({ pair }) => hasSentenceContext(pair)),
  );
  return [
    ...getPairWarnings(annotations.documents.flatMap(extractDocumentPairs)),
    ...warnIf(hasContext, "cannot represent the pairs' sentences, or the classes of their labels"),
  ];
}

export function getRelsWarnings(
  { documents, pairSets, scheme }: CorpusContent,
  task: PairSet['task'],
): string[] {
  const allPairs = documents.flatMap(extractDocumentPairs);
  const pairs = allPairs.filter((pair) => pair.task === task);
  const unclassifiedRows = pairSets.flatMap((set) => (set.byClass || set.task !== task ? [] : set.rows));
  const hasOtherTask = (items: readonly Pick<PairSet, 'task'>[]) => items.some((item) => item.task !== task);
  const labels = [...new Set([...pairs, ...unclassifiedRows].map(({ label }) => label))];
  const labelsWithoutClass = labels.filter(
    (label) => !resolveLabelClass(label, scheme) && !isNonRelation(label),
  );
  return [
    ...warnIf(
      task === 'relations' && hasOtherTask([...allPairs, ...pairSets]),
      'cannot represent senses and relations in one file: use pdtb-rels for the senses',
    ),
    ...warnIf(task === 'senses' && hasOtherTask(pairSets), 'cannot represent pairs with RST relations'),
    ...getPairWarnings(pairs),
    ...warnIf(
      pairs.some(({ label }) => isNonRelation(label)),
      'cannot represent EntRel or NoRel',
    ),
    ...warnIf(
      [...pairs, ...unclassifiedRows].some(({ nuclearity }) => nuclearity === 'NN'),
      'cannot distinguish NN from NS: both are written as 1<2',
    ),
    ...warnIf(
      unclassifiedRows.some(({ pair }) => pair.leftIsSatellite === undefined),
      'requires a direction, so pairs without one are written as 1<2',
    ),
    ...warnIf(
      labelsWithoutClass.length,
      `has no DISRPT class for these labels, so each is written as its own class: ${labelsWithoutClass.join(', ')}`,
    ),
  ];
}
