/** The writable corpus formats. This module has no imports, so listing the names loads no writer. */
export const CORPUS_FORMAT_NAMES = [
  'json',
  'lens',
  'rs3',
  'rs4',
  'dis',
  'rsd',
  'tok',
  'rels',
  'pdtb-rels',
  'pdtb',
  'pdtb2',
  'conll16',
  'pcc',
  'datt',
  'csv',
] as const;
export type CorpusFormatName = (typeof CORPUS_FORMAT_NAMES)[number];

export const DIAGRAM_FORMAT_NAMES = ['svg', 'html'] as const;
export type DiagramFormatName = (typeof DIAGRAM_FORMAT_NAMES)[number];

export const EXPORT_FORMAT_NAMES = [...CORPUS_FORMAT_NAMES, ...DIAGRAM_FORMAT_NAMES] as const;
export type ExportFormatName = CorpusFormatName | DiagramFormatName;
