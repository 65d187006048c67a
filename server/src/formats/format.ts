import type { LabelScheme } from '../discourse/scheme/scheme';
import type { AnnotatedDocument, PairSet } from '../discourse/types';
import type { RawTextCandidates } from './pdtb/raw-text';
import type { RowErrorListener } from './row-errors';

export interface CorpusContent {
  readonly documents: readonly AnnotatedDocument[];
  readonly pairSets: readonly PairSet[];
  /** The labels to declare, in a format that has a header. */
  readonly scheme?: LabelScheme;
}

/** A kind of annotation that a format may support. */
export type AnnotationLayer =
  'units' | 'relations' | 'signals' | 'secondaryEdges' | 'senses' | 'connectives' | 'pairs' | 'corrections';

/** Maps the description of a kind of content to a test for its presence in a file. */
export type ContentTests = Readonly<Record<string, Pick<RegExp, 'test'>>>;

export interface FormatReader {
  /** The fallback for detection when the content matches no format. */
  readonly extensions: readonly string[];
  /** Tests the first few thousand characters of a file. */
  readonly matches: (prefix: string) => boolean;
  /** `name` is the file name without its extension. Throws a `FormatError` for an invalid file. */
  readonly read: (
    content: string,
    name: string,
    rawTexts: RawTextCandidates,
    onRowError: RowErrorListener,
  ) => readonly (AnnotatedDocument | PairSet)[];
  /** An empty file is valid, and means that its text has no relation. */
  readonly allowsEmptyFile?: boolean;
  /** Its documents are never merged with other copies of their text. */
  readonly skipsMerging?: boolean;
  /** Content that `read` ignores. */
  readonly ignoredContent?: ContentTests;
  /** Content that `read` puts in `formatData`, so that only a conversion to the same format retains it. */
  readonly formatSpecificContent?: ContentTests;
}

export interface OutputFile {
  /** The base name, without a directory. */
  readonly name: string;
  readonly content: string;
  /** The text that the offsets in `content` refer to. It is written next to the file. */
  readonly rawText?: string;
}

export interface FormatWriter {
  readonly layers: readonly AnnotationLayer[];
  /** The format references a separate text by character offsets. */
  readonly isStandoff?: boolean;
  /** `name` is the base name of a file that contains several documents. */
  readonly write: (annotations: CorpusContent, name: string) => OutputFile[];
  /** Describes what is lost or altered within the supported layers. */
  readonly getWarnings?: (annotations: CorpusContent) => string[];
}

/** Creates the `write` function of a format with one file per document. */
export function createPerDocumentWriter(
  extension: string,
  writeDocument: (document: AnnotatedDocument) => string,
): FormatWriter['write'] {
  return ({ documents }) =>
    documents.map((document) => ({
      name: document.name + extension,
      content: writeDocument(document),
    }));
}
