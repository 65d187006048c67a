import { groups, pairs } from 'd3-array';
import type { DiagramDocument } from '../diagram/model';
import type { DocumentAnalysis } from '../discourse/document-analysis';
import {
  CONNECTIVE_SIGNAL_TYPES,
  type EnhancedLayers,
  listAllSignals,
  type RelationSignal,
} from '../discourse/enhanced-rst';
import type { FlatAnalysis } from '../discourse/types';
import { getAnnotatedRanges, mapAnnotatedRanges } from './annotated-ranges';
import type { ExportFormatName } from './format-names';
import { FORMAT_WRITERS } from './registry';
import { PARAGRAPH_BREAK } from './rst/segments';

/** Returns each explicit connective as a signal of the relation at its boundary. */
function predictSignals({ senses }: FlatAnalysis): RelationSignal[] {
  const type = CONNECTIVE_SIGNAL_TYPES.primary;
  const explicitSenses = senses.filter((sense) => sense.type === 'Explicit' && sense.connective.length > 0);
  // A connective with two senses is one signal.
  return groups(explicitSenses, ({ connective }) => connective[0].start)
    .map(([, [{ boundary, connective }]]) => ({
      boundary,
      type,
      subtype: type,
      ranges: connective,
      status: 'predicted',
    }))
    .sort((a, b) => a.boundary - b.boundary);
}

/** Stand-off formats get offsets in the source text. The others contain words, so they get the prose without markup. */
export function createExportDocument(
  analysis: DocumentAnalysis,
  metadata: Pick<
    DiagramDocument,
    'name' | 'language' | 'confidenceThreshold' | 'outline' | keyof EnhancedLayers
  >,
  format: ExportFormatName,
): DiagramDocument {
  const flatAnalysis = analysis.flatten();
  const document = {
    ...metadata,
    predicted: true as const,
    text: analysis.text,
    ...flatAnalysis,
    ...(format === 'rs4' &&
      listAllSignals(metadata).length === 0 && { signals: predictSignals(flatAnalysis) }),
  };
  if (FORMAT_WRITERS[format].isStandoff) return document;
  const paragraphEnds = new Set(
    document.units
      .filter((_, eduIndex) => analysis.getParagraphSpan(eduIndex)[1] === eduIndex)
      .map(({ end }) => end),
  );
  const sourceOffsets = [
    ...new Set(getAnnotatedRanges(document).flatMap(({ start, end }) => [start, end])),
  ].sort((a, b) => a - b);
  const proseOffsets = new Map<number, number>();
  let text = '';
  for (const [start, end] of pairs(sourceOffsets)) {
    text += paragraphEnds.has(start) ? PARAGRAPH_BREAK : analysis.quoteRanges([{ start, end }]);
    proseOffsets.set(end, text.length);
  }
  const mapOffset = (offset: number) => proseOffsets.get(offset) ?? 0;
  return {
    ...mapAnnotatedRanges(document, ({ start, end }) => ({ start: mapOffset(start), end: mapOffset(end) })),
    text,
  };
}
