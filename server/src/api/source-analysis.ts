// The one path from a source text to its analysis, for the library, the command and the server.
import {
  alignUnits,
  assertSameUnits,
  createUnitConstraints,
  type GivenUnit,
} from '../annotations/given-units';
import { type ConstrainedAnalysis, getEnhancedLayers } from '../annotations/enhanced-layers';
import { type BlockConstraints, NO_CONSTRAINTS } from '../discourse/constraints';
import { DocumentAnalysis } from '../discourse/document-analysis';
import type { Engine, ModelInfo } from '../discourse/engine';
import type { AnnotatedDocument } from '../discourse/types';
import { type AnalysisResult, createAnalysisResult } from '../formats/analysis-result';
import type { ExportFormatName } from '../formats/format-names';
import type { OffsetUnit } from '../formats/offsets';
import { readBlocksWithinLimits } from '../storage/documents/prose-files';
import { type BlockReader, type MarkupName, MARKUPS } from '../text/markup/registry';
import { extractCorpusBlocks } from '../text/plain-text';
import type { ProseBlock } from '../text/prose-block';

export interface Source {
  readonly text: string;
  /** Undefined for the text of a corpus or unit file. */
  readonly markup?: MarkupName;
  readonly tokenised?: boolean;
  /** The file of a LaTeX text, from which its preamble's includes are read. Without it, no file is read. */
  readonly path?: string;
  /** The LaTeX document that includes the file, whose definitions apply. */
  readonly rootPath?: string;
}

/** A source with its prose and the engine for it. */
export interface PreparedSource extends Source {
  readonly blocks: readonly ProseBlock[];
  readonly engine: Engine;
}

export interface UserInput {
  /** The user's own segmentation. `sourceName` identifies the text in the error for units that differ from it. */
  readonly segmentation?: { readonly units: readonly GivenUnit[]; readonly sourceName: string };
  readonly loadCorrections?: (blocks: readonly ProseBlock[]) => BlockConstraints | undefined;
}

export interface AnalyzedSource extends ConstrainedAnalysis {
  readonly modelInfo: ModelInfo;
}

/** Throws an `InputError` for a text that is too long or has no model. */
export async function prepareSource(
  source: Source,
  resolveEngine: (blocks: readonly ProseBlock[]) => Promise<Engine>,
): Promise<PreparedSource> {
  const { text, markup, tokenised } = source;
  const blocks = markup
    ? readBlocksWithinLimits(text, await createReader(markup, source))
    : extractCorpusBlocks(text, tokenised);
  return { ...source, blocks, engine: await resolveEngine(blocks) };
}

async function createReader(markup: MarkupName, { path, rootPath }: Source): Promise<BlockReader> {
  const reader = await MARKUPS[markup].createReader();
  if (markup !== 'latex' || path === undefined) return reader;
  const { withIncludedPreamble, withRootDefinitions } = await import('../storage/documents/latex-files');
  return rootPath === undefined ? withIncludedPreamble(reader, path) : withRootDefinitions(reader, rootPath);
}

export async function analyzeSource(
  { text, tokenised, engine, blocks: parsedBlocks }: PreparedSource,
  signal: AbortSignal,
  { segmentation, loadCorrections }: UserInput = {},
): Promise<AnalyzedSource> {
  const segmented =
    segmentation &&
    alignUnits(segmentation.units, { name: segmentation.sourceName, text, blocks: parsedBlocks });
  const blocks = segmented?.blocks ?? parsedBlocks;
  const corrections = loadCorrections?.(blocks) ?? NO_CONSTRAINTS;
  const constraints = segmented ? createUnitConstraints(segmented, corrections) : corrections;
  const data = await engine.analyze(blocks, constraints, signal, { tokenised });
  const analysis = new DocumentAnalysis(text, data);
  if (segmented) assertSameUnits(segmentation.units, segmented, analysis);
  return { analysis, constraints, modelInfo: engine.modelInfo };
}

export function toAnalysisResult(source: AnalyzedSource, offsets: OffsetUnit = 'utf16'): AnalysisResult {
  const language = source.modelInfo.language.code;
  return createAnalysisResult(source.analysis, { language, offsets, ...getEnhancedLayers(source) });
}

/** Returns the document that the writer of `format` takes. */
export async function toExportDocument(
  source: AnalyzedSource,
  name: string,
  format: ExportFormatName,
): Promise<AnnotatedDocument> {
  // It imports the corpus writers, which take time to load.
  const { createExportDocument } = await import('../formats/export-document');
  const { language, confidenceThreshold } = source.modelInfo;
  const metadata = { name, language: language.code, confidenceThreshold, ...getEnhancedLayers(source) };
  const { getExportOutline } = await import('../queries/outline/reverse-outline');
  return createExportDocument(
    source.analysis,
    { ...metadata, ...getExportOutline(source.analysis, format) },
    format,
  );
}
