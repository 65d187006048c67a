// Parses a document section by section, so that an edit costs the same in a book as in an essay.
import { sum } from 'd3-array';
import type { Analysis, ParagraphAnalysis } from '../../discourse/analysis';
import type { BlockConstraints } from '../../discourse/constraints';
import { hasHeights } from '../../discourse/height-order';
import { type BlockTree, groupBlocks, type OutlineLayout } from '../../discourse/outline';
import { IN_DOCUMENT } from '../../discourse/rst-tree';
import { splitIntoRuns } from '../../discourse/section-runs';
import { BODY_TEXT_ROLE, type ProseBlock } from '../../text/prose-block';
import type { TransformerAnalysisCache } from './analysis-cache';
import { encodeEduContext } from './edu-context';
import { reorderSections } from './height-order';
import type { InferenceContext } from './inference';
import { encodeParagraph, type SegmentedEdu, type SegmentedParagraph, segmentParagraph } from './paragraph';
import { flattenOutline, parseSection } from './section';
import { scoreSectionBreak } from './section-breaks';
import { joinSubtrees, type Subtree } from './subtree';
import { decodeTree } from './tree-decoder';

/** A document up to this length, which is about that of the longest training documents, is one section. */
const MAX_UNDIVIDED_EDUS = 256;
const SECTION_EDUS = { min: 40, max: 128 };
/** How many subtrees are joined at once above the sections. */
const JOINED_SUBTREES = { min: 8, max: 32 };

/** One analysis of one document version. */
export class DocumentParser {
  readonly paragraphs: SegmentedParagraph[] = [];
  private readonly results: ParagraphAnalysis[] = [];

  constructor(
    private readonly context: InferenceContext,
    private readonly cache: TransformerAnalysisCache,
  ) {}

  async parse(
    blocks: readonly ProseBlock[],
    constraints: BlockConstraints,
    tokenised: boolean,
  ): Promise<Analysis> {
    if (blocks.length === 0) return { blocks, paragraphs: [], tree: undefined };
    const { context, cache } = this;
    for (const block of blocks) {
      const kind = tokenised ? 'tokenised' : (block.role?.kind ?? 'paragraph');
      // A block's text has no blank line, so a prefix of two line breaks keeps the keys distinct.
      const key = kind === 'paragraph' ? block.text : `\n\n${kind} ${block.text}`;
      const encoded = await cache.encodings.getOrCompute(key, () =>
        encodeParagraph(context, block, tokenised, (ids) => cache.loadVectors(context, ids)),
      );
      const own = constraints.get(block);
      const segmentationKey = own ? `\n\n${JSON.stringify(own)} ${key}` : key;
      this.paragraphs.push(
        await cache.segmentations.getOrCompute(segmentationKey, () =>
          segmentParagraph(context, encoded, own ?? []),
        ),
      );
    }
    const outline = groupBlocks(
      blocks.map(({ role = BODY_TEXT_ROLE }) => role),
      (index) => blocks[index].text.trimEnd().endsWith(':'),
    );
    const { tree } = await this.parseOutline(outline, MAX_UNDIVIDED_EDUS);
    if (!hasHeights(constraints)) return { blocks, paragraphs: this.results, tree };
    const edus = this.paragraphs.flatMap((paragraph) => paragraph.edus);
    const reordered = await reorderSections(tree, edus, (pair) => this.join(pair, undefined));
    return { blocks, paragraphs: this.results, tree: reordered };
  }

  private async parseOutline(outline: BlockTree, maxEduCount: number): Promise<Subtree> {
    if (typeof outline === 'number' || this.countEdus(outline) <= maxEduCount) {
      return this.parseAsSection(outline);
    }
    const { children, layout } = outline;
    const runs = splitIntoRuns(
      children,
      SECTION_EDUS,
      (child) => this.countEdus(child),
      (child) => this.scoreBreakBefore(child),
    );
    let subtrees: Subtree[] = [];
    for (const run of runs) {
      subtrees.push(
        await this.parseOutline(run.length === 1 ? run[0] : { children: run, layout }, SECTION_EDUS.max),
      );
    }
    while (subtrees.length > 1) {
      const groups = splitIntoRuns(
        subtrees,
        JOINED_SUBTREES,
        () => 1,
        ({ first }) => scoreSectionBreak(undefined, first.paragraph),
      );
      subtrees = [];
      for (const group of groups) subtrees.push(await this.join(group, layout));
    }
    return subtrees[0];
  }

  private async parseAsSection(outline: BlockTree): Promise<Subtree> {
    const { paragraphs } = this;
    const blocks = flattenOutline(outline);
    const precedingId = blocks[0].blockIndex > 0 ? paragraphs[blocks[0].blockIndex - 1].id : '';
    const key = blocks
      .map(({ blockIndex, depth, layout = '' }) => `${paragraphs[blockIndex].id} ${depth}${layout}`)
      .join();
    const section = await this.cache.sections.getOrCompute(`${precedingId};${key}`, () =>
      parseSection(this.context, paragraphs, blocks),
    );
    for (const paragraph of section.paragraphs) this.results.push(paragraph);
    return section.subtree;
  }

  /** Parses the subtrees as a short document in which each has only its first, head and last EDU. */
  private async join(subtrees: readonly Subtree[], layout: OutlineLayout | undefined): Promise<Subtree> {
    if (subtrees.length === 1) return subtrees[0];
    const { context } = this;
    const summaries = subtrees.map(({ first, head, last }) => [...new Set([first, head, last])]);
    const formatEdu = ({ paragraph, index }: SegmentedEdu) => `${paragraph.id}.${index}`;
    const key = summaries.map((summary) => summary.map(formatEdu).join(' ')).join() + (layout ?? '');
    const splits = await this.cache.joins.getOrCompute(key, async () => {
      let rowCount = 0;
      const leaves = summaries.map(({ length }) => ({
        row: (rowCount += length) - length,
        depth: 0,
        level: IN_DOCUMENT,
        layout,
      }));
      return decodeTree(context, await encodeEduContext(context, summaries.flat()), leaves);
    });
    return joinSubtrees(subtrees, splits, context.parameters.relationCalibration);
  }

  private countEdus(outline: BlockTree): number {
    return typeof outline === 'number'
      ? this.paragraphs[outline].edus.length
      : sum(outline.children, (child) => this.countEdus(child));
  }

  private scoreBreakBefore(outline: BlockTree): number {
    return typeof outline === 'number'
      ? scoreSectionBreak(this.paragraphs[outline - 1], this.paragraphs[outline])
      : this.scoreBreakBefore(outline.children[0]);
  }
}
