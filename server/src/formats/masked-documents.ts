import { groups } from 'd3-array';
import type { CorpusContent } from './format';

/** Corpora whose text may not be redistributed have their letters replaced by underscores. */
function isMasked(text: string): boolean {
  return text.includes('_') && !/[\p{L}\p{N}]/u.test(text);
}

/** Removes the documents and pairs whose text is masked, and returns their document names in `masked`. */
export function removeMaskedDocuments({
  documents,
  pairSets,
}: CorpusContent): CorpusContent & { masked: string[] } {
  const maskedRows = groups(
    pairSets.flatMap(({ rows }) => rows),
    ({ document }) => document,
  ).filter(([, rows]) => isMasked(rows.map(({ pair }) => pair.left.sentence + pair.right.sentence).join('')));
  const maskedNames = new Set(maskedRows.map(([name]) => name));
  return {
    documents: documents.filter(({ text }) => !isMasked(text)),
    pairSets: pairSets
      .map((set) => ({
        ...set,
        formatData: undefined,
        rows: set.rows.filter(({ document }) => !maskedNames.has(document)),
      }))
      .filter(({ rows }) => rows.length > 0),
    masked: [...documents.filter(({ text }) => isMasked(text)).map(({ name }) => name), ...maskedNames],
  };
}
