// A deterministic rule-based engine, for tests that must not depend on a model's predictions.
//
// An EDU starts after , ; : . ! ? and before a word of CONNECTIVES. A boundary with such a word has its relation
// and an explicit sense, at confidence 0.9. Any other boundary is `NS elaboration-additional` at 0.6 within a
// sentence or between paragraphs, and `NN joint-list` at 0.2, which is flagged, between sentences of a paragraph,
// where it also has the implicit sense `Expansion.Conjunction`. Trees are balanced. Constraints override all that.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Analysis, AnalyzedSense, ParagraphAnalysis } from '../../server/src/discourse/analysis';
import {
  type BlockConstraints,
  findWording,
  indexConstraintsByToken,
  isConstrainedBelow,
  mergeConfirmedSenses,
} from '../../server/src/discourse/constraints';
import type {
  AnalysisCacheKey,
  Engine,
  EngineOptions,
  Explanation,
  ModelInfo,
  PairTask,
} from '../../server/src/discourse/engine';
import { getJoinedLevel, hasSameSpans, planReordering } from '../../server/src/discourse/height-order';
import { getLayoutMasks } from '../../server/src/discourse/label-masks';
import { getDisrptClass, UNRELATED_LABEL } from '../../server/src/discourse/labels';
import { type BlockTree, groupBlocks, type OutlineLayout } from '../../server/src/discourse/outline';
import type { LabelDistribution } from '../../server/src/discourse/ranking';
import {
  createRstTree,
  IN_DOCUMENT,
  IN_PARAGRAPH,
  IN_SENTENCE,
  listRelationNodes,
  RST_LEAF,
  type RstTree,
} from '../../server/src/discourse/rst-tree';
import type {
  BoundaryConstraint,
  ExcerptPair,
  LocatedConstraint,
  RstLabel,
  SenseConstraint,
} from '../../server/src/discourse/types';
import { getLanguage } from '../../server/src/languages';
import type { Language } from '../../server/src/languages/language';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { BODY_TEXT_ROLE, type ProseBlock } from '../../server/src/text/prose-block';
import { getCoveringRange, type Range } from '../../server/src/text/range';
import { tokenize } from '../../server/src/text/tokenizer';

const ELABORATION: RstLabel = { nuclearity: 'NS', relation: 'elaboration-additional' };
const LIST: RstLabel = { nuclearity: 'NN', relation: 'joint-list' };
const CONNECTIVES = new Map<string, { label: RstLabel; sense: string }>([
  ['because', { label: { nuclearity: 'NS', relation: 'causal-cause' }, sense: 'Contingency.Cause.Reason' }],
  ['so', { label: { nuclearity: 'NS', relation: 'causal-result' }, sense: 'Contingency.Cause.Result' }],
  ['but', { label: { nuclearity: 'NN', relation: 'adversative-contrast' }, sense: 'Comparison.Contrast' }],
]);
const RELATION_LABELS: RstLabel[] = [
  ELABORATION,
  LIST,
  ...[...CONNECTIVES.values()].map(({ label }) => label),
  { nuclearity: 'SN', relation: 'organization-heading' },
];
const IMPLICIT_SENSE = 'Expansion.Conjunction';
const SENSES = [IMPLICIT_SENSE, ...[...CONNECTIVES.values()].map(({ sense }) => sense)];
const NON_EXPLICIT_LABELS = [...SENSES, 'EntRel', UNRELATED_LABEL];

interface Token extends Range {
  readonly text: string;
}

interface Edu {
  readonly tokens: Token[];
  readonly startsSentence: boolean;
  readonly constraint: BoundaryConstraint | undefined;
}

interface Subtree {
  readonly tree: RstTree;
  readonly firstEdu: Edu;
}

export class FakeEngine implements Engine {
  readonly modelInfo: ModelInfo;
  private readonly cachedTexts = new WeakMap<AnalysisCacheKey, Set<string>>();

  /** `delayMs` is spent on each block that is not cached, as by a slow encoder. */
  constructor(
    private readonly language = getLanguage('en'),
    private readonly delayMs = 0,
  ) {
    this.modelInfo = {
      engineName: 'fake',
      language: { code: language.code, name: language.name },
      relationLabels: RELATION_LABELS,
      explicitSenses: SENSES,
      nonExplicitSenses: SENSES,
      confidenceThreshold: 0.3,
      layersWithoutGold: [],
      trainingFingerprints: [],
    };
  }

