import { getDisrptClass } from '../../../server/src/discourse/labels';
import { SyntaxAnalyzer } from '../../../server/src/engines/linear/syntax/syntax-analyzer';
import { parseTag } from '../../../server/src/engines/linear/syntax/token';
import type { Vocabulary } from '../../../server/src/engines/linear/syntax/vocabulary';
import type { TreebankDocument } from '../../../server/src/formats/conllu';
import { turkish } from '../../../server/src/languages/turkish';
import { createTerm } from '../../../server/src/ml/features/term';
import { type ParsedDocument, parseDocument } from '../../../server/src/training/parsed-document';
import type { JackknifedSyntax } from '../build-syntax';
import { type CorpusDirectory, TED_TALK_WEIGHT } from '../corpus-directory';
import { mineConnectiveExamples } from '../labelling/example-mining';
import { projectNewsLabels } from '../labelling/projection';
import { SenseDeriver } from '../labelling/sense-deriver';
import { delexicalizeGum, type EnglishSource } from '../labelling/transfer';
import { extractGoldSentences } from '../trainers/gold-sentences';
import { getSenseFromVerbForm, loadTurkishConnectives } from './connectives';
import { labelTurkishByRule } from './labels';

/** Combines two gold TED talks, rule-labelled documents and delexicalised GUM. */
export function buildTurkishTrainingSet(
  corpusDirectory: CorpusDirectory,
  syntax: JackknifedSyntax,
  { treebanks, textOnlyTreebanks }: Record<'treebanks' | 'textOnlyTreebanks', readonly TreebankDocument[]>,
  english: EnglishSource,
) {
  const syntaxAnalyzer = new SyntaxAnalyzer(turkish, syntax.model);
  const senseCounts = loadTurkishConnectives(corpusDirectory);
  const deriver = new SenseDeriver(senseCounts, getSenseFromVerbForm);
  const treebankDocuments = treebanks.map((treebank) =>
    labelTurkishByRule(toGoldParsedDocument(treebank, syntaxAnalyzer.vocabulary), deriver),
  );
  const news = projectNewsLabels(corpusDirectory, 'tr', english.analyzer).map((article) => {
    const document = parseDocument(article.gold, syntaxAnalyzer);
    return { ...document, gold: labelTurkishByRule(document, deriver, article) };
  });
  const talks = corpusDirectory
    .loadTedTalks(turkish, senseCounts)
    .map((talk): ParsedDocument => ({ ...parseDocument(talk, syntaxAnalyzer), weight: TED_TALK_WEIGHT }));
  const documents = [
    ...talks,
    ...[...treebankDocuments.map(syntax.parse), ...news].map((document): ParsedDocument => ({
      ...document,
      derived: ['structure', 'senses'],
    })),
    ...mineConnectiveExamples(
      corpusDirectory.loadParagraphs(turkish, textOnlyTreebanks),
      senseCounts.lexicon,
      syntaxAnalyzer,
      (document) => labelTurkishByRule(document, deriver),
    ),
    ...delexicalizeGum(english, { sameClauseOrder: false, mapRelation: getDisrptClass }),
  ];
  return { documents, lexicon: senseCounts.lexicon, reserved: talks };
}

/** Converts a treebank chunk to a parsed document with its gold tags and dependencies. */
function toGoldParsedDocument(treebank: TreebankDocument, vocabulary: Vocabulary): ParsedDocument {
  const sentences = extractGoldSentences(treebank, vocabulary).map(({ tokens, tags, heads, deprels }) =>
    tokens.map((token, index) => {
      token.index = index;
      token.tag = parseTag(tags[index]);
      token.head = tokens[heads[index]];
      token.deprel = createTerm(deprels[index]);
      return token;
    }),
  );
  return { gold: { name: treebank.name ?? '', text: treebank.text }, blocks: [{ start: 0, sentences }] };
}
