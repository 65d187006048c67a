// What a tree file contains beyond the annotation layers.
import type { LabelScheme } from '../../discourse/scheme/scheme';
import type { AnnotatedDocument } from '../../discourse/types';
import { createPerDocumentWriter, type FormatWriter } from '../format';
import type { CorpusFormatName, ExportFormatName } from '../format-names';
import { getSourceRecords, type SourceRecords } from '../source-records';

declare module '../../discourse/types' {
  interface FormatData {
    /** The number of signals and secondary edges in an `.rs4` file that refer to no node, relation or token. */
    readonly unresolvedElementCount?: number;
  }
}

/** Returns the file that the writer of `formatName` copies. `.rs3` and `.rs4` have one syntax and one reader. */
export function getCopiedSource(
  document: AnnotatedDocument,
  formatName: ExportFormatName,
): SourceRecords | undefined {
  return getSourceRecords(document, formatName === 'rs4' ? 'rs3' : formatName);
}

/** Creates a writer that reproduces each document that was read from its format, and generates the others. */
export function createTreeWriter(
  formatName: CorpusFormatName,
  writeDocument: (document: AnnotatedDocument, scheme?: LabelScheme) => string,
  getWarnings: NonNullable<FormatWriter['getWarnings']>,
): FormatWriter {
  const getSource = (document: AnnotatedDocument) => getCopiedSource(document, formatName)?.content;
  return {
    layers: ['units', 'relations'],
    write: (annotations, name) =>
      createPerDocumentWriter(
        `.${formatName}`,
        (document) => getSource(document) ?? writeDocument(document, annotations.scheme),
      )(annotations, name),
    getWarnings: ({ documents, pairSets }) =>
      getWarnings({ documents: documents.filter((document) => !getSource(document)), pairSets }),
  };
}

/** Describes what a conversion to `targetName` omits of the content that is in a document's `formatData` alone. */
export function listSourceLosses(
  documents: readonly AnnotatedDocument[],
  targetName: ExportFormatName,
): string[] {
  const converted = documents.filter((document) => !getCopiedSource(document, targetName));
  const hasEdges = converted.some(({ formatData }) => formatData?.enhancedRst?.secondaryEdges.length);
  const count = converted.reduce(
    (total, { formatData }) => total + (formatData?.unresolvedElementCount ?? 0),
    0,
  );
  return [
    ...(hasEdges && targetName !== 'rels' ? ['omits the secondary edges'] : []),
    ...(count > 0 ? [`omits ${count} invalid signal(s) or secondary edge(s)`] : []),
  ];
}