  async analyze(
    blocks: readonly ProseBlock[],
    constraints: BlockConstraints,
    signal: AbortSignal,
    { cache = {} }: EngineOptions = {},
  ): Promise<Analysis> {
    const cachedTexts = this.cachedTexts.get(cache) ?? new Set();
    this.cachedTexts.set(cache, cachedTexts);
    signal.throwIfAborted();
    for (const { text } of this.delayMs > 0 ? blocks : []) {
      if (!cachedTexts.has(text)) await sleep(this.delayMs);
      cachedTexts.add(text);
      signal.throwIfAborted();
    }
    const paragraphs = blocks.map((block) => segment(block, this.language, constraints.get(block)));
    const buildGroup = (group: BlockTree): Subtree =>
      typeof group === 'number'
        ? buildParagraphTree(paragraphs[group])
        : buildTree(group.children.map(buildGroup), IN_DOCUMENT, group.layout);
    const roles = blocks.map(({ role = BODY_TEXT_ROLE }) => role);
    const root =
      blocks.length > 0
        ? buildGroup(groupBlocks(roles, (index) => blocks[index].text.endsWith(':')))
        : undefined;
    return {
      blocks,
      paragraphs: paragraphs.map(analyzeParagraph),
      tree: root && reorderTree(root.tree, paragraphs.flat()),
    };
  }

  classifyPairs(pairs: readonly ExcerptPair[], { task, byClass }: PairTask): Promise<LabelDistribution[]> {
    return Promise.resolve(
      pairs.map(({ right: { sentence, ranges } }) => {
        const rule = CONNECTIVES.get(sentence.slice(ranges[0].start).split(' ')[0].toLowerCase());
        const label =
          task === 'senses' ? (rule?.sense ?? IMPLICIT_SENSE) : (rule?.label ?? ELABORATION).relation;
        return {
          labels: [task === 'senses' || byClass ? (getDisrptClass(label) ?? label) : label],
          probabilities: [1],
        };
      }),
    );
  }

  explain({ tree = RST_LEAF }: Analysis, boundary: number): Promise<Explanation> {
    const cues = listRelationNodes(tree, boundary, boundary).flatMap(({ node }) =>
      [...CONNECTIVES]
        .filter(([, { label }]) => label === node.label)
        .map(([word]) => ({ subject: 'the second span', predicate: `starts with “${word}”` })),
    );
    return Promise.resolve({ cues, sensePaths: [] });
  }

  dispose(): Promise<void> {
    return Promise.resolve();
  }
}

/** Has a fake engine in place of each bundled model. Retrained models still use the linear engine. */
export class FakeRegistry extends ModelRegistry {
  constructor(
    bundledDirectory: string,
    private readonly delayMs = 0,
  ) {
    super(bundledDirectory);
  }

  protected override createBundledEngine(code: string): Promise<Engine> {
    return Promise.resolve(new FakeEngine(getLanguage(code), this.delayMs));
  }
}

/** The other labels share the remaining probability in inventory order, each getting half as much as the previous. */
function createFakeDistribution<Label>(
  labels: readonly Label[],
  top: Label,
  probability: number,
): LabelDistribution<Label> {
  let remaining = 1 - probability;
  return { labels, probabilities: labels.map((label) => (label === top ? probability : (remaining /= 2))) };
}

const findRule = ({ tokens }: Edu) => CONNECTIVES.get(tokens[0].text);

function segment(
  { text }: ProseBlock,
  language: Language,
  constraints: readonly LocatedConstraint[] = [],
): Edu[] {
  const tokens = tokenize(text, language).map((range) => ({
    ...range,
    text: text.slice(range.start, range.end).toLowerCase(),
  }));
  const constraintsByToken = indexConstraintsByToken(tokens, constraints);
  const edus: Edu[] = [];
  tokens.forEach((token, index) => {
    const constraint = constraintsByToken.get(token);
    const previousText = index > 0 ? tokens[index - 1].text : '.';
    const matchesRule =
      CONNECTIVES.has(token.text) || (/^[,;:.!?]/.test(previousText) && /^\p{L}/u.test(token.text));
    if (index === 0 || (constraint?.startsUnit ?? matchesRule)) {
      edus.push({ tokens: [], startsSentence: /^[.!?]/.test(previousText), constraint });
    }
    edus[edus.length - 1].tokens.push(token);
  });
  return edus;
}

function buildParagraphTree(edus: readonly Edu[]): Subtree {
  const sentences: Subtree[][] = [];
  for (const edu of edus) {
    if (edu.startsSentence) sentences.push([]);
    sentences[sentences.length - 1].push({ tree: RST_LEAF, firstEdu: edu });
  }
  return buildTree(
    sentences.map((leaves) => buildTree(leaves, IN_SENTENCE)),
    IN_PARAGRAPH,
  );
}

