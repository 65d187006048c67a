// Parses a run of paragraphs that is short enough to be one input of the `context` graph.
import type { ParagraphAnalysis } from '../../discourse/analysis';
import type { BlockTree, OutlineLayout } from '../../discourse/outline';
import { IN_DOCUMENT, IN_PARAGRAPH, IN_SENTENCE } from '../../discourse/rst-tree';
import { encodeEduContext } from './edu-context';
import type { InferenceContext } from './inference';
import type { SegmentedParagraph } from './paragraph';
import { parseSenses } from './senses';
import { createLeafSubtree, joinSubtrees, type Subtree } from './subtree';
import { decodeTree, type TreeLeaf } from './tree-decoder';

/** A block, with the outline's depth and layout at the boundary before it. */
export interface SectionBlock {
  readonly blockIndex: number;
  readonly depth: number;
  readonly layout: OutlineLayout | undefined;
}

export interface ParsedSection {
  readonly subtree: Subtree;
  readonly paragraphs: readonly ParagraphAnalysis[];
}

/** A sense at a section's start has its first argument among this many preceding EDUs. */
const PRECEDING_EDU_COUNT = 8;
/** Deeper than any boundary of an outline. */
const SENTENCE_DEPTH = 1000;

export function flattenOutline(outline: BlockTree): SectionBlock[] {
  const blocks: SectionBlock[] = [];
  function visit(tree: BlockTree, depth: number, boundary: Omit<SectionBlock, 'blockIndex'>): void {
    if (typeof tree === 'number') {
      blocks.push({ blockIndex: tree, ...boundary });
      return;
    }
    tree.children.forEach((child, index) =>
      visit(child, depth + 1, index === 0 ? boundary : { depth, layout: tree.layout }),
    );
  }
  visit(outline, 0, { depth: 0, layout: undefined });
  return blocks;
}

/** `paragraphs` is the whole document's. */
export async function parseSection(
  context: InferenceContext,
  paragraphs: readonly SegmentedParagraph[],
  blocks: readonly SectionBlock[],
): Promise<ParsedSection> {
  const firstIndex = blocks[0].blockIndex;
  const preceding = firstIndex > 0 ? paragraphs[firstIndex - 1].edus.slice(-PRECEDING_EDU_COUNT) : [];
  const own = blocks.map(({ blockIndex }) => paragraphs[blockIndex]);
  const edus = own.flatMap((paragraph) => paragraph.edus);
  const eduContext = await encodeEduContext(context, [...preceding, ...edus]);
  const leaves = blocks
    .flatMap(({ depth, layout }, index) =>
      own[index].edus.map((edu): Omit<TreeLeaf, 'row'> => {
        if (edu.index === 0) return { depth, level: IN_DOCUMENT, layout };
        return edu.startsSentence
          ? { depth: SENTENCE_DEPTH, level: IN_PARAGRAPH, layout: undefined }
          : { depth: SENTENCE_DEPTH + 1, level: IN_SENTENCE, layout: undefined };
      }),
    )
    .map((leaf, index) => ({ ...leaf, row: preceding.length + index }));
  const splits = await decodeTree(context, eduContext, leaves);
  return {
    subtree: joinSubtrees(edus.map(createLeafSubtree), splits, context.parameters.relationCalibration),
    paragraphs: await parseSenses(context, eduContext, preceding.length),
  };
}
