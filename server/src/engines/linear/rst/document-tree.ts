import { getJoinedLevel, hasSameSpans, planReordering } from '../../../discourse/height-order';
import { type BlockTree, groupBlocks, type OutlineLayout } from '../../../discourse/outline';
import { IN_DOCUMENT } from '../../../discourse/rst-tree';
import { splitIntoRuns } from '../../../discourse/section-runs';
import { runToCompletion, type Steps } from '../../../discourse/time-slices';
import { GenerationalCache } from '../../../text/generational-cache';
import { type BlockRole, BODY_TEXT_ROLE } from '../../../text/prose-block';
import type { TokenSpan } from '../token-span';
import { joinSpans, type RstNode } from './rst-node';
import { buildRstTree, computeCohesion, type TreeScorer } from './shift-reduce';

/** About the number of paragraphs in the longest training documents. */
const MAX_SPANS_PER_PARSE = 48;
const SECTION_LENGTH = { min: 6, max: 24 };
const MAX_HEADING_TOKENS = 14;

/**
 * Builds the document-level tree over paragraph trees, within the outline. A group of more than
 * `MAX_SPANS_PER_PARSE` spans is first split into sections. When reused after an edit, the builder
 * recomputes only the ancestors of the paragraphs that changed.
 */
export class DocumentTreeBuilder {
  private readonly sectionTrees = new GenerationalCache<RstNode>();
  private readonly reductions = new GenerationalCache<RstNode>();
  /** By the span after the break; valid while `before` is still the span before it. */
  private readonly breakScores = new WeakMap<RstNode, { beforeId: number; score: number }>();
  private readonly ids = new WeakMap<RstNode, number>();
  private nextId = 0;

  build(paragraphs: readonly RstNode[], scorer: TreeScorer): RstNode {
    return runToCompletion(
      this.buildInSteps(
        paragraphs,
        scorer,
        paragraphs.map(() => BODY_TEXT_ROLE),
      ),
    );
  }

  /** Yields after each section. A paragraph must have the same kind of role in every call. */
  buildInSteps(
    paragraphs: readonly RstNode[],
    scorer: TreeScorer,
    roles: readonly BlockRole[],
  ): Steps<RstNode> {
    const itemNuclei = new Set(
      paragraphs.filter((_, index) => roles[index].kind === 'item').map(({ nucleus }) => nucleus),
    );
    const outline = groupBlocks(roles, (index) => paragraphs[index].last.lastToken.lexeme.word.text === ':');
    return this.buildGroup(outline, paragraphs, (layout) =>
      this.createLayoutScorer(scorer, layout, itemNuclei),
    );
  }

  /** Returns `root` in the order of the user's heights, which may cross sentences, paragraphs and sections. */
  *reorderInSteps(root: RstNode, scorer: TreeScorer): Steps<RstNode> {
    const { subtrees, steps } = planReordering(root, ({ plainTree }) => plainTree);
    for (const { first, boundary, original } of steps) {
      const [left, right] = [subtrees[first], subtrees[boundary]];
      const level = getJoinedLevel(original, left.plainTree, right.plainTree);
      const layout = hasSameSpans(original, left.plainTree, right.plainTree) ? original.layout : undefined;
      const pair = { left, right, level, layout };
      subtrees[first] = this.reductions.getOrCompute(
        `${this.getCacheKey([left, right], layout)};${level}`,
        () => joinSpans(pair, scorer.predict(pair)),
      );
      yield;
    }
    return subtrees[0];
  }

  evictUnused(): void {
    this.sectionTrees.evictUnused();
    this.reductions.evictUnused();
  }

  private *buildGroup(
    group: BlockTree,
    paragraphs: readonly RstNode[],
    createScorer: (layout: OutlineLayout | undefined) => TreeScorer,
  ): Steps<RstNode> {
    if (typeof group === 'number') return paragraphs[group];
    const { children, layout } = group;
    const scorer = createScorer(layout);
    let spans: RstNode[] = [];
    for (const child of children) {
      spans.push(
        typeof child === 'number'
          ? paragraphs[child]
          : yield* this.buildGroup(child, paragraphs, createScorer),
      );
    }
    while (spans.length > 1) {
      const sections = spans.length > MAX_SPANS_PER_PARSE ? this.splitSections(spans) : [spans];
      spans = [];
      for (const section of sections) {
        const key = this.getCacheKey(section, layout);
        spans.push(this.sectionTrees.getOrCompute(key, () => buildRstTree(section, IN_DOCUMENT, scorer)));
        yield;
      }
    }
    return spans[0];
  }

  /** Wraps `scorer` to cache its reductions and to branch right within a layout. */
  private createLayoutScorer(
    scorer: TreeScorer,
    layout: OutlineLayout | undefined,
    itemNuclei: ReadonlySet<TokenSpan>,
  ): TreeScorer {
    return {
      shouldReduce: (state) => layout === undefined && scorer.shouldReduce(state),
      predict: (spans) => scorer.predict(spans),
      reduce: (spans) =>
        this.reductions.getOrCompute(this.getCacheKey([spans.left, spans.right], layout), () => {
          const pair = {
            ...spans,
            layout: layout ?? (itemNuclei.has(spans.left.nucleus) ? 'item' : undefined),
          };
          return joinSpans(pair, scorer.predict(pair));
        }),
    };
  }

  private getId(span: RstNode): number {
    let id = this.ids.get(span);
    if (id === undefined) this.ids.set(span, (id = this.nextId++));
    return id;
  }

  private getCacheKey(spans: readonly RstNode[], layout: OutlineLayout | undefined): string {
    return spans.map((span) => this.getId(span)).join() + (layout ?? '');
  }

  private getBreakScore(before: RstNode, after: RstNode): number {
    const beforeId = this.getId(before);
    let entry = this.breakScores.get(after);
    if (entry?.beforeId !== beforeId) {
      this.breakScores.set(after, (entry = { beforeId, score: scoreSectionBreak(before, after) }));
    }
    return entry.score;
  }

  private splitSections(spans: readonly RstNode[]): RstNode[][] {
    return splitIntoRuns(
      spans,
      SECTION_LENGTH,
      () => 1,
      (span, index) => this.getBreakScore(spans[index - 1], span),
    );
  }
}

/** Scores highest before an unmarked heading, and otherwise where lexical cohesion is lowest. */
function scoreSectionBreak(before: RstNode, after: RstNode): number {
  const { sentence } = after.first;
  const isHeading = !sentence.finalPunctuation && sentence.tokens.length <= MAX_HEADING_TOKENS;
  // Ties are broken by content, not by position, so that an insertion moves no distant break.
  const tieBreak = (after.first.firstToken.lexeme.word.hash % 997) / 997;
  if (!before.last.sentence.finalPunctuation) return tieBreak - 10;
  return (isHeading ? 10 : -computeCohesion(before, after)) + tieBreak;
}
