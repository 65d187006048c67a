// Extracts the inputs of the relation and sense classifiers from unlabelled text.
import { greatest } from 'd3-array';
import { SAME_UNIT } from '../../discourse/labels';
import { IN_DOCUMENT, IN_PARAGRAPH, listRelationNodes } from '../../discourse/rst-tree';
import type { LinearAnalyzer } from '../../engines/linear/analyzer';
import type { TokenSpanPair } from '../../engines/linear/pair-features';
import {
  parseParagraph,
  type SentenceTree,
  type StructureScorer,
} from '../../engines/linear/rst/paragraph-parser';
import {
  createContextFreePair,
  createNucleusPair,
  RELATION_FEATURES,
} from '../../engines/linear/rst/relation-features';
import type { SpanPair } from '../../engines/linear/rst/rst-node';
import {
  createGoldArgumentPair,
  listArgumentPairs,
  listCandidateLinks,
} from '../../engines/linear/senses/arguments';
import {
  EXPLICIT_SENSE_FEATURES,
  NON_EXPLICIT_SENSE_FEATURES,
} from '../../engines/linear/senses/sense-features';
import type { Token } from '../../engines/linear/syntax/token';
import type { FeatureSet } from '../../ml/features/feature-set';
import { createDescribedExample } from '../../ml/trainers/examples';
import type { TrainingExample } from '../adaptation/example-set';
import type { InstanceExcerpt, LabelStage } from './pseudo-label';

/** One feature vector of an instance, with its label mask. */
export type FeatureView = Omit<TrainingExample, 'label'>;

export interface UnlabelledInstance extends InstanceExcerpt {
  /** The spans that patterns are matched against. */
  readonly pair: TokenSpanPair;
  /** Prediction uses the first view. Training uses all of them, as it does for gold examples. */
  readonly views: readonly FeatureView[];
  readonly connective?: readonly Token[];
}

export interface InstanceExtractionContext {
  readonly analyzer: LinearAnalyzer;
  readonly scorer: StructureScorer;
  readonly stages: readonly LabelStage[];
  /** Whether the relation classifier was trained on trees, and not only on EDU pairs. */
  readonly hasSpans: boolean;
}

/** An instance before its excerpt is extracted. The excerpt's `at` will be the offset of `anchorToken`. */
type SentenceInstance = Omit<UnlabelledInstance, 'text' | 'at'> & { readonly anchorToken: Token };

export const PARAGRAPH_SEPARATOR = '\n\n';
const MIN_CONNECTIVE_PROBABILITY = 0.5;

export function createFeatureView<Context>(
  features: FeatureSet<Context>,
  context: Context,
  choice?: FeatureView['choice'],
): FeatureView {
  return { ...createDescribedExample(features, context, ''), choice };
}

/** Yields the instances within each sentence and between adjacent sentences. */
export function* extractUnlabelledInstances(
  text: string,
  context: InstanceExtractionContext,
): Generator<UnlabelledInstance> {
  let paragraphStart = 0;
  let previous: { tree: SentenceTree; start: number; paragraphStart: number } | undefined;
  for (const paragraph of text.split(PARAGRAPH_SEPARATOR)) {
    const sentences = context.analyzer.syntax.analyze(paragraph);
    for (const tree of sentences.length > 0 ? parseParagraph(sentences, context.scorer).sentences : []) {
      // A line without final punctuation is treated as a heading.
      if (!tree.sentence.finalPunctuation) {
        previous = undefined;
        continue;
      }
      const { firstToken, lastToken } = tree.sentence.fullSpan;
      const start = paragraphStart + firstToken.start;
      const level = previous?.paragraphStart === paragraphStart ? IN_PARAGRAPH : IN_DOCUMENT;
      const instances = extractSentenceInstances(tree, previous?.tree, level, context);
      for (const { anchorToken, ...instance } of instances) {
        const excerptStart =
          previous && instance.pair.left.sentence !== tree.sentence ? previous.start : start;
        yield {
          ...instance,
          text: text.slice(excerptStart, paragraphStart + lastToken.end),
          at: paragraphStart + anchorToken.start - excerptStart,
        };
      }
      previous = { tree, start, paragraphStart };
    }
    paragraphStart += paragraph.length + PARAGRAPH_SEPARATOR.length;
  }
}

