import {
  LinearStructureScorer,
  type StructureScorer,
} from '../../../server/src/engines/linear/rst/paragraph-parser';
import { SyntaxAnalyzer } from '../../../server/src/engines/linear/syntax/syntax-analyzer';
import type { TreebankDocument } from '../../../server/src/formats/conllu';
import { portuguese } from '../../../server/src/languages/portuguese';
import { createFolds } from '../../../server/src/ml/folds';
import { GoldStructureOracle } from '../../../server/src/training/gold-oracle';
import {
  type ParsedDocument,
  parseDocument,
  parseDocumentStructure,
} from '../../../server/src/training/parsed-document';
import { extractStructureExamples } from '../../../server/src/training/structure-examples';
import { type CorpusDirectory, TED_TALK_WEIGHT } from '../corpus-directory';
import { mineConnectiveExamples } from '../labelling/example-mining';
import { projectNewsLabels } from '../labelling/projection';
import type { SenseEvidence } from '../labelling/sense-deriver';
import { delexicalizeGum, type EnglishSource } from '../labelling/transfer';
import { trainStructure } from '../trainers/structure';
import { labelPortugueseByRule } from './labels';
import { createPortugueseSenseDeriver, GOLD_TREE_EVIDENCE, loadPortugueseConnectives } from './senses';

export const PORTUGUESE_VARIETIES = ['pt-BR', 'pt-PT'];
/** Maps the GUM relations that have an equivalent in CSTNews. */
const GUM_TO_CSTNEWS_RELATIONS: Readonly<Partial<Record<string, string>>> = {
  'adversative-concession': 'concession',
  'adversative-contrast': 'contrast',
  'attribution-positive': 'attribution',
  'causal-cause': 'non-volitional-cause',
  'causal-result': 'non-volitional-result',
  'context-circumstance': 'circumstance',
  'contingency-condition': 'condition',
  'elaboration-additional': 'elaboration',
  'elaboration-attribute': 'elaboration',
  'explanation-evidence': 'evidence',
  'explanation-justify': 'justify',
  'joint-list': 'list',
  'joint-other': 'list',
  'joint-sequence': 'sequence',
  'mode-means': 'means',
  'purpose-goal': 'purpose',
  'same-unit': 'same-unit',
  'topic-question': 'solutionhood',
  'topic-solutionhood': 'solutionhood',
};

/** One fold of the CSTNews stories is held out for calibration. */
const STORY_FOLD_COUNT = 6;

/** Combines gold documents, rule-labelled documents and delexicalised GUM. */
export function buildPortugueseTrainingSet(
  corpusDirectory: CorpusDirectory,
  syntaxAnalyzer: SyntaxAnalyzer,
  treebanks: readonly TreebankDocument[],
  english: EnglishSource,
) {
  const senseCounts = loadPortugueseConnectives(corpusDirectory);
  const { lexicon } = senseCounts;
  const deriver = createPortugueseSenseDeriver(senseCounts);
  const addDerivedSenses = (
    document: ParsedDocument,
    scorer: StructureScorer,
    evidence: SenseEvidence,
  ): ParsedDocument => {
    const senses = deriver
      .deriveSenses(parseDocumentStructure(document, scorer), scorer, evidence)
      .map(({ sense }) => sense);
    return { ...document, gold: { ...document.gold, senses }, derived: ['senses'] };
  };
  const cstNewsDocuments = corpusDirectory.loadCstNewsTrainingSet().map((document) => ({
    ...parseDocument(document, syntaxAnalyzer),
    story: /_C\d+/.exec(document.name)?.[0],
  }));
  const scorer = new LinearStructureScorer(
    trainStructure(
      cstNewsDocuments.map((document) => extractStructureExamples(document, lexicon)),
      lexicon,
    ),
  );
  const news = PORTUGUESE_VARIETIES.flatMap((variety) =>
    projectNewsLabels(corpusDirectory, variety, english.analyzer),
  );
  const talks = corpusDirectory
    .loadTedTalks(portuguese, senseCounts)
    .map((talk): ParsedDocument => ({ ...parseDocument(talk, syntaxAnalyzer), weight: TED_TALK_WEIGHT }));
  const goldTreeDocuments = cstNewsDocuments.map((document) => ({
    ...addDerivedSenses(document, new GoldStructureOracle(document), GOLD_TREE_EVIDENCE),
    weight: 2,
  }));
  const documents = [
    ...talks,
    ...goldTreeDocuments,
    ...news.map(({ gold, evidence }) =>
      addDerivedSenses(parseDocument(gold, syntaxAnalyzer), scorer, evidence),
    ),
    ...mineConnectiveExamples(
      corpusDirectory.loadParagraphs(portuguese, treebanks),
      lexicon,
      syntaxAnalyzer,
      (document) => labelPortugueseByRule(document, scorer, deriver),
    ).map((document): ParsedDocument => ({ ...document, skewed: true })),
    ...delexicalizeGum(english, {
      sameClauseOrder: true,
      mapRelation: (relation) => GUM_TO_CSTNEWS_RELATIONS[relation],
    }),
  ];
  const reserved = [
    ...talks,
    ...createFolds(goldTreeDocuments, STORY_FOLD_COUNT, ({ story }) => story)[0].heldOut,
  ];
  return { documents, lexicon, reserved };
}
