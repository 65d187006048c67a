import type { AnnotatedDocument, PairSet } from '../../discourse/types';
import type { CorpusContent } from '../../formats/format';
import { type MergeConflict, mergeCopies } from '../../formats/merge';
import { type CorpusFiles, isOtherLayerFile, readCorpusFiles } from './corpus-files';
import { type DocumentSource, indexSources } from './document-sources';
import { hasDiscourseLayer } from './other-layers';

export interface Corpus extends CorpusContent {
  /** A message for each file that could not be read. */
  readonly problems: readonly string[];
  /** A message for each document that is excluded because its text is replaced by underscores. */
  readonly maskedMessages: readonly string[];
  /** A message for each file with undecodable bytes, damaged row and conflict, and one for skipped spreadsheets. */
  readonly warnings: readonly string[];
  /** Every file that was read as annotations or raw text, including those in `problems`. */
  readonly inputPaths: readonly string[];
  /** Returns the copy of one of `documents` that has its tree, or else its senses, with the file of that copy. */
  readonly getSource: (document: AnnotatedDocument) => DocumentSource;
  /** Returns the path of a document's source, or of the file of one of `pairSets`. */
  readonly getPath: (item: AnnotatedDocument | PairSet) => string;
}

export interface CorpusOptions {
  /** Whether files that annotate one text become one document. False is for comparing two annotations. */
  readonly merge?: boolean;
  /** For files that declare no encoding. By default it is detected. */
  readonly encoding?: string;
}

const LAYER_NAMES: Readonly<Record<MergeConflict['layer'], string>> = {
  units: 'unit boundaries',
  relations: 'RST relations',
  senses: 'PDTB relations',
  connectives: 'connectives',
};

/** Reads files, directories and document lists. In a directory, files without a discourse layer are skipped. */
export function readCorpus(paths: readonly string[], { merge, encoding }: CorpusOptions = {}): Corpus {
  return buildCorpus(readCorpusFiles(paths, encoding), merge);
}

/** `merge` is as in `CorpusOptions`. */
export function buildCorpus(
  { files: corpusFiles, problems, inputPaths, ...loaded }: CorpusFiles,
  merge = true,
): Corpus {
  const otherLayerFiles = new Set(corpusFiles.filter(isOtherLayerFile));
  const warnings = new Set([
    ...corpusFiles.flatMap((file) => (otherLayerFiles.has(file) ? [] : file.warnings)),
    ...loaded.warnings,
  ]);
  const selectDocuments = (isMerged: boolean) =>
    corpusFiles.flatMap(({ documents, isStandalone }) =>
      (merge && !isStandalone) === isMerged ? documents : [],
    );
  const locations = new Map(
    corpusFiles.flatMap(({ path, documents }) =>
      documents.map((document) => [document, documents.length > 1 ? `${path} (${document.name})` : path]),
    ),
  );
  const merged = mergeCopies(selectDocuments(true), ({ layer, count, kept, dropped }) =>
    warnings.add(formatConflict(layer, count, locations.get(kept) ?? '', locations.get(dropped) ?? '')),
  );
  // These are merged first, since a treebank may have the original spacing of an annotated text.
  const otherLayerTexts = new Set(
    [...otherLayerFiles].flatMap(({ documents }) => documents.map(({ text }) => text)),
  );
  return {
    documents: [...merged, ...selectDocuments(false)].filter(
      (document) => hasDiscourseLayer(document) || !otherLayerTexts.has(document.text),
    ),
    pairSets: corpusFiles.flatMap(({ pairSets }) => pairSets),
    problems,
    maskedMessages: [...new Map(corpusFiles.flatMap(({ maskedMessages }) => [...maskedMessages])).values()],
    warnings: [...warnings],
    inputPaths,
    ...indexSources(corpusFiles),
  };
}

function formatConflict(layer: MergeConflict['layer'], count: number, kept: string, dropped: string): string {
  const resolution =
    layer === 'units' || layer === 'relations'
      ? `the units and tree of ${dropped} are left out`
      : `those of ${kept} are used`;
  return `${kept} and ${dropped} annotate the same text and differ in ${count} of its ${LAYER_NAMES[layer]}; ${resolution}`;
}
