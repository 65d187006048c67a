import type { BlockRole } from '../text/prose-block';

/**
 * How the document's outline relates two spans; `label-masks.ts` maps each layout to its labels. `item` is no
 * group's layout: it holds where there is no other and the left span's nucleus is that of a list item.
 */
export type OutlineLayout = 'heading' | 'bullets' | 'numbers' | 'sublist' | 'item';

/** A block's index, or a group of adjacent blocks that must be one RST subtree. */
export type BlockTree = number | BlockGroup;

export interface BlockGroup {
  /** At least two. */
  readonly children: readonly BlockTree[];
  /** With a layout the children form a right-branching tree, as in gold trees. Otherwise the engine chooses. */
  readonly layout: OutlineLayout | undefined;
}

/** Deeper lists are flattened to this depth. */
const MAX_LIST_DEPTH = 12;

function createGroup(children: readonly BlockTree[], layout?: OutlineLayout): BlockTree {
  return children.length === 1 ? children[0] : { children, layout };
}

/**
 * Nests blocks by their `roles`, of which there is at least one: an item contains its sublists, a list its items,
 * and a heading everything up to the next heading of its rank or higher. A top-level list is grouped with the
 * block before it if that block `endsWithColon`.
 */
export function groupBlocks(
  roles: readonly BlockRole[],
  endsWithColon: (blockIndex: number) => boolean,
): BlockTree {
  let index = 0;
  const peekHeadingRank = () => (roles.at(index)?.kind === 'heading' ? roles[index].level : undefined);
  /** Returns -1 at a heading and at the end. */
  const peekListDepth = () =>
    index < roles.length && peekHeadingRank() === undefined
      ? Math.min(MAX_LIST_DEPTH, roles[index].level)
      : -1;

  /** Parses the paragraphs and lists of an item or, at depth 0, those before the next heading. */
  function parseContent(depth: number): BlockTree {
    const parts: BlockTree[] = [];
    do {
      if (peekListDepth() === depth) {
        parts.push(index++);
      } else {
        const leadIn = depth > 0 || (parts.length > 0 && endsWithColon(index - 1)) ? parts.splice(-1) : [];
        parts.push(createGroup([...leadIn, parseList(depth + 1)], depth > 0 ? 'sublist' : undefined));
      }
    } while (peekListDepth() > depth || (peekListDepth() === depth && roles[index].kind !== 'item'));
    return createGroup(parts);
  }

  function parseList(depth: number): BlockTree {
    const layout = roles[index].numbered ? 'numbers' : 'bullets';
    const items: BlockTree[] = [];
    while (peekListDepth() >= depth) items.push(parseContent(depth));
    return createGroup(items, layout);
  }

  /** Returns one tree, or none if the section under a heading of `rank` is empty. */
  function parseSectionBody(rank: number): BlockTree[] {
    const parts = peekListDepth() >= 0 ? [parseContent(0)] : [];
    const sections: BlockTree[] = [];
    for (let next = peekHeadingRank(); next !== undefined && next > rank; next = peekHeadingRank()) {
      sections.push(createGroup([index++, ...parseSectionBody(next)], 'heading'));
    }
    if (sections.length > 0) parts.push(createGroup(sections));
    return parts.length > 0 ? [createGroup(parts)] : [];
  }

  return parseSectionBody(-Infinity)[0];
}
