import { pairs } from 'd3-array';
import { getCoarseRelation, getDisrptClass } from '../../discourse/labels';
import { listRelationNodes } from '../../discourse/rst-tree';
import type { Nuclearity } from '../../discourse/types';
import type { LinearAnalyzer } from '../../engines/linear/analyzer';
import { PairClassifier } from '../../engines/linear/pair-classifier';
import type { TokenSpanPair } from '../../engines/linear/pair-features';
import { segmentSentence } from '../../engines/linear/rst/segmenter';
import { CachingSyntaxAnalyzer } from '../../engines/linear/syntax/syntax-analyzer';
import { ParsedSentence } from '../../engines/linear/token-span';
import { AdaptationTrainer } from '../../training/adaptation/adaptation-trainer';
import type { TrainingData } from '../../training/adaptation/training-data';
import { GoldStructureOracle, UNKNOWN_LABEL } from '../../training/gold-oracle';
import { parseDocument, parseDocumentStructure } from '../../training/parsed-document';
import { selectStructureScorer } from '../../training/self-training/clause-scorer';
import { createGoldOverlapFilter } from '../../training/self-training/gold-overlap';
import type { ExperimentInput } from '../experiment';

/** An instance of Maziero, Hirst and Pardo (2015): two adjacent EDUs of one sentence. */
export interface RelationInstance {
  readonly documentName: string;
  readonly pair: TokenSpanPair;
  /** The DISRPT class, in place of the paper's 16 relation groups. */
  readonly relation: string;
  readonly nuclearity: Nuclearity | undefined;
}

export function selectRstAnnotations({ documents, pairSets }: TrainingData): TrainingData {
  return {
    documents: documents.flatMap(({ name, text, tokenised, units, relations }) =>
      relations?.length ? { name, text, tokenised, units, relations } : [],
    ),
    pairSets: pairSets.filter(({ task }) => task === 'relations'),
  };
}

/** Extracts the gold instances, and the EDU pairs of each unlabelled text with a segmenter trained on the corpus. */
export function extractRelationInstances({ language, bundled, texts, data }: ExperimentInput): {
  goldInstances: RelationInstance[];
  unlabelledPairsByText: TokenSpanPair[][];
} {
  const rstData = selectRstAnnotations(data);
  const syntax = bundled && new CachingSyntaxAnalyzer(language, bundled.syntax);
  const trainer = new AdaptationTrainer({ language, bundled, syntax }, rstData, {
    learner: 'maxent',
    fromScratch: true,
  });
  // Without unlabelled text there is nothing to segment, so no document is trained on.
  const adaptation = trainer.train(() => texts.length > 0);
  const analyzer = trainer.createAnalyzer(adaptation);
  const scorer = selectStructureScorer(analyzer, adaptation);
  const isAbsentFromGold = createGoldOverlapFilter(rstData, analyzer.syntax);
  const listAdjacentEdus = (paragraph: string) =>
    analyzer.syntax
      .analyze(paragraph)
      .flatMap((tokens) =>
        pairs(
          segmentSentence(new ParsedSentence(tokens), (candidate) =>
            scorer.predictBoundaryProbability(candidate),
          ),
        ),
      )
      .map(([left, right]) => ({ left, right }));
  const instances = [...extractFromTrees(rstData, analyzer), ...extractFromPairs(rstData, analyzer)];
  return {
    goldInstances: instances.map((instance) => ({
      ...instance,
      relation: getDisrptClass(instance.relation) ?? getCoarseRelation(instance.relation),
    })),
    unlabelledPairsByText: texts.map((paragraphs) =>
      paragraphs.flatMap(listAdjacentEdus).filter(isAbsentFromGold),
    ),
  };
}

function extractFromTrees({ documents }: TrainingData, { syntax }: LinearAnalyzer): RelationInstance[] {
  return documents.flatMap((document) => {
    const parsedDocument = parseDocument(document, syntax);
    return parseDocumentStructure(parsedDocument, new GoldStructureOracle(parsedDocument))
      .paragraphs.flatMap(({ parse }) => parse.sentences.flatMap(({ tree }) => listRelationNodes(tree)))
      .flatMap(({ node }) => {
        const { relation, nuclearity } = node.label;
        const pair = { left: node.left.last, right: node.right.first };
        return relation === UNKNOWN_LABEL.relation
          ? []
          : { documentName: document.name, pair, relation, nuclearity };
      });
  });
}

function extractFromPairs({ pairSets }: TrainingData, analyzer: LinearAnalyzer): RelationInstance[] {
  const classifier = new PairClassifier(analyzer);
  return pairSets.flatMap(({ rows }) =>
    rows.flatMap(({ document: documentName, pair: goldPair, label: relation, nuclearity }) => {
      const pair = goldPair.sameSentence ? classifier.getNucleusPair(goldPair) : undefined;
      return pair?.tokensBetween === 0 ? { documentName, pair, relation, nuclearity } : [];
    }),
  );
}
