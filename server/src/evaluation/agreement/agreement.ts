import { sum } from 'd3-array';
import type { CorpusContent } from '../../formats/format';
import type { TableReport } from '../result-table';
import { type AlignedDocumentPair, pairDocumentsByText } from './document-pairing';
import { describeComparedTexts, describeUncomparedAnnotations } from './notes';
import {
  compareMatchedPairs,
  convertDocumentToKeyedPairs,
  convertPairSetToKeyedPairs,
  matchKeyedPairs,
  type PairMatch,
} from './pair-agreement';
import { AgreementScores } from './scores';
import { compareConnectives, compareSenses, hasConnectiveLayer, hasSenseLayer } from './sense-agreement';
import { buildAgreementTables } from './tables';
import { compareRstRelations, compareSegmentations, hasEduLayer, hasRelationLayer } from './tree-agreement';

/** Documents are paired separately for each layer, because a corpus may store the layers in different files. */
const LAYERS = [
  { name: 'units', isPresent: hasEduLayer, compare: compareSegmentations },
  { name: 'relations', isPresent: hasRelationLayer, compare: compareRstRelations },
  { name: 'connectives', isPresent: hasConnectiveLayer, compare: compareConnectives },
  { name: 'senses', isPresent: hasSenseLayer, compare: compareSenses },
] as const;
const ORDINALS = ['first', 'second'];

/** One layer of two documents. */
export interface ComparedLayer {
  readonly name: (typeof LAYERS)[number]['name'];
  readonly pair: AlignedDocumentPair;
  readonly compare: (pair: AlignedDocumentPair, scores: AgreementScores) => void;
}

export interface AgreementReport extends TableReport {
  readonly scores: AgreementScores;
  readonly comparedLayers: readonly ComparedLayer[];
  readonly pairMatches: readonly PairMatch[];
}

/** Measures inter-annotator agreement. The report has no tables if the annotations share no text. */
export function measureAgreement(first: CorpusContent, second: CorpusContent): AgreementReport {
  const corpora = [first, second];
  const scores = new AgreementScores();
  const layers = LAYERS.map(({ name, isPresent, compare }) => {
    const documentsBySide = corpora.map(({ documents }) => documents.filter(isPresent));
    const documentPairs = pairDocumentsByText(documentsBySide[0], documentsBySide[1]);
    for (const pair of documentPairs) compare(pair, scores);
    const unpairedBySide = documentsBySide.map((documents, side) => {
      const pairedDocuments = new Set(documentPairs.map((pair) => pair.sides[side].document));
      return new Set(documents.filter((document) => !pairedDocuments.has(document)));
    });
    return { name, compare, documentPairs, unpairedBySide };
  });

  // A pair set has no text to align, so unpaired documents are converted to pairs and compared with its rows.
  const labelLayers = layers.filter(({ name }) => name === 'relations' || name === 'senses');
  const convertedBySide = corpora.map((_, side) => {
    const otherHasPairSets = corpora[1 - side].pairSets.length > 0;
    return new Set(
      otherHasPairSets ? labelLayers.flatMap(({ unpairedBySide }) => [...unpairedBySide[side]]) : [],
    );
  });
  const pairsBySide = corpora.map(({ pairSets }, side) => [
    ...pairSets.flatMap(convertPairSetToKeyedPairs),
    ...[...convertedBySide[side]].flatMap(convertDocumentToKeyedPairs),
  ]);
  const pairMatches = matchKeyedPairs(pairsBySide);
  for (const match of pairMatches) compareMatchedPairs(match, scores);

  const uncomparedNotes = corpora.flatMap(({ documents }, side) =>
    describeUncomparedAnnotations(ORDINALS[side], {
      unpairedLayers: documents
        .filter((document) => !convertedBySide[side].has(document))
        .map((document) => [
          document,
          layers.flatMap(({ name, unpairedBySide }) => (unpairedBySide[side].has(document) ? name : [])),
        ]),
      unannotatedDocuments: documents.filter(
        (document) => !LAYERS.some(({ isPresent }) => isPresent(document)),
      ),
      unmatchedLabelCount: scores.unmatchedLabelCounts[side],
      unmatchedPairCount: pairsBySide[side].length - sum(pairMatches, (match) => match[side].length),
      pairCount: pairsBySide[side].length,
    }),
  );
  return {
    tables: buildAgreementTables(scores),
    notes: [
      ...describeComparedTexts(layers.flatMap(({ documentPairs }) => documentPairs)),
      ...uncomparedNotes,
    ],
    scores,
    comparedLayers: layers.flatMap(({ name, compare, documentPairs }) =>
      documentPairs.map((pair) => ({ name, compare, pair })),
    ),
    pairMatches,
  };
}
