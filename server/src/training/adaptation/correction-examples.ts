import { group } from 'd3-array';
import { UNRELATED_LABEL } from '../../discourse/labels';
import { IN_SENTENCE } from '../../discourse/rst-tree';
import type { AnnotatedDocument } from '../../discourse/types';
import type { ClassifierStage } from '../../engines/linear/adaptation';
import { type LinearAnalyzer, parseBlockSentences } from '../../engines/linear/analyzer';
import { getConstrainedLabel, getConstrainedReduce } from '../../engines/linear/rst/constraints';
import { DocumentTreeBuilder } from '../../engines/linear/rst/document-tree';
import { parseParagraph, type StructureScorer } from '../../engines/linear/rst/paragraph-parser';
import { createNucleusPair, RELATION_FEATURES } from '../../engines/linear/rst/relation-features';
import { SEGMENTER_FEATURES } from '../../engines/linear/rst/segmenter';
import { TREE_FEATURES } from '../../engines/linear/rst/shift-reduce';
import { linkConnective } from '../../engines/linear/senses/arguments';
import { CONNECTIVE_FEATURES, NOT_A_CONNECTIVE } from '../../engines/linear/senses/connectives';
import {
  EXPLICIT_SENSE_FEATURES,
  NON_EXPLICIT_SENSE_FEATURES,
} from '../../engines/linear/senses/sense-features';
import type { SentenceSense } from '../../engines/linear/senses/sense-parser';
import { createBinaryExample, createDescribedExample, createExample } from '../../ml/trainers/examples';
import { extractCorpusBlocks } from '../../text/plain-text';
import { findIndexAtOffset, shiftRange } from '../../text/range';
import { createEmptyExampleSet, type ExampleSet, type TrainingExample } from './example-set';
import { isFullyAnnotated } from './training-data';

type DecisionRecorder = (
  stage: ClassifierStage,
  isConfirmed: boolean,
  buildExample: () => TrainingExample,
) => void;

/** Analyses `document` under its constraints, as the editor does, and records each decision as an example. */
export function extractCorrectionExamples(document: AnnotatedDocument, analyzer: LinearAnalyzer): ExampleSet {
  const { name, text, tokenised, confirmations: constraints = [] } = document;
  const examples = createEmptyExampleSet(name);
  const recordDecision: DecisionRecorder = (stage, isConfirmed, buildExample) => {
    if (isConfirmed) {
      examples.stages[stage].push({ ...buildExample(), isCorrection: !isFullyAnnotated(document) });
    } else examples.unconfirmed[stage].push(buildExample);
  };
  const scorer = createRecordingScorer(analyzer.structure, recordDecision);
  const blocks = extractCorpusBlocks(text);
  const constraintsByBlock = group(constraints, ({ start }) => findIndexAtOffset(blocks, start));
  const paragraphs = blocks.map((block, blockIndex) => {
    const blockConstraints = (constraintsByBlock.get(blockIndex) ?? [])
      .filter(({ start }) => start < block.start + block.text.length)
      .map((constraint) => ({ ...constraint, ...shiftRange(constraint, -block.start) }));
    const sentences = parseBlockSentences(block, analyzer.syntax, tokenised, blockConstraints);
    return parseParagraph(sentences, scorer, blockConstraints);
  });
  const trees = paragraphs.map(({ tree }) => tree);
  if (trees.length > 0) new DocumentTreeBuilder().build(trees, scorer);
  if (!constraints.some(({ senses }) => senses)) return examples;
  paragraphs
    .flatMap(({ sentences }) => sentences)
    .flatMap((sentence, index, sentences) =>
      analyzer.senses.parse(sentence, index > 0 ? sentences[index - 1] : undefined),
    )
    .forEach((prediction) => recordSense(prediction, recordDecision, examples));
  return examples;
}

function createRecordingScorer(scorer: StructureScorer, recordDecision: DecisionRecorder): StructureScorer {
  return {
    lexicon: scorer.lexicon,
    predictBoundaryProbability(candidate) {
      const probability = scorer.predictBoundaryProbability(candidate);
      recordDecision('units', !!candidate.constraint, () =>
        createBinaryExample(SEGMENTER_FEATURES.full.extract(candidate), probability > 0.5),
      );
      return probability;
    },
    shouldReduce(state) {
      const isReduce = scorer.shouldReduce(state);
      recordDecision('tree', getConstrainedReduce(state) !== undefined, () =>
        createBinaryExample(TREE_FEATURES.extract(state), isReduce),
      );
      return isReduce;
    },
    predict(spanPair) {
      const prediction = scorer.predict(spanPair);
      recordDecision('relations', !!getConstrainedLabel(spanPair), () => ({
        ...createDescribedExample(RELATION_FEATURES, createNucleusPair(spanPair), prediction.label.text),
        choice: spanPair.level === IN_SENTENCE ? undefined : 'betweenUnits',
      }));
      return prediction;
    },
  };
}

function recordSense(
  prediction: SentenceSense,
  recordDecision: DecisionRecorder,
  { connectives, insertions }: ExampleSet,
): void {
  const { argumentPair, connective, rejectedConnective, type, sense, implicitConnective } = prediction;
  const isConfirmed = !!prediction.confirmed;
  const betweenClauses = argumentPair.left.sentence === argumentPair.right.sentence;
  const anchor = (connective ?? rejectedConnective)?.anchor;
  if (anchor) {
    const usage = rejectedConnective ? NOT_A_CONNECTIVE : type === 'Explicit' ? type : 'AltLex';
    recordDecision('connectives', isConfirmed, () =>
      createExample(CONNECTIVE_FEATURES.extract(anchor), usage),
    );
  }
  const link = connective && linkConnective(connective, argumentPair);
  if (link && sense) {
    recordDecision('marked', isConfirmed, () => createDescribedExample(EXPLICIT_SENSE_FEATURES, link, sense));
    if (isConfirmed) connectives.push({ phrase: connective.anchor.phrase.text, usualSense: sense });
  } else if (argumentPair.relation && !rejectedConnective) {
    const label = sense ?? (betweenClauses ? UNRELATED_LABEL : type);
    recordDecision('unmarked', isConfirmed, () => ({
      ...createDescribedExample(NON_EXPLICIT_SENSE_FEATURES, argumentPair, label),
      choice: betweenClauses ? 'betweenClauses' : 'betweenSentences',
    }));
    if (isConfirmed && sense && implicitConnective) {
      insertions.push({ sense, connective: implicitConnective, betweenClauses, isExplicit: false });
    }
  }
}