/** Recomputes the instance of a stored excerpt. Returns undefined if the current model finds none at `at`. */
export function restoreUnlabelledInstance(
  { stage, text, at }: InstanceExcerpt,
  context: InstanceExtractionContext,
): UnlabelledInstance | undefined {
  for (const instance of extractUnlabelledInstances(text, { ...context, stages: [stage] })) {
    if (text.length - instance.text.length + instance.at === at) return instance;
  }
  return undefined;
}

function extractSentenceInstances(
  tree: SentenceTree,
  previousTree: SentenceTree | undefined,
  level: number,
  { stages, analyzer, hasSpans }: InstanceExtractionContext,
): SentenceInstance[] {
  const nodes = listRelationNodes(tree.tree).flatMap(({ node }) =>
    node.label.relation === SAME_UNIT ? [] : node,
  );
  const spanPairs = previousTree ? [{ left: previousTree.tree, right: tree.tree, level }, ...nodes] : nodes;
  const needsSenses = stages.some((stage) => stage !== 'relations');
  return [
    ...(stages.includes('relations')
      ? spanPairs.map((spans) => createRelationInstance(spans, hasSpans))
      : []),
    ...(needsSenses ? extractPdtbInstances(tree, previousTree, analyzer) : []),
  ].filter(({ stage }) => stages.includes(stage));
}

function createRelationInstance(spans: SpanPair, hasSpans: boolean): SentenceInstance {
  const pair = createNucleusPair(spans);
  const contextFreeView = createFeatureView(RELATION_FEATURES, createContextFreePair(spans), 'betweenUnits');
  return {
    stage: 'relations',
    anchorToken: spans.right.first.firstToken,
    pair,
    views: hasSpans
      ? [createFeatureView(RELATION_FEATURES, pair, 'betweenUnits'), contextFreeView]
      : [contextFreeView],
  };
}

function extractPdtbInstances(
  tree: SentenceTree,
  previousTree: SentenceTree | undefined,
  { senses }: LinearAnalyzer,
): SentenceInstance[] {
  const argumentPairs = listArgumentPairs(tree, previousTree, senses.relations);
  const explicitInstances = senses
    .findConnectives(tree, MIN_CONNECTIVE_PROBABILITY)
    .flatMap((connective): SentenceInstance | [] => {
      const link = greatest(listCandidateLinks(connective, argumentPairs), (candidate) =>
        senses.getLinkProbability(candidate),
      );
      if (!link) return [];
      const { tokens } = connective.anchor;
      const views = [createFeatureView(EXPLICIT_SENSE_FEATURES, link)];
      return { stage: 'marked', anchorToken: tokens[0], pair: link.argumentPair, connective: tokens, views };
    });
  const nonExplicitInstances = argumentPairs.map((pair): SentenceInstance => {
    const contextFreePair = createGoldArgumentPair(pair, senses.relations);
    const contextFreeView = createFeatureView(NON_EXPLICIT_SENSE_FEATURES, contextFreePair, 'listed');
    const maskName = pair.left.sentence === pair.right.sentence ? 'betweenClauses' : 'betweenSentences';
    const hasConnective = explicitInstances.some((instance) => instance.pair === pair);
    return {
      stage: 'unmarked',
      anchorToken: tree.edus[pair.eduIndex].firstToken,
      pair,
      views: hasConnective
        ? [contextFreeView]
        : [createFeatureView(NON_EXPLICIT_SENSE_FEATURES, pair, maskName), contextFreeView],
    };
  });
  return [...explicitInstances, ...nonExplicitInstances];
}
