import { group, groups } from 'd3-array';
import type { EnhancedLayers, RelationSignal, SecondaryEdge } from '../discourse/enhanced-rst';
import type { AnnotatedDocument, EduSpan, PdtbRelation, RstRelation } from '../discourse/types';
import { createRangeAligner, removeWhitespace } from '../text/alignment';
import { getCoveringRange, type Range } from '../text/range';
import { mapAnnotatedRanges } from './annotated-ranges';
import { getExplicitConnectives } from './pdtb/senses';

const CHARACTERS_PER_TYPO = 1000;
const MAX_TYPOS = 2;

/** Two copies of one text annotate the same thing differently. */
export interface MergeConflict {
  /** A conflict in `units` or `relations` drops that whole layer; any other drops only the `count` differing items. */
  readonly layer: 'units' | 'relations' | 'senses' | 'connectives';
  readonly count: number;
  readonly kept: AnnotatedDocument;
  readonly dropped: AnnotatedDocument;
}

type ConflictListener = (conflict: MergeConflict) => void;

/** A copy's layers, with their ranges moved onto the text of the merged document. */
interface AlignedCopy extends AnnotatedDocument {
  readonly original: AnnotatedDocument;
}

/**
 * Merges documents whose texts differ only in white space, onto the untokenised text if one copy has it. GUM's
 * tokenised trees and senses get their original text this way. Complementary annotations are combined. In a conflict
 * the copy with the less processed text wins, and otherwise the earlier one.
 */
export function mergeCopies(
  documents: readonly AnnotatedDocument[],
  onConflict: ConflictListener = () => undefined,
): AnnotatedDocument[] {
  return groups(documents, ({ text }) => getCopyKey(text))
    .flatMap(([, candidates]) => groupCopies(candidates))
    .map((copies) => (copies.length === 1 ? copies[0] : mergeLayers(copies, onConflict)));
}

/** Copies may differ by a corrected typo, as two in GUM do, so the key has only the length and a prefix. */
export function getCopyKey(text: string): string {
  const visible = removeWhitespace(text);
  return `${visible.length} ${visible.slice(0, 200)}`;
}

/** Texts with equal keys may still be distinct, such as experimental items that differ in one word. */
function groupCopies(candidates: readonly AnnotatedDocument[]): AnnotatedDocument[][] {
  const copies = new Map<string, AnnotatedDocument[]>();
  for (const document of candidates) {
    const visible = removeWhitespace(document.text);
    const mayHaveTypos = !copies.has(visible) && visible.length >= CHARACTERS_PER_TYPO;
    const key =
      (mayHaveTypos && [...copies.keys()].find((other) => differByTypos(visible, other))) || visible;
    copies.set(key, [...(copies.get(key) ?? []), document]);
  }
  return [...copies.values()];
}

function differByTypos(a: string, b: string): boolean {
  let remainingTypos = Math.min(MAX_TYPOS, a.length / CHARACTERS_PER_TYPO);
  for (let index = 0; index < a.length && remainingTypos >= 0; index++) {
    if (a[index] !== b[index]) remainingTypos--;
  }
  return remainingTypos >= 0;
}

/** Ranks text with paragraph breaks highest, then untokenised text, then tokenised text. */
function rankTextFidelity({ text, tokenised }: AnnotatedDocument): number {
  return tokenised ? 0 : text.includes('\n') ? 2 : 1;
}

function mergeLayers(
  documents: readonly AnnotatedDocument[],
  onConflict: ConflictListener,
): AnnotatedDocument {
  const sorted = documents.toSorted((a, b) => rankTextFidelity(b) - rankTextFidelity(a));
  const [base] = sorted;
  const copies = sorted.map((original) => ({
    ...(original === base
      ? base
      : mapAnnotatedRanges(original, createRangeAligner(original.text, base.text))),
    original,
  }));
  const genre = sorted.find((document) => document.genre)?.genre;
  const tree = mergeTrees(copies, onConflict);
  const senses = mergeItems(copies, 'senses', ({ senses }) => senses, getSenseKey, onConflict);
  // A document's `connectives`, if present, must list all of its connectives.
  const isPartial = copies.some(({ connectives, senses }) => connectives && senses);
  const getConnectives = ({ connectives, senses }: AlignedCopy) =>
    connectives ?? (isPartial && senses ? getExplicitConnectives(senses) : undefined);
  const connectives = mergeItems(copies, 'connectives', getConnectives, ({ start }) => start, onConflict);
  return {
    ...base,
    formatData: undefined,
    ...(genre && { genre }),
    ...tree,
    senses,
    connectives: connectives?.sort((a, b) => a.start - b.start),
  };
}