function buildTree(spans: readonly Subtree[], level: number, layout?: OutlineLayout): Subtree {
  const stack: Subtree[] = [];
  spans.forEach((span, index) => {
    const next = spans.at(index + 1);
    let right = span;
    for (let left = stack.at(-1); left; left = stack.at(-1)) {
      const isBalanced = left.tree.eduCount <= right.tree.eduCount;
      if (
        next &&
        (layout || !(isConstrainedBelow(right.firstEdu.constraint, next.firstEdu.constraint) ?? isBalanced))
      ) {
        break;
      }
      right = { tree: joinTrees(left.tree, right, level, layout), firstEdu: left.firstEdu };
      stack.pop();
    }
    stack.push(right);
  });
  return stack[0];
}

function reorderTree(root: RstTree, edus: readonly Edu[]): RstTree {
  const { subtrees, steps } = planReordering(root, (tree) => tree);
  for (const { first, boundary, original } of steps) {
    const [left, right] = [subtrees[first], subtrees[boundary]];
    const layout = hasSameSpans(original, left, right) ? original.layout : undefined;
    subtrees[first] = joinTrees(
      left,
      { tree: right, firstEdu: edus[boundary] },
      getJoinedLevel(original, left, right),
      layout,
    );
  }
  return subtrees[0];
}

function joinTrees(
  left: RstTree,
  { tree: right, firstEdu }: Subtree,
  level: number,
  layout?: OutlineLayout,
): RstTree {
  const { constraint } = firstEdu;
  const ruleLabel = layout
    ? RELATION_LABELS[getLayoutMasks(layout, RELATION_LABELS).preferred.indexOf(true)]
    : findRule(firstEdu)?.label;
  const [label, confidence] = ruleLabel
    ? [ruleLabel, 0.9]
    : level === IN_PARAGRAPH
      ? [LIST, 0.2]
      : [ELABORATION, 0.6];
  return createRstTree({
    left,
    right,
    level,
    layout,
    label: constraint?.label ?? label,
    confidence: constraint?.label ? 1 : confidence,
    distribution: createFakeDistribution(RELATION_LABELS, label, ruleLabel ? 0.9 : 0.6),
    constraint,
  });
}

function analyzeParagraph(edus: readonly Edu[]): ParagraphAnalysis {
  const eduIndices = [...edus.keys()].slice(1);
  return {
    edus: edus.map(({ tokens, startsSentence }) => ({
      ...getCoveringRange(tokens),
      startProbability: 1,
      startsSentence,
    })),
    senses: eduIndices.flatMap((eduIndex) => findSenses(edus[eduIndex - 1], edus[eduIndex], eduIndex)),
    senseCandidates: eduIndices.map((eduIndex) => ({
      eduIndex,
      distribution: createFakeDistribution(NON_EXPLICIT_LABELS, IMPLICIT_SENSE, 0.6),
    })),
  };
}

/** The arguments of a sense are the two EDUs at its boundary. */
function findSenses(left: Edu, right: Edu, eduIndex: number): AnalyzedSense[] {
  const tokens = [...left.tokens, ...right.tokens];
  const createSense = ({ type, sense, wording }: SenseConstraint, confidence: number) => {
    const isExplicit = wording !== undefined && type !== 'Implicit';
    const parts = isExplicit
      ? findWording(
          wording,
          tokens.map(({ text }) => text),
          left.tokens.length,
        )
      : [];
    const words = parts.map((indices) => getCoveringRange(indices.map((index) => tokens[index])));
    const [arg1, arg2] = [left, right].map((edu) => {
      const remaining = edu.tokens.filter((token) => !parts.flat().includes(tokens.indexOf(token)));
      return [getCoveringRange(remaining.length > 0 ? remaining : edu.tokens)];
    });
    const analyzed: AnalyzedSense = {
      eduIndex,
      type,
      sense,
      connective: sense === null ? [] : words,
      implicitConnective: isExplicit ? undefined : wording,
      arg1,
      arg2,
      previousBlockArgument: undefined,
      isInsideEdu: false,
      isConfirmed: confidence === 1,
      confidence,
      distribution: createFakeDistribution(
        isExplicit ? SENSES : NON_EXPLICIT_LABELS,
        findRule(right)?.sense ?? IMPLICIT_SENSE,
        0.6,
      ),
    };
    return { analyzed, argumentPair: eduIndex, words: words.length > 0 ? words : undefined };
  };
  const rule = findRule(right);
  const predicted = rule
    ? [createSense({ type: 'Explicit', sense: rule.sense, wording: right.tokens[0].text }, 0.9)]
    : right.startsSentence
      ? [createSense({ type: 'Implicit', sense: IMPLICIT_SENSE, wording: 'and' }, 0.6)]
      : [];
  const confirmed = (right.constraint?.senses ?? []).map((constraint) => createSense(constraint, 1));
  return mergeConfirmedSenses(confirmed, predicted, (sense) => sense).map(({ analyzed }) => analyzed);
}
