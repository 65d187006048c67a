import type { AnnotatedDocument, PdtbRelation } from '../../discourse/types';
import type { ConnectiveLexicon } from '../../engines/linear/connective-lexicon';
import type { LinearStructureScorer } from '../../engines/linear/rst/paragraph-parser';
import { type ConnectiveCandidate, ConnectiveFinder } from '../../engines/linear/senses/connectives';
import { getRangeKey, listArgumentBoundaries } from '../../evaluation/gold-matching';
import { getCoveringRange, shiftRange } from '../../text/range';
import { buildLexicon } from '../lexicon-builder';
import { type ParsedDocument, parseDocumentStructure } from '../parsed-document';
import { extractSenseExamples, findGoldConnectives } from '../sense-examples';
import { extractStructureExamples } from '../structure-examples';
import { createEmptyExampleSet, type ExampleSet } from './example-set';

/** The segmentation, tree and relation examples of a fully annotated document. */
export function extractStructureExampleSet(document: ParsedDocument, lexicon: ConnectiveLexicon): ExampleSet {
  const { units, tree, relations } = extractStructureExamples(document, lexicon);
  const examples = createEmptyExampleSet(document.gold.name);
  Object.assign(examples.stages, { units }, document.gold.relations?.length && { tree, relations });
  return examples;
}

/** Starts an EDU at each sentence and argument boundary. For a corpus without EDUs, when there is no base model. */
export function deriveEdusFromArguments(document: ParsedDocument): ParsedDocument {
  const { gold, blocks } = document;
  if (!gold.senses) return document;
  const sentenceStarts = blocks.flatMap(({ start, sentences }) =>
    sentences.map(([firstToken]) => start + firstToken.start),
  );
  const argumentStarts = listArgumentBoundaries(gold).map(({ offset }) => offset);
  const eduStarts = [...new Set([...sentenceStarts, ...argumentStarts])].sort((a, b) => a - b);
  const units = eduStarts.map((start, index) => ({
    start,
    end: eduStarts.at(index + 1) ?? gold.text.length,
  }));
  return { ...document, gold: { ...gold, units } };
}

/** The connective and sense examples of `document`, on the EDUs and tree that `scorer` predicts. */
export function extractSenseExampleSet(
  document: ParsedDocument,
  lexicon: ConnectiveLexicon,
  scorer: LinearStructureScorer,
): ExampleSet {
  const { gold } = document;
  const structured = parseDocumentStructure(document, scorer);
  const examples = createEmptyExampleSet(gold.name);
  if (gold.senses) {
    const { insertions, ...stages } = extractSenseExamples(structured, lexicon, scorer.relations);
    return { ...examples, insertions, stages: { ...examples.stages, ...stages } };
  }
  const goldKeys = new Set(gold.connectives?.map(getRangeKey));
  const finder = new ConnectiveFinder(lexicon);
  for (const { start, parse } of structured.paragraphs) {
    const getGoldType = ({ tokens }: ConnectiveCandidate) =>
      goldKeys.has(getRangeKey(shiftRange(getCoveringRange(tokens), start))) ? 'Explicit' : undefined;
    for (const sentence of parse.sentences) {
      findGoldConnectives(finder, sentence, getGoldType, examples.stages.connectives);
    }
  }
  return examples;
}

/** The connectives in `documents` and `confirmedPhrases` that `baseLexicon` lacks. */
export function findNewConnectives(
  documents: readonly ParsedDocument[],
  confirmedPhrases: ConnectiveLexicon['phrases'],
  baseLexicon: ConnectiveLexicon,
): ConnectiveLexicon {
  const converted = documents.map((document) => ({
    ...document,
    gold: convertConnectivesToSenses(document.gold),
  }));
  const { phrases, pairs } = buildLexicon(converted, { phrases: confirmedPhrases, pairs: [] });
  const basePhrases = new Set(baseLexicon.phrases.map(({ phrase }) => phrase));
  return {
    phrases: phrases.filter(({ phrase }) => !basePhrases.has(phrase)),
    pairs: pairs.filter(
      (pair) =>
        !baseLexicon.pairs.some(({ first, second }) => first === pair.first && second === pair.second),
    ),
  };
}

/** If only connectives are annotated, represents each as an explicit relation without sense or arguments. */
function convertConnectivesToSenses(gold: AnnotatedDocument): AnnotatedDocument {
  const relations = gold.connectives?.map((range): PdtbRelation => ({
    type: 'Explicit',
    sense: null,
    connective: [range],
    arg1: [],
    arg2: [],
  }));
  return { ...gold, senses: gold.senses ?? relations };
}
