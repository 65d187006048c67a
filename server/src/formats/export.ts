import type { AnnotatedDocument } from '../discourse/types';
import type { AnnotationLayer, CorpusContent, OutputFile } from './format';
import { FormatError } from './format-error';
import type { ExportFormatName } from './format-names';
import { describeUnconfirmedLines, getMissingHeightWarnings } from './lens/incomplete-lines';
import { FORMAT_WRITERS } from './registry';
import { getCopiedSource, listSourceLosses } from './rst/source-file';

export interface ExportResult {
  readonly files: readonly OutputFile[];
  /** One message for each kind of information that the format cannot represent. */
  readonly losses: readonly string[];
}

const LAYER_NAMES: Readonly<Record<AnnotationLayer, string>> = {
  units: 'units',
  relations: 'RST relations',
  signals: 'signals',
  secondaryEdges: 'secondary edges',
  senses: 'PDTB senses',
  connectives: 'connectives without senses',
  corrections: 'partial annotations',
  pairs: 'pairs without their document',
};

function getLayers(document: AnnotatedDocument): AnnotationLayer[] {
  if (document.confirmations?.length && !document.units) return ['corrections'];
  return (['units', 'relations', 'signals', 'secondaryEdges', 'senses', 'connectives'] as const).filter(
    (layer) => document[layer]?.length,
  );
}

/** Writes the layers that `formatName` supports. Throws a `FormatError` if the input has none of them. */
export function exportCorpus(
  formatName: ExportFormatName,
  { documents, pairSets, scheme }: CorpusContent,
  name: string,
): ExportResult {
  const { layers: supportedLayers, write, getWarnings } = FORMAT_WRITERS[formatName];
  const presentLayers = new Set([
    ...documents.flatMap(getLayers),
    ...(pairSets.length > 0 ? ['pairs' as const] : []),
  ]);
  const unconfirmedHint = describeUnconfirmedLines(documents);
  if (presentLayers.size === 0) throw new FormatError(`there are no annotations to write${unconfirmedHint}`);
  // The writer copies the source records of its own format, with all their layers.
  const isCopy = documents.length > 0 && documents.every((document) => getCopiedSource(document, formatName));
  const isSupported = (layer: AnnotationLayer) => supportedLayers.includes(layer);
  // An empty list of senses or connectives is an annotation too.
  const isWritable = (document: AnnotatedDocument) =>
    isCopy ||
    getLayers(document).some(isSupported) ||
    (isSupported('senses') && document.senses) ||
    (isSupported('connectives') && (document.connectives ?? document.senses));
  const writable = {
    documents: documents.filter(isWritable),
    pairSets: isSupported('pairs') ? pairSets : [],
    scheme,
  };
  const formatLayerList = (layers: readonly AnnotationLayer[], type: Intl.ListFormatType) =>
    new Intl.ListFormat('en-GB', { type }).format(layers.map((layer) => LAYER_NAMES[layer]));
  if (writable.documents.length + writable.pairSets.length === 0) {
    throw new FormatError(
      `${formatName} supports ${formatLayerList(supportedLayers, 'conjunction')}, but the input has only ${formatLayerList([...presentLayers], 'conjunction')}${unconfirmedHint}`,
    );
  }
  // A pair retains the text of its EDUs; `getWarnings` reports what is lost.
  const unsupportedLayers = [...presentLayers].filter(
    (layer) => !isCopy && !isSupported(layer) && !(layer === 'units' && isSupported('pairs')),
  );
  const skippedCount = documents.length - writable.documents.length;
  const losses = [
    ...(unsupportedLayers.length > 0
      ? [`cannot represent ${formatLayerList(unsupportedLayers, 'disjunction')}`]
      : []),
    ...(skippedCount > 0
      ? [`skips ${skippedCount} document(s) without a supported layer${unconfirmedHint}`]
      : []),
    ...(isSupported('relations') && !isSupported('corrections') ? getMissingHeightWarnings(documents) : []),
    ...listSourceLosses(documents, formatName),
    ...(getWarnings?.(writable) ?? []),
  ];
  return {
    files: sanitizeFileNames(write(writable, name)),
    losses: losses.map((loss) => `${formatName} ${loss}.`),
  };
}

/** Document names come from file content, so they may be duplicates or invalid as file names. */
export function sanitizeFileNames(files: readonly OutputFile[]): OutputFile[] {
  const counts = new Map<string, number>();
  return files.map((file) => {
    const safeName = file.name.replace(/[\p{Cc}/\\:*?"<>|~]|^\./gu, '_').slice(-100);
    const count = (counts.get(safeName.toLowerCase()) ?? 0) + 1;
    counts.set(safeName.toLowerCase(), count);
    return { ...file, name: count > 1 ? safeName.replace(/(?=\.\w+$)/, `~${count}`) : safeName };
  });
}
