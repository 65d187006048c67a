import type { AnnotatedDocument, FormatData, PairSet } from '../discourse/types';
import type { FormatWriter, OutputFile } from './format';
import type { CorpusFormatName } from './format-names';

/**
 * The undamaged rows or elements that a document or pair set was read from. The writer of the same format copies
 * them, which preserves what the annotation layers cannot hold, such as token IDs and attributions.
 */
export interface SourceRecords {
  readonly format: CorpusFormatName;
  readonly content: string;
  /** The offsets in `content` refer to the document's `text`. False if that was reconstructed from quoted spans. */
  readonly hasRawText?: boolean;
}

declare module '../discourse/types' {
  interface FormatData {
    readonly source?: SourceRecords;
  }
}

export function createSourceData(format: CorpusFormatName, content: string, hasRawText = false): FormatData {
  return { source: { format, content, hasRawText } };
}

/** Returns the records of `item` if it was read from `format`. */
export function getSourceRecords(
  item: AnnotatedDocument | PairSet,
  format: string,
): SourceRecords | undefined {
  const source = item.formatData?.source;
  return source?.format === format ? source : undefined;
}

/** Returns the content and raw text of a stand-off file. `writeDocument` is for documents read from another format. */
export function createStandoffFile(
  format: CorpusFormatName,
  document: AnnotatedDocument,
  writeDocument: (document: AnnotatedDocument) => string,
): Omit<OutputFile, 'name'> {
  const { content, hasRawText } = getSourceRecords(document, format) ?? {
    content: writeDocument(document),
    hasRawText: true,
  };
  return { content, ...(hasRawText && { rawText: document.text }) };
}

/** Creates the `write` function of a stand-off format with one file per document. */
export function createStandoffWriter(
  format: CorpusFormatName,
  extension: string,
  writeDocument: (document: AnnotatedDocument) => string,
): FormatWriter['write'] {
  return ({ documents }) =>
    documents.map((document) => ({
      name: document.name + extension,
      ...createStandoffFile(format, document, writeDocument),
    }));
}
