// Blind annotation. The model's decisions are removed from the `Analysis` itself, so no provider can reveal them.
import type { Analysis, ParagraphAnalysis } from './analysis';
import type { Engine } from './engine';
import { getJoinedLevel, planReordering } from './height-order';
import type { LabelDistribution } from './ranking';
import {
  createRstTree,
  IN_DOCUMENT,
  IN_PARAGRAPH,
  IN_SENTENCE,
  listRelationNodes,
  RST_LEAF,
  type RstBranch,
  type RstTree,
} from './rst-tree';
import type { RstLabel } from './types';

/** The relation of a node that the user has not labelled. It is never stored. */
export const HIDDEN_RELATION = '(unlabelled)';
const HIDDEN_LABEL: RstLabel = { nuclearity: 'NN', relation: HIDDEN_RELATION };

export const isHiddenLabel = ({ relation }: Pick<RstLabel, 'relation'>) => relation === HIDDEN_RELATION;

/** Keeps the EDUs of `engine` and whatever the user confirmed. Labels, senses, probabilities and the tree are dropped. */
export function createBlindEngine(engine: Engine): Engine {
  return {
    modelInfo: { ...engine.modelInfo, layersWithoutGold: [] },
    analyze: async (...parameters) => hidePredictions(await engine.analyze(...parameters)),
    classifyPairs: () => Promise.reject(new Error('a blind engine classifies no pairs')),
    explain: () => Promise.resolve({ cues: [], sensePaths: [] }),
    dispose: () => engine.dispose(),
  };
}

function hidePredictions({ blocks, paragraphs, tree }: Analysis): Analysis {
  return {
    blocks,
    paragraphs: paragraphs.map(hidePredictedSenses),
    tree: tree && applyHeights(buildNeutralTree(tree, paragraphs)),
  };
}

function hidePredictedSenses(paragraph: ParagraphAnalysis): ParagraphAnalysis {
  const flatten = <Item extends { distribution: LabelDistribution }>(item: Item): Item => ({
    ...item,
    distribution: getUniformDistribution(item.distribution),
  });
  return {
    ...paragraph,
    senses: paragraph.senses.filter(({ isConfirmed }) => isConfirmed).map(flatten),
    senseCandidates: paragraph.senseCandidates.map(flatten),
  };
}

const UNIFORM_PROBABILITIES = new WeakMap<readonly unknown[], readonly number[]>();

function getUniformDistribution<Label>({ labels }: LabelDistribution<Label>): LabelDistribution<Label> {
  const probabilities = UNIFORM_PROBABILITIES.get(labels) ?? labels.map(() => 1 / labels.length);
  UNIFORM_PROBABILITIES.set(labels, probabilities);
  return { labels, probabilities };
}

/** Branches to the right within each sentence, each paragraph and the document. Of `tree`, it uses no span. */
function buildNeutralTree(tree: RstTree, paragraphs: readonly ParagraphAnalysis[]): RstTree {
  const levels = paragraphs.flatMap(({ edus }) =>
    edus.map(({ startsSentence }, index) =>
      index === 0 ? IN_DOCUMENT : startsSentence ? IN_PARAGRAPH : IN_SENTENCE,
    ),
  );
  /** The nodes whose right span is still open, the highest first. */
  const stack: { node: RstBranch; left: RstTree }[] = [];
  const closeNodes = (depth: number) =>
    stack
      .splice(depth)
      .reduceRight((right, { node, left }) => createRstTree({ ...node, left, right }), RST_LEAF);
  for (const { node, boundary } of listRelationNodes(tree)) {
    const level = levels[boundary];
    const left = closeNodes(stack.findLastIndex((entry) => entry.node.level >= level) + 1);
    stack.push({ node: { ...hidePredictedLabel(node), level }, left });
  }
  return closeNodes(0);
}

function hidePredictedLabel({ left, right, level, constraint, distribution }: RstBranch): RstBranch {
  return {
    left,
    right,
    level,
    layout: undefined,
    constraint,
    label: constraint?.label ?? HIDDEN_LABEL,
    confidence: constraint?.label ? 1 : 0,
    distribution: getUniformDistribution(distribution),
  };
}

function applyHeights(tree: RstTree): RstTree {
  const { subtrees, steps } = planReordering(tree, (subtree) => subtree);
  for (const { first, boundary, original } of steps) {
    const [left, right] = [subtrees[first], subtrees[boundary]];
    subtrees[first] = createRstTree({
      ...original,
      left,
      right,
      level: getJoinedLevel(original, left, right),
    });
  }
  return subtrees[0];
}
