import { greatest, groups, rollup } from 'd3-array';
import { foldLabelCase } from '../discourse/labels';

/** `-e` only marks an embedded satellite. `-s` and `-n` are kept, since they distinguish relations. */
function stripEmbeddingSuffix(label: string): string {
  return label.replace(/(?<=.)-e$/i, '');
}

/** Returns the name in NFC and lower case, without the embedding suffix. */
export function normalizeRelationName(label: string): string {
  return stripEmbeddingSuffix(label.trim().normalize().replaceAll('İ', 'i').toLowerCase());
}

function getSpellingKey(label: string): string {
  return stripEmbeddingSuffix(foldLabelCase(label).replace(/\.$/, ''));
}

/** Returns a function that maps a label to its most frequent spelling in `labels`. */
export function createSpellingNormalizer(labels: readonly string[]): (label: string) => string {
  const findMostFrequent = (spellings: string[]) =>
    greatest(groups(spellings, stripEmbeddingSuffix), ([, occurrences]) => occurrences.length)?.[0];
  const spellings = rollup(labels, findMostFrequent, getSpellingKey);
  return (label) => spellings.get(getSpellingKey(label)) ?? label;
}
