// The reverse outline as plain data, which `queries/outline` builds and the side bar, HTML page and command show.
import type { Range } from '../text/range';

/** How an entry relates to its parent sentence or, for a paragraph, to the paragraphs before it. */
export interface OutlineLink {
  /** The RST relation. */
  readonly relation: string;
  /** Its plain label or, if it has none, `relation`. */
  readonly label: string;
  readonly isUncertain: boolean;
  /** For a paragraph, how many of the preceding paragraphs the relation reaches back over. */
  readonly paragraphCount?: number;
}

/** A heading, the key sentence of a paragraph or list item, or another sentence. Entries are in text order. */
export interface OutlineEntry {
  readonly kind: 'heading' | 'paragraph' | 'sentence';
  /** Whole sentences: several only if a quotation, attribution, condition or denial spans them. */
  readonly text: string;
  /** The range of each sentence of `text`. */
  readonly ranges: readonly Range[];
  /** The range of the entry and its descendants. */
  readonly span: Range;
  /** The index of the parent entry, which may come after its child. */
  readonly parent: number | undefined;
  /** The number of steps to the key sentence of its paragraph; 0 for that sentence and for a heading. */
  readonly depth: number;
  readonly link: OutlineLink | undefined;
}

export function formatOutlineLink({ label, isUncertain, paragraphCount = 1 }: OutlineLink): string {
  const reach = paragraphCount > 1 ? ` (last ${paragraphCount} paragraphs)` : '';
  return `${label}${isUncertain ? '?' : ''}${reach}`;
}

/** Returns the entries down to `maxDepth`, each parent before its children, with the number of its ancestors. */
export function listOutlineRows(
  entries: readonly OutlineEntry[],
  maxDepth: number,
): { entry: OutlineEntry; level: number }[] {
  const childIndexes = Map.groupBy(entries.keys(), (index) => entries[index].parent);
  const listChildren = (parent: number | undefined, level: number) =>
    (childIndexes.get(parent) ?? []).map((index) => ({ index, level })).reverse();
  const rows = [];
  const stack = listChildren(undefined, 0);
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { index, level } = top;
    if (entries[index].depth > maxDepth) continue;
    rows.push({ entry: entries[index], level });
    for (const child of listChildren(index, level + 1)) stack.push(child);
  }
  return rows;
}
