import { greatest, group } from 'd3-array';
import type { AnnotatedDocument, PairSet } from '../../discourse/types';
import { getCopyKey } from '../../formats/merge';
import { removeWhitespace } from '../../text/alignment';
import type { LoadedFile } from './corpus-files';

/** A document as its file has it, before merging. */
export interface DocumentSource {
  readonly file: LoadedFile;
  readonly document: AnnotatedDocument;
}

/** Returns the functions that trace the items of a corpus, merged or not, to `files`. */
export function indexSources(files: readonly LoadedFile[]) {
  const sources = files.flatMap((file) => file.documents.map((document) => ({ file, document })));
  const sourceByDocument = new Map(sources.map((source) => [source.document, source]));
  const pathByPairSet = new Map(files.flatMap(({ path, pairSets }) => pairSets.map((set) => [set, path])));
  let copiesByKey: Map<string, DocumentSource[]> | undefined;

  const findMergedSource = (merged: AnnotatedDocument) => {
    copiesByKey ??= group(
      sources.filter(({ file }) => !file.isStandalone),
      ({ document }) => getCopyKey(document.text),
    );
    const characters = removeWhitespace(merged.text);
    // Of equal copies the first wins, as in merging.
    return greatest(copiesByKey.get(getCopyKey(merged.text)) ?? [], ({ document }) => {
      const layerRank = document.relations?.length
        ? 3
        : document.senses
          ? 2
          : (document.units ?? document.connectives)
            ? 1
            : 0;
      return layerRank + (removeWhitespace(document.text) === characters ? 4 : 0);
    });
  };
  const getSource = (document: AnnotatedDocument): DocumentSource => {
    const source = sourceByDocument.get(document) ?? findMergedSource(document);
    if (!source) throw new Error(`document "${document.name}" is not in this corpus`);
    sourceByDocument.set(document, source);
    return source;
  };
  const getPath = (item: AnnotatedDocument | PairSet): string => {
    const path = 'text' in item ? getSource(item).file.path : pathByPairSet.get(item);
    if (path === undefined) throw new Error('the pair set is not in this corpus');
    return path;
  };
  return { getSource, getPath };
}