/** Relations index the EDUs of their own copy, so only copies with equal segmentation can extend a tree. */
function mergeTrees(
  copies: readonly AlignedCopy[],
  onConflict: ConflictListener,
): Pick<AnnotatedDocument, 'units' | 'relations'> & EnhancedLayers {
  const primary = copies.find(({ relations }) => relations?.length) ?? copies.find(({ units }) => units);
  if (!primary) return {};
  const owners = new Map(primary.relations?.map((relation) => [relation, primary.original]));
  const mergedCopies = [primary];
  for (const copy of copies) {
    if (copy === primary || !copy.units) continue;
    const dropped = copy.original;
    const count = countDifferentStarts(primary.units ?? [], copy.units);
    if (count > 0) {
      onConflict({ layer: 'units', count, kept: primary.original, dropped });
      continue;
    }
    const existingKeys = new Set([...owners.keys()].map(serializeRelation));
    const newRelations = (copy.relations ?? []).filter(
      (relation) => !existingKeys.has(serializeRelation(relation)),
    );
    const conflictingDocuments = newRelations.flatMap(
      (relation) => [...owners].find(([other]) => !areCompatible(relation, other))?.[1] ?? [],
    );
    if (conflictingDocuments.length > 0) {
      onConflict({
        layer: 'relations',
        count: conflictingDocuments.length,
        kept: conflictingDocuments[0],
        dropped,
      });
      continue;
    }
    for (const relation of newRelations) owners.set(relation, dropped);
    mergedCopies.push(copy);
  }
  const relations = primary.relations && [...owners.keys()].sort((a, b) => a.boundary - b.boundary);
  return { units: primary.units, relations, ...mergeEnhancedLayers(mergedCopies) };
}

/** The signals of a boundary, and the edge between two spans, come from the first copy that has any. */
function mergeEnhancedLayers(copies: readonly EnhancedLayers[]): EnhancedLayers {
  function mergeByKey<Item>(
    lists: readonly (readonly Item[] | undefined)[],
    getKey: (item: Item) => unknown,
  ) {
    const merged = lists.reduce<Item[]>((items, list = []) => {
      const keys = new Set(items.map(getKey));
      return items.concat(list.filter((item) => !keys.has(getKey(item))));
    }, []);
    return merged.length > 0 ? merged : undefined;
  }
  return {
    signals: mergeByKey<RelationSignal>(
      copies.map(({ signals }) => signals),
      ({ boundary }) => boundary,
    )?.sort((a, b) => a.boundary - b.boundary),
    secondaryEdges: mergeByKey<SecondaryEdge>(
      copies.map(({ secondaryEdges }) => secondaryEdges),
      ({ source, target }) => [source, target].join(),
    ),
  };
}

function countDifferentStarts(a: readonly Range[], b: readonly Range[]): number {
  const starts = new Set(a.map(({ start }) => start));
  const sharedCount = b.filter(({ start }) => starts.has(start)).length;
  return a.length + b.length - 2 * sharedCount;
}

function serializeRelation({ left, right, nuclearity, relation }: RstRelation): string {
  return JSON.stringify([left, right, nuclearity, relation]);
}

/** Two nodes of one tree are disjoint, or one lies within a child of the other. */
function areCompatible(a: RstRelation, b: RstRelation): boolean {
  const isWithin = ({ left, right }: RstRelation, [first, last]: EduSpan) =>
    first <= left[0] && right[1] <= last;
  const isBeforeOrBelow = (node: RstRelation, other: RstRelation) =>
    node.right[1] < other.left[0] || isWithin(node, other.left) || isWithin(node, other.right);
  return isBeforeOrBelow(a, b) || isBeforeOrBelow(b, a);
}

/** A relation is identified by its connective, or without one by the start of its later argument. */
function getSenseKey({ connective, arg1, arg2 }: PdtbRelation): string {
  if (connective.length > 0) return `connective ${getCoveringRange(connective).start}`;
  return `boundary ${Math.max(...[arg1, arg2].flatMap((ranges) => (ranges.length ? getCoveringRange(ranges).start : [])))}`;
}

/** The union of one layer. All items with one key come from the first copy that has that key. */
function mergeItems<Item extends PdtbRelation | Range>(
  copies: readonly AlignedCopy[],
  layer: MergeConflict['layer'],
  getItems: (copy: AlignedCopy) => readonly Item[] | undefined,
  getKey: (item: Item) => string | number,
  onConflict: ConflictListener,
): Item[] | undefined {
  const entries = new Map<string | number, { owner: AnnotatedDocument; content: string }>();
  let mergedItems: Item[] | undefined;
  for (const copy of copies) {
    const items = getItems(copy);
    if (!items) continue;
    const conflictingDocuments: AnnotatedDocument[] = [];
    const addedKeys = new Set<string | number>();
    for (const [key, itemsAtKey] of group(items, getKey)) {
      const content = itemsAtKey.map(serializeItem).sort().join();
      const entry = entries.get(key);
      if (!entry) {
        entries.set(key, { owner: copy.original, content });
        addedKeys.add(key);
      } else if (entry.content !== content) conflictingDocuments.push(entry.owner);
    }
    mergedItems = [...(mergedItems ?? []), ...items.filter((item) => addedKeys.has(getKey(item)))];
    for (const [kept, { length: count }] of group(conflictingDocuments, (owner) => owner)) {
      onConflict({ layer, count, kept, dropped: copy.original });
    }
  }
  return mergedItems;
}

function serializeItem(item: PdtbRelation | Range): string {
  if ('start' in item) return `${item.start}-${item.end}`;
  const { type, sense, connective, arg1, arg2 } = item;
  return JSON.stringify([
    type,
    sense,
    ...[connective, arg1, arg2].map((ranges) => ranges.map(serializeItem)),
  ]);
}
