// Training identifies a document by its name, which different documents may share, as a/intro.rs3 and b/intro.rs3 do.
import { relative, resolve, sep } from 'node:path';
import { group } from 'd3-array';
import type { AnnotatedDocument, PairSet } from '../../discourse/types';
import { getCopyKey } from '../../formats/merge';
import { quoteRanges } from '../../text/range';
import { qualifyDocumentName, type TrainingData } from '../../training/adaptation/training-data';
import { findCommonDirectory } from './common-directory';
import type { Corpus } from './corpus';
import { groupBySharedKeys } from './shared-keys';

/** In letters. Unrelated texts often share a shorter phrase. */
const MIN_PHRASE_LENGTH = 20;

/** A document, or the rows of one name in a pair set. */
interface NamedItem {
  readonly item: AnnotatedDocument | PairSet;
  readonly name: string;
  readonly path: string;
  readonly texts: readonly string[];
}

const isDocumentItem = ({ item }: NamedItem) => 'text' in item;

/** Gives different documents different names. Copies, versions and pairs of one document still share theirs. */
export function resolveNameCollisions(
  { documents, pairSets }: TrainingData,
  getPath: Corpus['getPath'],
): TrainingData {
  const items: NamedItem[] = [
    ...documents.map((item) => ({ item, name: item.name, path: getPath(item), texts: [item.text] })),
    ...pairSets.flatMap((item) =>
      [...group(item.rows, ({ document }) => document)].map(([name, rows]) => ({
        item,
        name,
        path: getPath(item),
        texts: rows
          .flatMap(({ pair }) => [pair.left, pair.right])
          .flatMap(({ sentence, ranges }) => [sentence, quoteRanges(sentence, ranges)]),
      })),
    ),
  ];
  const qualifiedNames = new Map<NamedItem['item'], Map<string, string>>();
  for (const [name, sameNameItems] of group(items, ({ name }) => name)) {
    const clusters = clusterByDocument(sameNameItems);
    if (clusters.length < 2) continue;
    const root = findCommonDirectory(clusters.map(([{ path }]) => path));
    for (const cluster of clusters) {
      const path = relative(root, resolve(cluster[0].path)).replaceAll(sep, '/');
      for (const { item } of cluster) {
        const itemNames = qualifiedNames.get(item) ?? new Map<string, string>();
        qualifiedNames.set(item, itemNames.set(name, qualifyDocumentName(name, path)));
      }
    }
  }
  const getName = (item: NamedItem['item'], name: string) => qualifiedNames.get(item)?.get(name) ?? name;
  return {
    documents: documents.map((document) => ({ ...document, name: getName(document, document.name) })),
    pairSets: pairSets.map((pairSet) => ({
      ...pairSet,
      rows: pairSet.rows.map((row) => ({ ...row, document: getName(pairSet, row.document) })),
    })),
  };
}

/** Joins the items of one name that share a file or a phrase. Dividing a document would leak it into its test set. */
function clusterByDocument(items: readonly NamedItem[]): (readonly NamedItem[])[] {
  if (items.filter(isDocumentItem).length < 2) return [items];
  const clusters = groupBySharedKeys(
    items.map((item) => ({
      ...item,
      keys: [`file ${item.path}`, ...item.texts.flatMap((text) => [getCopyKey(text), ...listPhrases(text)])],
    })),
  );
  // Pairs that match no text may be from any of them.
  return clusters.every((cluster) => cluster.some(isDocumentItem)) ? clusters : [items];
}

/** Returns the letters between punctuation marks, which tokenisation does not change. */
function listPhrases(text: string): string[] {
  return text
    .normalize()
    .toLowerCase()
    .split(/\p{Terminal_Punctuation}/u)
    .map((phrase) => phrase.replace(/\P{L}/gu, ''))
    .filter(({ length }) => length >= MIN_PHRASE_LENGTH);
}
